#include "game/reflect/composite_operations.hpp"

#include <vitrine/detail/type_builder.hpp>

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/guards.hpp"
#include "game/reflect/objects.hpp"

namespace vitrine::detail {

void construct_zeroed(const TypeInfo& type, void* target) { std::memset(target, 0, type.size); }

// An empty object may share its address with another object's bytes.
void copy_bytes(const TypeInfo& type, void* target, const void* source) {
  if (!type.empty) std::memcpy(target, source, type.size);
}

void move_bytes(const TypeInfo& type, void* target, void* source) {
  copy_bytes(type, target, source);
}

void clear_no_padding(const TypeInfo&, void*) {}

}  // namespace vitrine::detail

namespace vitrine::reflect {
namespace {

struct Part {
  const TypeInfo& type;
  std::size_t offset;
};

std::size_t part_count(const TypeInfo& whole) {
  return whole.kind == Kind::array ? whole.count : whole.fields.size();
}

Part part_at(const TypeInfo& whole, std::size_t index) {
  if (whole.kind == Kind::array) return {*whole.element, index * whole.element->size};
  return {*whole.fields[index].type, whole.fields[index].offset};
}

template <class Test>
bool all_parts(const TypeInfo& whole, Test test) {
  if (whole.kind == Kind::array) return test(*whole.element);
  return std::all_of(whole.fields.begin(), whole.fields.end(),
                     [&](const FieldInfo& field) { return test(*field.type); });
}

void destroy_first_parts(const TypeInfo& whole, void* object, std::size_t count) {
  while (count-- > 0) {
    const Part part = part_at(whole, count);
    detail::destroy_values(part.type, byte_at(object, part.offset));
  }
}

// If making one part throws, those before it are destroyed again.
template <class Make>
void make_parts(const TypeInfo& whole, void* target, Make make) {
  std::size_t made = 0;
  detail::Cleanup undo([&] { destroy_first_parts(whole, target, made); });
  for (; made < part_count(whole); ++made) {
    const Part part = part_at(whole, made);
    make(part, byte_at(target, part.offset));
  }
  undo.dismiss();
}

void construct_parts(const TypeInfo& whole, void* target) {
  std::memset(target, 0, whole.size);
  make_parts(whole, target,
             [](Part part, void* place) { part.type.operations.construct(part.type, place); });
}

void copy_parts(const TypeInfo& whole, void* target, const void* source) {
  make_parts(whole, target, [&](Part part, void* place) {
    part.type.operations.copy(part.type, place, byte_at(source, part.offset));
  });
}

void move_parts(const TypeInfo& whole, void* target, void* source) {
  make_parts(whole, target, [&](Part part, void* place) {
    part.type.operations.move(part.type, place, byte_at(source, part.offset));
  });
}

void destroy_parts(const TypeInfo& whole, void* objects, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    destroy_first_parts(whole, byte_at(objects, i * whole.size), part_count(whole));
  }
}

// The fields of a class need not be listed in the order of their offsets.
void clear_padding_of_parts(const TypeInfo& whole, void* object) {
  std::vector<std::byte> kept(whole.size);
  for (std::size_t i = 0; i < part_count(whole); ++i) {
    const auto [type, offset] = part_at(whole, i);
    if (type.empty) continue;
    type.operations.clear_padding(type, byte_at(object, offset));
    std::memcpy(&kept[offset], byte_at(object, offset), type.size);
  }
  std::memcpy(object, kept.data(), whole.size);
}

}  // namespace

void derive_lifetime_from_parts(TypeInfo& whole) {
  TypeOperations& operations = whole.operations;
  whole.trivial = all_parts(whole, [](const TypeInfo& part) { return part.trivial; });
  if (all_parts(whole, [](const TypeInfo& part) { return part.operations.construct != nullptr; })) {
    const bool zeroed = all_parts(whole, [](const TypeInfo& part) {
      return part.operations.construct == &detail::construct_zeroed;
    });
    operations.construct = zeroed ? &detail::construct_zeroed : &construct_parts;
  }
  if (all_parts(whole, [](const TypeInfo& part) { return part.operations.copy != nullptr; })) {
    operations.copy = whole.trivial ? &detail::copy_bytes : &copy_parts;
  }
  if (all_parts(whole, [](const TypeInfo& part) { return part.operations.move != nullptr; })) {
    operations.move = whole.trivial ? &detail::move_bytes : &move_parts;
  }
  if (!all_parts(whole, [](const TypeInfo& part) { return part.operations.destroy == nullptr; })) {
    operations.destroy = &destroy_parts;
  }
}

void derive_clear_padding_from_parts(TypeInfo& whole) {
  const auto knows_padding = [](const TypeInfo& part) {
    return part.empty || part.operations.clear_padding != nullptr;
  };
  if (whole.trivial && all_parts(whole, knows_padding)) {
    whole.operations.clear_padding = &clear_padding_of_parts;
  }
}

}  // namespace vitrine::reflect
