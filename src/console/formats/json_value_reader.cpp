#include "console/formats/json_value_reader.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "game/snapshot/limits.hpp"
#include "game/snapshot/schema_check.hpp"
#include "game/value/conversion.hpp"

namespace vitrine::formats {
namespace {

std::uint64_t nan_bits(const JsonNode& node, value::StoredType type) {
  const Number written = text::parse_number(node.string().substr(4)).value_or(Number());
  const std::uint64_t bits = written.bits();
  if (!written.is_integer() || (type->size == 4 && bits >> 32 != 0) ||
      !std::isnan(value::load_number(type->kind, &bits).to_double())) {
    node.fail_expecting("the bits of a NaN");
  }
  return bits;
}

std::uint64_t scalar_bits(const JsonNode& node, value::StoredType type) {
  if (type->kind == Kind::entity) return node.entity().bits();
  if (type->kind == Kind::boolean) return node.boolean() ? 1 : 0;
  std::uint64_t bits = 0;
  if (node.is_text()) {
    const std::string text = node.text();
    if (is_floating(type->kind) && text.starts_with("nan:")) return nan_bits(node, type);
    if (store_scalar(type, text, &bits)) return bits;
    if (type->kind == Kind::character || !text::parse_number(text))
      node.fail_expecting(what_it_takes(type));
  }
  const Kind kind = number_kind(type);
  const Number number = is_floating(kind) ? node.number() : node.exact_number();
  if (!value::store_number(kind, number, &bits)) node.fail_expecting(what_it_takes(type));
  return bits;
}

}  // namespace

void JsonValueReader::Place::store(const void* source, std::size_t size) const {
  if (size != 0) std::memcpy(bytes->data() + offset, source, size);
}

void JsonValueReader::append(const JsonNode& node, TypeIndex type, ColumnBytes& column) {
  heap_ = &column.heap;
  read(node, type, extend(node, column.records, schema_.types[type].size));
}

JsonValueReader::Place JsonValueReader::extend(const JsonNode& node, std::vector<std::byte>& bytes,
                                               std::size_t size) {
  if (size > budget_ - spent_) {
    node.fail("the values would take more than " + text::bytes_text(budget_) +
              " of memory, the limit for a file of this size; use .vsnap");
  }
  spent_ += size;
  bytes.resize(bytes.size() + size);
  return {&bytes, bytes.size() - size};
}

JsonValueReader::Place JsonValueReader::add_range(const JsonNode& node, Place place,
                                                  std::size_t count, std::size_t size) {
  if (size > detail::max_heap_size - heap_->size()) node.fail("the value is larger than 4 GiB");
  const Place first = extend(node, *heap_, size);
  const HeapRange range{static_cast<std::uint32_t>(size == 0 ? 0 : first.offset),
                        static_cast<std::uint32_t>(count)};
  place.store(&range, sizeof range);
  return first;
}

void JsonValueReader::read(const JsonNode& node, TypeIndex index, Place place) {
  const SchemaType& type = schema_.types[index];
  if (type.form != Form::shared) return visit_kind(type.kind, *this, node, index, place);
  if (!node.is_object()) {
    if (!node.is_null()) node.fail_expecting("null, or an object with \"$shared\"");
    return;
  }
  const std::uint64_t identity = node["$shared"].natural();
  (place + offsetof(SharedRecord, identity)).store(&identity, sizeof identity);
  const std::optional<JsonNode> value = node.find("value");
  node.check_members(value ? 2 : 1, std::array<std::string, 2>{"$shared", "value"});
  if (value) visit_kind(type.kind, *this, *value, index, place);
}

void JsonValueReader::scalar(const JsonNode& node, TypeIndex index, Place place) const {
  const std::uint64_t bits = scalar_bits(node, {schema_, index});
  place.store(&bits, schema_.types[index].size);
}

void JsonValueReader::opaque(const JsonNode& node, TypeIndex index, Place place) {
  const SchemaType& type = schema_.types[index];
  if (type.kind != Kind::pointer) return structure(node, index, place);
  if (node.is_string() && node.string() == "null") return;
  const std::uint64_t address = node.natural(type.size == 4 ? UINT32_MAX : UINT64_MAX);
  place.store(&address, type.size);
}

void JsonValueReader::string(const JsonNode& node, TypeIndex, Place place) {
  const std::string text = node.text();
  add_range(node, place, text.size(), text.size()).store(text.data(), text.size());
}

void JsonValueReader::structure(const JsonNode& node, TypeIndex index, Place place) {
  const SchemaType& type = schema_.types[index];
  const ObjectShape& shape = shapes_[index];
  JsonMembers members(node);
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    read(members[shape.keys[i]], type.fields[i].type, place + type.fields[i].offset);
  }
  if (type.text_offset) string(node["$text"], index, place + *type.text_offset);
  const std::optional<JsonNode> rest = type.raw ? node["$bytes"] : node.find("$bytes");
  node.check_members(type.fields.size() + (type.text_offset ? 1 : 0) + (rest ? 1 : 0), shape.keys);
  if (!rest) return;
  const std::vector<std::byte> bytes = rest->hex();
  if (bytes.size() != shape.gap_size) {
    rest->fail_expecting(std::to_string(2 * shape.gap_size) + " hex digits");
  }
  const std::byte* next = bytes.data();
  for (const auto& [first, end] : shape.gaps) {
    (place + first).store(next, end - first);
    next += end - first;
  }
}

void JsonValueReader::optional(const JsonNode& node, TypeIndex index, Place place) {
  if (node.is_null()) return;
  const value::StoredType element = value::StoredType(schema_, index).element();
  if (const SchemaType& type = schema_.types[index]; type.form == Form::alternative) {
    const std::byte held{1};
    (place + value::flag_offset(type)).store(&held, 1);
  } else {
    place = add_range(node, place, 1, detail::heap_stride(*element));
  }
  may_be_null(*element) ? list(node, index, place) : read(node, element.index(), place);
}

void JsonValueReader::list(const JsonNode& node, TypeIndex index, Place place) {
  const SchemaType& type = schema_.types[index];
  const SchemaType& element = schema_.types[type.element];
  const std::size_t count = node.size();
  if (type.kind == Kind::vector) {
    place = add_range(node, place, count, count * detail::heap_stride(element));
  } else if (const std::size_t fixed = type.kind == Kind::array ? type.count : 1; count != fixed) {
    node.fail("expected " + std::to_string(fixed) + " elements, but found " +
              std::to_string(count));
  }
  node.for_each([&](const JsonNode& item) {
    read(item, type.element, place);
    place.offset += element.size;
  });
}

}  // namespace vitrine::formats
