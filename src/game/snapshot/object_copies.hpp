#pragma once

#include <vitrine/type_info.hpp>

#include <cstddef>
#include <new>

#include "base/assert.hpp"
#include "base/guards.hpp"
#include "game/reflect/objects.hpp"

namespace vitrine::detail {

// Live copies of objects of one type that can be copied. The type must outlive them.
class ObjectCopies : Immovable {
 public:
  ObjectCopies(const TypeInfo& type, std::size_t room)
      : type_(type),
        room_(room),
        first_(static_cast<std::byte*>(
            ::operator new(room* type.size, std::align_val_t{type.alignment}))) {}
  ~ObjectCopies() {
    destroy_values(type_, first_, size_);
    ::operator delete(first_, std::align_val_t{type_.alignment});
  }

  void add(const void* object) {
    VITRINE_ASSERT(size_ < room_, "there is room for each copy");
    type_.operations.copy(type_, first_ + size_ * type_.size, object);
    ++size_;
  }

  [[nodiscard]] const TypeInfo& type() const { return type_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const void* at(std::size_t index) const { return first_ + index * type_.size; }
  // With the heap memory that reflection can see.
  [[nodiscard]] std::size_t byte_count() const {
    std::size_t bytes = room_ * type_.size;
    for (std::size_t index = 0; index < size_ && !type_.trivial; ++index)
      bytes += heap_bytes(type_, at(index));
    return bytes;
  }

 private:
  const TypeInfo& type_;
  std::size_t room_;
  std::size_t size_ = 0;
  std::byte* first_;
};

}  // namespace vitrine::detail
