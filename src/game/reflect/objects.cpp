#include "game/reflect/objects.hpp"

#include <algorithm>
#include <cstring>

#include "game/reflect/scratch_object.hpp"

namespace vitrine::detail {

std::vector<std::byte> hidden_bits(const TypeInfo& type) {
  if (type.empty || !type.trivial || type.operations.clear_padding == nullptr ||
      type.proxy != nullptr)
    return {};
  const reflect::ScratchObject ones(type, [&](void* raw) { std::memset(raw, 0xff, type.size); });
  auto* const object = static_cast<std::byte*>(ones.get());
  type.operations.clear_padding(type, object);
  for (const FieldInfo& field : type.fields) {
    if (!field.type->empty) std::memset(object + field.offset, 0, field.type->size);
  }
  if (std::all_of(object, object + type.size, [](std::byte b) { return b == std::byte{0}; }))
    return {};
  return {object, object + type.size};
}

}  // namespace vitrine::detail
