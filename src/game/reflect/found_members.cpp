#include "game/reflect/found_members.hpp"

#include "base/lists.hpp"
#include "game/reflect/base_table.hpp"
#include "game/reflect/composite_operations.hpp"
#include "game/reflect/kinds.hpp"
#include "game/reflect/signature_text.hpp"

#include <algorithm>
#include <cstring>

namespace vitrine::reflect {
namespace {

// Bits are counted from the lowest of the first byte, as on every little-endian processor.
struct BitField {
  std::size_t first = 0;
  std::size_t count = 0;
  bool is_signed = false;

  static const BitField& of(const TypeInfo& property) {
    return *static_cast<const BitField*>(property.callables);
  }

  // What the field reads as once it has been given this value.
  [[nodiscard]] std::uint64_t cut(std::uint64_t value) const {
    const std::uint64_t top = value << (64 - count);
    return is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(top) >> (64 - count))
                     : top >> (64 - count);
  }
};

void get_bit_field(const TypeInfo& property, void* proxy, const void* object) {
  const BitField& field = BitField::of(property);
  const auto* bytes = static_cast<const unsigned char*>(object);
  std::uint64_t value = 0;
  for (std::size_t bit = 0, at = field.first; bit < field.count; ++bit, ++at)
    value |= (std::uint64_t{bytes[at / 8]} >> at % 8 & 1U) << bit;
  value = field.cut(value);
  std::memcpy(proxy, &value, property.proxy->size);
}

bool set_bit_field(const TypeInfo& property, void* object, void* proxy) {
  const BitField& field = BitField::of(property);
  std::uint64_t value = 0;
  std::memcpy(&value, proxy, property.proxy->size);
  const std::uint64_t kept = field.cut(value);
  if (std::memcmp(&kept, proxy, property.proxy->size) != 0) return false;
  auto* bytes = static_cast<unsigned char*>(object);
  for (std::size_t bit = 0, at = field.first; bit < field.count; ++bit, ++at) {
    const std::uint64_t others = bytes[at / 8] & ~(1U << at % 8);
    bytes[at / 8] = static_cast<unsigned char>(others | (value >> bit & 1U) << at % 8);
  }
  return true;
}

const TypeInfo& bit_field_type(detail::TypeRecord& owner, const PlacedMember& member) {
  const TypeInfo& type = *member.type;
  const Kind kind = type.kind == Kind::enumeration ? type.element->kind : type.kind;
  const BitField field{
      member.first_bit, std::min(member.bits, 8 * type.size),
      kind == Kind::character ? std::is_signed_v<char> : kind >= Kind::int8 && kind <= Kind::int64};
  return owner.add_property_type(type, {.get = &get_bit_field,
                                        .set = &set_bit_field,
                                        .may_refuse = true,
                                        .callables = &field,
                                        .callables_size = sizeof(field)});
}

// Lets tools, and programs that lack the type, refuse what the field would.
FieldHints range_of_bits(const TypeInfo& type, std::size_t bits) {
  const bool is_signed = type.kind >= Kind::int8 && type.kind <= Kind::int64;
  const bool is_unsigned = type.kind >= Kind::uint8 && type.kind <= Kind::uint64;
  constexpr std::size_t exact_bits = std::numeric_limits<double>::digits;
  if (!(is_signed || is_unsigned) || bits >= std::min(8 * type.size, exact_bits)) return {};
  const auto span = static_cast<double>(std::uint64_t{1} << bits);
  if (is_signed) return {.min = -span / 2, .max = span / 2 - 1};
  return {.min = 0, .max = span - 1};
}

// As those of an anonymous union do.
bool members_overlap(std::span<const PlacedMember> members) {
  std::vector<PlacedMember> sorted(members.begin(), members.end());
  std::erase_if(sorted, [](const PlacedMember& one) { return one.type->empty; });
  std::ranges::sort(sorted, {}, &PlacedMember::first_bit);
  return std::ranges::adjacent_find(sorted, [](const PlacedMember& one, const PlacedMember& next) {
           return one.end_bit() > next.first_bit;
         }) != sorted.end();
}

bool has_byte_buffer(const TypeInfo& type) {
  if (type.kind != Kind::array)
    return std::ranges::any_of(type.fields, [](auto& one) { return has_byte_buffer(*one.type); });
  const Kind element = type.element->kind;
  return element == Kind::character || element == Kind::uint8 ? type.size >= sizeof(void*)
                                                              : has_byte_buffer(*type.element);
}

// A destructor that no member explains may be that of an object which lives in a buffer.
bool may_hold_object_in_bytes(const TypeInfo& whole, std::span<const PlacedMember> members) {
  return !whole.trivial &&
         std::ranges::all_of(members, [](auto& one) { return one.type->trivial; }) &&
         std::ranges::any_of(members, [](auto& one) { return has_byte_buffer(*one.type); });
}

// A member that a derived class hides is "value_2", as `object.value` means the other.
std::string unique_name(const detail::TypeRecord& record, std::span<const PlacedMember> from_here) {
  const std::string wanted(from_here.front().name);
  const std::span<const PlacedMember> later = from_here.subspan(1);
  std::string name = wanted;
  for (int copy = 2; first_with(later, &PlacedMember::name, name) != nullptr ||
                     first_with(record.fields, &FieldInfo::name, name) != nullptr;
       ++copy)
    name = wanted + "_" + std::to_string(copy);
  return name;
}

}  // namespace

