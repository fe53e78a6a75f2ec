#include "console/symbols/dwarf/layout_reader.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "base/checksum.hpp"
#include "game/reflect/kinds.hpp"
#include "game/reflect/signature_text.hpp"
#include "game/snapshot/limits.hpp"

namespace vitrine::symbols {
namespace {

Kind integer_kind(std::uint32_t size, bool has_sign) {
  if (size > 8 || !std::has_single_bit(size)) return Kind::opaque;
  return static_cast<Kind>(static_cast<int>(has_sign ? Kind::int8 : Kind::uint8) +
                           std::countr_zero(size));
}

Layout number_layout(const Entry& type, std::uint32_t size) {
  const std::uint64_t encoding = type.number(DW_AT_encoding).value_or(0);
  Layout layout{.name = reflect::normalize_type_name(type.name()),
                .size = size,
                .is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char};
  if (encoding == DW_ATE_boolean && size == 1) {
    layout.kind = Kind::boolean;
  } else if (encoding == DW_ATE_float && (size == 4 || size == 8)) {
    layout.kind = size == 4 ? Kind::float32 : Kind::float64;
  } else if (layout.name == "char" && size == 1) {
    layout.kind = Kind::character;
  } else if (layout.is_signed || encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char ||
             encoding == DW_ATE_UTF) {
    layout.kind = integer_kind(size, layout.is_signed);
  }
  return layout;
}

std::optional<std::uint64_t> first_bit_of(const Entry& member, const Layout& type) {
  if (member.has(DW_AT_data_bit_offset)) return member.number(DW_AT_data_bit_offset);
  const std::optional<std::uint64_t> offset = member.offset();
  if (!offset || *offset > detail::max_record_size) return std::nullopt;
  const std::optional<std::uint64_t> from_top = member.number(DW_AT_bit_offset);
  if (!from_top) return 8 * *offset;
  // The older form counts down from the top of a word, and may be negative in a packed class.
  return 8 * (*offset + member.number(DW_AT_byte_size).value_or(type.size)) - *from_top -
         member.number(DW_AT_bit_size).value_or(0);
}

bool lies_within(const Member& member, std::uint32_t size) {
  const Layout& type = *member.type;
  const std::uint64_t bits = member.bits != 0 ? member.bits : 8 * std::uint64_t{type.size};
  return member.first_bit <= 8 * std::uint64_t{size} &&
         bits <= 8 * std::uint64_t{size} - member.first_bit &&
         (member.bits != 0 || member.first_bit % 8 == 0);
}

bool holds_nothing(const Layout& type) {
  if (type.kind == Kind::array) return type.count == 0 || holds_nothing(*type.element);
  return type.kind == Kind::structure && type.members.empty();
}

// GLM names each coordinate three times, in unions: x, r and s. The first name will do.
void drop_other_names(Layout& layout) {
  std::uint64_t reached = 0;
  std::vector<Member> kept;
  for (Member& member : layout.members) {
    if (member.first_bit < reached) continue;
    reached = member.first_bit + 8 * std::uint64_t{member.type->size};
    member.in_union = false;
    kept.push_back(std::move(member));
  }
  layout.members = std::move(kept);
}

// The byte at which libstdc++ or libc++ keeps whether an optional has a value.
std::optional<std::uint64_t> engaged_flag_in(const Layout& layout) {
  for (const Member& member : layout.members) {
    if (member.in_union) continue;
    if (member.name == "_M_engaged" || member.name == "__engaged_") return member.first_bit / 8;
    if (member.name != "_M_payload") continue;
    if (const auto inner = engaged_flag_in(*member.type)) return member.first_bit / 8 + *inner;
  }
  return std::nullopt;
}

}  // namespace

SharedLayout LayoutReader::share(Layout layout) {
  detail::ByteSink facts;
  facts.text(layout.name);
  for (const std::uint64_t number : std::initializer_list<std::uint64_t>{
           static_cast<std::uint64_t>(layout.kind), layout.size, layout.is_signed, layout.count,
           layout.flag_offset, layout.element ? layout.element->fingerprint : 0}) {
    facts.varint(number);
  }
  for (const Member& member : layout.members) {
    facts.text(member.name);
    for (const std::uint64_t number : std::initializer_list<std::uint64_t>{
             member.type->fingerprint, member.first_bit, member.bits, member.in_union}) {
      facts.varint(number);
    }
  }
  for (const SchemaEnumerator& enumerator : layout.enumerators) {
    facts.text(enumerator.name);
    facts.fixed(enumerator.value);
  }
  layout.fingerprint = detail::hash_bytes(facts.bytes());
  SharedLayout& shared = pool_[layout.fingerprint];
  if (!shared) shared = std::make_shared<const Layout>(std::move(layout));
  return shared;
}

SharedLayout LayoutReader::read(const Entry& type, int depth) {
  if (depth >= max_entry_depth) return nullptr;
  // It is null while it is being read, so a type that contains itself fails.
  const auto [known, is_new] = known_.try_emplace(type.address());
  if (is_new) known->second = read_anew(type, depth + 1);
  return known->second;
}

SharedLayout LayoutReader::type_of(const Entry& owner, int depth) {
  const std::optional<Entry> type = owner.type();
  return type ? read(*type, depth) : nullptr;
}

SharedLayout LayoutReader::read_anew(const Entry& type, int depth) {
  const int tag = type.tag();
  if (tag == DW_TAG_array_type) return read_array(type, depth);
  std::uint8_t address_size = 0;
  if (!type.unit(&address_size) || (address_size != 4 && address_size != 8)) return nullptr;
  if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type ||
      tag == DW_TAG_rvalue_reference_type || tag == DW_TAG_unspecified_type) {
    return share({.name = "pointer", .kind = Kind::pointer, .size = address_size});
  }
  if (tag == DW_TAG_ptr_to_member_type) {
    const std::optional<Entry> target = type.type();
    const std::uint32_t words = target && target->tag() == DW_TAG_subroutine_type ? 2 : 1;
    return share({.name = "pointer to a member", .size = words * address_size});
  }

