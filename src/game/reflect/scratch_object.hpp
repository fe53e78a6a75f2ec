#pragma once

#include <vitrine/type_info.hpp>

#include <cstddef>
#include <memory>
#include <vector>

namespace vitrine::reflect {

// One object of a type known only at run time.
class ScratchObject {
 public:
  // `construct` is handed the raw memory.
  template <class Construct>
  ScratchObject(const TypeInfo& type, Construct construct)
      : type_(type), memory_(type.size + type.alignment), object_(memory_.data()) {
    std::size_t room = memory_.size();
    std::align(type.alignment, type.size, object_, room);
    construct(object_);
  }
  ScratchObject(const ScratchObject&) = delete;
  ScratchObject& operator=(const ScratchObject&) = delete;
  ~ScratchObject() {
    if (type_.operations.destroy) type_.operations.destroy(type_, object_, 1);
  }

  [[nodiscard]] void* get() const { return object_; }

 private:
  const TypeInfo& type_;
  std::vector<std::byte> memory_;
  void* object_;
};

}  // namespace vitrine::reflect
