#pragma once

#include <vitrine/type_info.hpp>

#include <memory>
#include <new>

namespace vitrine::reflect {

// One object of a type known only at run time.
class ScratchObject {
 public:
  // `construct` is handed the raw memory.
  template <class Construct>
  ScratchObject(const TypeInfo& type, Construct construct)
      : object_(::operator new(type.size, std::align_val_t{type.alignment}), Release{&type}) {
    construct(get());
    object_.get_deleter().is_constructed = true;
  }
  // With its defaults.
  explicit ScratchObject(const TypeInfo& type)
      : ScratchObject(type, [&](void* raw) { type.operations.construct(type, raw); }) {}

  [[nodiscard]] const TypeInfo& type() const { return *object_.get_deleter().type; }
  [[nodiscard]] void* get() const { return object_.get(); }

 private:
  struct Release {
    const TypeInfo* type;
    bool is_constructed = false;

    void operator()(void* object) const {
      if (is_constructed && type->operations.destroy) type->operations.destroy(*type, object, 1);
      ::operator delete(object, std::align_val_t{type->alignment});
    }
  };

  std::unique_ptr<void, Release> object_;
};

}  // namespace vitrine::reflect