bool take_members(detail::TypeRecord& record, std::span<const PlacedMember> members) {
  const auto is_usable = [&](const PlacedMember& one) {
    return is_identifier(one.name) && one.end_bit() <= 8 * record.info.size + 8 * one.type->empty &&
           (one.bits == 0 || one.type->kind != Kind::opaque);
  };
  if (members.empty() || !std::ranges::all_of(members, is_usable) || members_overlap(members) ||
      may_hold_object_in_bytes(record.info, members))
    return false;

  for (std::size_t at = 0; at < members.size(); ++at) {
    const PlacedMember& member = members[at];
    record.fields.push_back(
        {.name = record.keep(unique_name(record, members.subspan(at))),
         .offset = member.bits != 0 ? 0 : member.first_bit / 8,
         .type = member.bits != 0 ? &bit_field_type(record, member) : member.type,
         .hints = member.bits != 0 ? range_of_bits(*member.type, member.bits) : FieldHints{}});
  }
  record.info.kind = Kind::structure;
  record.info.has_found_members = true;
  record.publish();
  record.info.operations.clear_padding = nullptr;
  derive_clear_padding_from_parts(record.info);
  return true;
}

}  // namespace vitrine::reflect

namespace vitrine::detail {

void TypeBuilder::measure_bit_field(std::string_view name) {
  FieldInfo& field = *first_with(record_.fields, &FieldInfo::name, name);
  const TypeInfo& number = *field.type->proxy;
  if (number.kind < Kind::int8 || number.kind > Kind::uint64) return;
  // If it is in a virtual base, that lies behind the object.
  const std::size_t size = round_up_to(record_.info.size, sizeof(void*));
  std::vector<std::byte> memory(2 * size + record_.info.alignment);
  std::byte* const object = aligned_up(memory.data(), record_.info.alignment);
  const BaseTable bases(size, 0);
  for (std::size_t at = 0; at < size; at += sizeof(void*)) bases.point_from(object + at);
  const bool is_signed = number.kind <= Kind::int64;
  std::size_t bits = 1;
  for (; bits < 8 * number.size; ++bits) {
    // The nearest to 0 that needs one more bit.
    std::uint64_t value = std::uint64_t{1} << (is_signed ? bits - 1 : bits);
    if (!field.type->operations.set(*field.type, object, &value)) break;
  }
  field.hints = reflect::range_of_bits(number, bits);
}

bool TypeBuilder::set_members(std::span<const FoundMember> members) {
  std::vector<reflect::PlacedMember> placed;
  for (const FoundMember& one : members) {
    if (one.type == nullptr) return false;
    placed.push_back({one.name, &resolve(*one.type), one.first_bit, one.bits});
  }
  return reflect::take_members(record_, placed);
}

}  // namespace vitrine::detail
