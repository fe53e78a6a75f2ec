// Moving and copying the objects in columns, whose type is known only as a TypeInfo.
#pragma once

#include <vitrine/detail/core.hpp>
#include <vitrine/type_info.hpp>

#include <cstddef>
#include <cstring>

#include "base/guards.hpp"
#include "game/reflect/objects.hpp"

namespace vitrine::detail::inline ecs {

template <std::size_t N>
VITRINE_INLINE void copy_ends(std::byte* target, const std::byte* source, std::size_t size) {
  std::memmove(target, source, N);
  std::memmove(target + size - N, source + size - N, N);
}

// memcpy without the call, for the sizes that most components have. `to` may equal `from`.
VITRINE_INLINE void copy_bytes(void* to, const void* from, std::size_t size) {
  auto* target = static_cast<std::byte*>(to);
  const auto* source = static_cast<const std::byte*>(from);
  if (size == 8) {
    std::memmove(target, source, 8);
  } else if (size - 8 <= 8) {
    copy_ends<8>(target, source, size);
  } else if (size - 4 < 4) {
    copy_ends<4>(target, source, size);
  } else if (size - 16 <= 16) {
    copy_ends<16>(target, source, size);
  } else if (size != 0) {
    std::memmove(target, source, size);
  }
}

// What every tag's column points to.
alignas(64) inline std::byte tag_column[max_chunk_rows];

inline void move_construct(const TypeInfo& type, void* target, void* source) {
  if (type.trivial) {
    copy_bytes(target, source, stored_size(type));
  } else {
    type.operations.move(type, target, source);
  }
}

inline void copy_construct(const TypeInfo& type, void* target, const void* source) {
  if (type.trivial) {
    copy_bytes(target, source, stored_size(type));
  } else {
    type.operations.copy(type, target, source);
  }
}

// A move that throws here would leave a hole in a column, so it ends the program.
inline void relocate(const TypeInfo& type, void* target, void* source) noexcept {
  move_construct(type, target, source);
  destroy_values(type, source);
}

// Where a new object comes from.
class ValueSource {
 public:
  static ValueSource moved(void* object) { return {object, false}; }
  static ValueSource copied(const void* object) { return {const_cast<void*>(object), true}; }
  static ValueSource fresh() { return {nullptr, false}; }

  [[nodiscard]] bool possible(const TypeInfo& type) const {
    if (object_ == nullptr) return can_construct(type);
    return copy_ ? can_copy(type) : can_move(type);
  }
  [[nodiscard]] const char* verb() const {
    if (object_ == nullptr) return "default-constructed";
    return copy_ ? "copied" : "moved";
  }

  void construct(const TypeInfo& type, void* target) const {
    if (object_ == nullptr) {
      if (stored_size(type) != 0) type.operations.construct(type, target);
    } else if (copy_) {
      copy_construct(type, target, object_);
    } else {
      move_construct(type, target, object_);
    }
  }

 private:
  ValueSource(void* object, bool copy) : object_(object), copy_(copy) {}

  void* object_;
  bool copy_;
};

// Whether destroying one runs more than the destructors of strings and vectors, by the look of it.
[[nodiscard]] bool has_own_destructor(const TypeInfo& type, int depth = 0);

// Fills raw memory with copies of one object. If a copy throws, none is left.
void fill_copies(const TypeInfo& type, std::byte* target, const void* source, std::size_t count);

}  // namespace vitrine::detail::inline ecs
