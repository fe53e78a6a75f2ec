// Vectors and optionals whose element type is known only at run time.
#include "base/bytes.hpp"
#include "game/reflect/composite_operations.hpp"
#include "game/reflect/objects.hpp"

#include <vitrine/detail/type_builder.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

namespace vitrine::reflect {
namespace {

// All zeroes is the empty vector.
struct RawVector {
  std::byte* data = nullptr;
  std::size_t size = 0;
  std::size_t capacity = 0;
};

RawVector& as_vector(const void* object) {
  return *static_cast<RawVector*>(const_cast<void*>(object));
}

void release(const TypeInfo& element, const RawVector& vector) {
  detail::destroy_values(element, vector.data, vector.size);
  ::operator delete(vector.data, std::align_val_t{element.alignment});
}

// Owns a vector while it is filled, in case an element's constructor throws.
class VectorUnderWay {
 public:
  VectorUnderWay(const TypeInfo& element, std::size_t capacity) : element_(element) {
    if (capacity == 0) return;
    if (capacity > PTRDIFF_MAX / element.size) {
      std::fprintf(stderr, "vitrine: a vector of %zu elements is too long\n", capacity);
      std::abort();
    }
    void* memory = ::operator new(capacity* element.size, std::align_val_t{element.alignment});
    vector_ = {static_cast<std::byte*>(memory), 0, capacity};
  }
  VectorUnderWay(const VectorUnderWay&) = delete;
  ~VectorUnderWay() { release(element_, vector_); }

  template <class Transfer>
  RawVector fill_from(const RawVector& source, Transfer transfer) {
    if (element_.trivial && source.size != 0) {
      std::memcpy(vector_.data, source.data, source.size * element_.size);
      vector_.size = source.size;
    }
    for (; vector_.size < source.size; ++vector_.size) {
      const std::size_t offset = vector_.size * element_.size;
      transfer(element_, vector_.data + offset, source.data + offset);
    }
    return std::exchange(vector_, {});
  }

 private:
  const TypeInfo& element_;
  RawVector vector_;
};

void copy_vector(const TypeInfo& type, void* target, const void* source) {
  const RawVector& original = as_vector(source);
  ::new (target) RawVector(VectorUnderWay(*type.element, original.size)
                               .fill_from(original, type.element->operations.copy));
}

void move_vector(const TypeInfo&, void* target, void* source) {
  ::new (target) RawVector(std::exchange(as_vector(source), {}));
}

void destroy_vectors(const TypeInfo& type, void* objects, std::size_t count) {
  for (const RawVector& vector : std::span(static_cast<RawVector*>(objects), count)) {
    release(*type.element, vector);
  }
}

void resize_vector(const TypeInfo& type, void* object, std::size_t count) {
  const TypeInfo& element = *type.element;
  RawVector& vector = as_vector(object);
  if (count > vector.capacity) {
    const RawVector grown = VectorUnderWay(element, std::max(count, 2 * vector.capacity))
                                .fill_from(vector, element.operations.move);
    release(element, std::exchange(vector, grown));
  }
  if (count < vector.size) {
    const std::size_t dropped = std::exchange(vector.size, count) - count;
    detail::destroy_values(element, vector.data + count * element.size, dropped);
  }
  for (; vector.size < count; ++vector.size) {
    element.operations.construct(element, vector.data + vector.size * element.size);
  }
}

// An optional is its element, then a flag.
std::byte& engaged_flag(const TypeInfo& type, const void* optional) {
  return *byte_at(optional, type.element->size);
}

std::size_t optional_size(const TypeInfo& type, const void* optional) {
  return engaged_flag(type, optional) == std::byte{0} ? 0 : 1;
}

void copy_optional(const TypeInfo& type, void* target, const void* source) {
  if (optional_size(type, source)) type.element->operations.copy(*type.element, target, source);
  engaged_flag(type, target) = engaged_flag(type, source);
}

void move_optional(const TypeInfo& type, void* target, void* source) {
  if (optional_size(type, source)) type.element->operations.move(*type.element, target, source);
  engaged_flag(type, target) = engaged_flag(type, source);
}

void destroy_optionals(const TypeInfo& type, void* objects, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    void* optional = byte_at(objects, i * type.size);
    detail::destroy_values(*type.element, optional, optional_size(type, optional));
  }
}

void resize_optional(const TypeInfo& type, void* optional, std::size_t count) {
  if (count == 0) {
    destroy_optionals(type, optional, 1);
  } else if (optional_size(type, optional) == 0) {
    type.element->operations.construct(*type.element, optional);
  }
  engaged_flag(type, optional) = std::byte{count != 0};
}

}  // namespace

void make_runtime_vector(TypeInfo& type) {
  const TypeOperations& element = type.element->operations;
  type.size = sizeof(RawVector);
  type.alignment = alignof(RawVector);
  type.operations = {
      .construct = &detail::construct_zeroed,
      .copy = element.copy ? &copy_vector : nullptr,
      .move = &move_vector,
      .destroy = &destroy_vectors,
      .size = [](const TypeInfo&, const void* vector) { return as_vector(vector).size; },
      .capacity = [](const TypeInfo&, const void* vector) { return as_vector(vector).capacity; },
      .data = [](const TypeInfo&, const void* vector) -> void* { return as_vector(vector).data; },
      .resize = &resize_vector};
}

void make_runtime_optional(TypeInfo& type) {
  const TypeOperations& element = type.element->operations;
  type.alignment = type.element->alignment;
  type.size = detail::round_up_to(type.element->size + 1, type.alignment);
  type.trivial = type.element->trivial;
  type.operations = {.construct = &detail::construct_zeroed,
                     .copy = element.copy ? &copy_optional : nullptr,
                     .move = &move_optional,
                     .destroy = element.destroy ? &destroy_optionals : nullptr,
                     .size = &optional_size,
                     .capacity = &optional_size,
                     .data = [](const TypeInfo& self, const void* optional) -> void* {
                       return optional_size(self, optional) ? byte_at(optional, 0) : nullptr;
                     },
                     .resize = &resize_optional};
}

}  // namespace vitrine::reflect
