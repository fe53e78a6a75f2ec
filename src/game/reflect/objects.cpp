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

std::uint32_t unlisted_bytes(const TypeInfo& type) {
  if (!type.may_hide_members || type.fields.empty()) return 0;
  std::vector<FieldInfo> members;
  std::size_t in_properties = 0;
  for (const FieldInfo& field : type.fields) {
    if (!is_property(*field.type)) {
      members.push_back(field);
    } else if (field.type->operations.set != nullptr) {
      in_properties += field.type->proxy->size;
    }
  }
  // The compiler has shown which bytes hold a value, and the fields have them all.
  if (type.trivial && type.operations.clear_padding && members.size() == type.fields.size())
    return 0;
  std::ranges::sort(members, {}, &FieldInfo::offset);
  std::size_t end = type.polymorphic ? sizeof(void*) : 0;
  std::size_t unlisted = 0;
  const auto skip_to = [&](std::size_t offset, std::size_t alignment) {
    if (offset >= end + alignment) unlisted += offset + 1 - alignment - end;
  };
  for (const FieldInfo& member : members) {
    skip_to(member.offset, member.type->alignment);
    end = std::max(end, member.offset + member.type->size);
  }
  skip_to(type.size, type.alignment);
  return static_cast<std::uint32_t>(unlisted - std::min(unlisted, in_properties));
}

}  // namespace vitrine::detail