  const std::uint64_t wide_size = type.number(DW_AT_byte_size).value_or(0);
  if (wide_size == 0 || wide_size > detail::max_record_size) return nullptr;
  const auto size = static_cast<std::uint32_t>(wide_size);
  if (tag == DW_TAG_base_type) return share(number_layout(type, size));
  if (tag == DW_TAG_enumeration_type) return read_enum(type, size, depth);
  return type.is_class() && !type.has(DW_AT_declaration) ? read_class(type, size, depth) : nullptr;
}

SharedLayout LayoutReader::read_enum(const Entry& type, std::uint32_t size, int depth) {
  Layout layout{.name = names_.name(type), .size = size, .element = type_of(type, depth)};
  if (!layout.element || layout.element->size != size || !is_whole(layout.element->kind)) {
    layout.element = nullptr;
    return share(std::move(layout));
  }
  if (layout.name == "std::byte") return layout.element;
  layout.kind = Kind::enumeration;
  layout.is_signed = layout.element->is_signed;
  for (const Entry& enumerator : type.children()) {
    if (const std::optional<std::uint64_t> bits = enumerator.number(DW_AT_const_value)) {
      const auto value = static_cast<std::int64_t>(truncated(layout.element->kind, *bits).bits());
      layout.enumerators.push_back({std::string(enumerator.name()), value});
    }
  }
  std::ranges::stable_sort(layout.enumerators, {}, &SchemaEnumerator::value);
  return share(std::move(layout));
}

SharedLayout LayoutReader::read_array(const Entry& type, int depth) {
  SharedLayout layout = type_of(type, depth);
  const std::vector<Entry> dimensions = type.children();
  if (!layout || dimensions.empty() || dimensions.size() > max_entry_depth) return nullptr;
  for (auto dimension = dimensions.rbegin(); dimension != dimensions.rend(); ++dimension) {
    const std::optional<std::uint64_t> last = dimension->number(DW_AT_upper_bound);
    const std::uint64_t count = dimension->number(DW_AT_count).value_or(last ? *last + 1 : 0);
    if (count > detail::max_record_size / std::max(layout->size, 1U)) return nullptr;
    std::string name = layout->name;
    name.insert(std::min(reflect::find_outside_brackets(name, 0, "["), name.size()),
                '[' + std::to_string(count) + ']');
    layout = share({.name = std::move(name),
                    .kind = Kind::array,
                    .size = static_cast<std::uint32_t>(count * layout->size),
                    .element = layout,
                    .count = static_cast<std::uint32_t>(count)});
  }
  return layout;
}

SharedLayout LayoutReader::read_class(const Entry& type, std::uint32_t size, int depth) {
  Layout layout{.kind = Kind::structure, .size = size};
  std::vector<std::string> owners;  // of each member: the base that it came from, or nothing
  for (const Entry& child : type.children()) {
    const bool is_base = child.tag() == DW_TAG_inheritance;
    const bool is_static = child.has(DW_AT_declaration) || child.has(DW_AT_external);
    if (!is_base && (child.tag() != DW_TAG_member || is_static)) continue;
    if (!add_member(child, type.tag() == DW_TAG_union_type, layout, depth)) return nullptr;
    owners.resize(layout.members.size(), is_base ? std::string(child.type()->name()) : "");
  }

  // As in the source, an inherited member whose name is taken goes by "Base::name".
  std::multiset<std::string> names;
  for (const Member& member : layout.members) names.insert(member.name);
  for (std::size_t i = 0; i < owners.size(); ++i) {
    Member& member = layout.members[i];
    if (!lies_within(member, size)) return nullptr;
    if (!owners[i].empty() && names.count(member.name) > 1) member.name.insert(0, owners[i] + "::");
  }
  layout.name = names_.name(type);
  return share(as_library_type(type, std::move(layout), depth));
}

// A base, or an anonymous union or struct, adds its members instead.
bool LayoutReader::add_member(const Entry& entry, bool in_union, Layout& layout, int depth) {
  const SharedLayout type = type_of(entry, depth);
  const std::optional<std::uint64_t> first_bit = type ? first_bit_of(entry, *type) : std::nullopt;
  if (!first_bit || *first_bit > 8 * std::uint64_t{layout.size} || entry.has(DW_AT_artificial)) {
    return false;
  }
  if (holds_nothing(*type)) return true;
  if (entry.name().empty() && type->kind == Kind::structure) {
    for (Member member : type->members) {
      member.first_bit += *first_bit;
      member.in_union |= in_union;
      layout.members.push_back(std::move(member));
    }
    return layout.members.size() <= detail::max_type_fields;
  }

  const std::uint64_t bits = entry.number(DW_AT_bit_size).value_or(0);
  const bool is_base = entry.tag() == DW_TAG_inheritance;  // such as a std::array
  if (entry.name().empty() && !is_base) return true;
  if (bits != 0 && !is_whole(type->kind) && type->kind != Kind::enumeration) return false;
  const std::string_view name = is_base ? entry.type()->name() : entry.name();
  layout.members.push_back(
      {std::string(name.substr(0, name.find('<'))), type, *first_bit,
       static_cast<std::uint32_t>(std::min(bits, 8 * std::uint64_t{type->size})), in_union});
  return true;
}

// These show what they hold, as they do in a plain struct, and not how they are made.
Layout LayoutReader::as_library_type(const Entry& type, Layout layout, int depth) {
  if (layout.name == "vitrine::Entity" && layout.size == sizeof(Entity)) {
    return {.name = layout.name, .kind = Kind::entity, .size = layout.size};
  }
  if (layout.name.starts_with("std::array<") && layout.members.size() == 1 &&
      layout.members[0].type->kind == Kind::array && layout.members[0].type->size == layout.size) {
    Layout array = *layout.members[0].type;
    array.name = layout.name;
    return array;
  }
  if (layout.name.starts_with("glm::")) drop_other_names(layout);
  if (layout.name.starts_with("std::chrono::duration<") && layout.members.size() == 1) {
    layout.members[0].name = "count";
  }
  if (!layout.name.starts_with("std::optional<")) return layout;
  const std::vector<Entry> parameters = template_parameters(type);
  const SharedLayout held = parameters.empty() ? nullptr : type_of(parameters[0], depth);
  const std::optional<std::uint64_t> flag = engaged_flag_in(layout);
  if (!held || !flag || *flag < held->size || *flag >= layout.size) return layout;
  return {.name = layout.name,
          .kind = Kind::optional,
          .size = layout.size,
          .element = held,
          .flag_offset = static_cast<std::uint32_t>(*flag)};
}

}  // namespace vitrine::symbols
