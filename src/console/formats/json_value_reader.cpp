#include "console/formats/json_value_reader.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "base/text/text.hpp"
#include "console/query/number_layout.hpp"
#include "game/snapshot/limits.hpp"
#include "game/snapshot/schema_check.hpp"

namespace vitrine::formats {
namespace {

std::uint64_t real_bits(const JsonNode& node, const analysis::NumberLayout& layout) {
  if (node.is_string() && node.string().starts_with("nan:")) {
    const std::optional<analysis::Number> bits = analysis::Number::parse(node.string().substr(4));
    if (!bits || !bits->is_integer() || bits->bits() > layout.all_bits() ||
        !std::isnan(layout.number_of_key(layout.key_of_bits(bits->bits())).to_double())) {
      node.fail_expecting("the bits of a NaN");
    }
    return bits->bits();
  }
  const double wide = node.number().to_double();
  if (layout.width == 8) return std::bit_cast<std::uint64_t>(wide);
  if (std::isfinite(wide) && std::abs(wide) >= 0x1.ffffffp127) {
    node.fail_expecting("a number that fits a float");
  }
  return std::bit_cast<std::uint32_t>(static_cast<float>(wide));
}

std::uint64_t scalar_bits(const JsonNode& node, const Schema& schema, TypeIndex index) {
  const SchemaType& type = schema.types[index];
  if (type.kind == Kind::entity) return node.entity().bits();
  if (type.kind == Kind::boolean) return node.boolean() ? 1 : 0;
  if (type.kind == Kind::character) {
    const std::string text = node.text();
    if (text.size() != 1) node.fail_expecting("a string of one byte");
    return static_cast<unsigned char>(text[0]);
  }
  if (type.kind == Kind::pointer && node.is_string() && node.string() == "null") return 0;
  if (type.kind == Kind::enumeration && node.is_string()) {
    if (const auto named = analysis::parse_enumerator(schema, type, node.string())) {
      return named->bits();
    }
    if (!analysis::Number::parse(node.string())) {
      node.fail_expecting("a value of " + text::printable(type.name));
    }
  }
  const analysis::NumberLayout layout = *analysis::NumberLayout::of(schema, index);
  if (analysis::is_floating(type.kind)) return real_bits(node, layout);
  return node.integer(layout.number_of_key(0), layout.number_of_key(layout.all_bits()));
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
  switch (type.kind) {
    case Kind::string:
      return read_text(node, place);
    case Kind::opaque:
    case Kind::structure:
      return read_object(node, index, place);
    case Kind::array:
    case Kind::vector:
    case Kind::optional:
      return read_list(node, type, place);
    default:
      const std::uint64_t bits = scalar_bits(node, schema_, index);
      place.store(&bits, type.size);
  }
}

void JsonValueReader::read_text(const JsonNode& node, Place place) {
  const std::string text = node.text();
  add_range(node, place, text.size(), text.size()).store(text.data(), text.size());
}

void JsonValueReader::read_object(const JsonNode& node, TypeIndex index, Place place) {
  const SchemaType& type = schema_.types[index];
  const ObjectShape& shape = shapes_[index];
  JsonMembers members(node);
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    read(members[shape.keys[i]], type.fields[i].type, place + type.fields[i].offset);
  }
  if (type.text_offset) read_text(node["$text"], place + *type.text_offset);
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

void JsonValueReader::read_list(const JsonNode& node, const SchemaType& type, Place place) {
  const SchemaType& element = schema_.types[type.element];
  if (type.kind == Kind::optional) {
    if (node.is_null()) return;
    place = add_range(node, place, 1, detail::heap_stride(element));
    if (element.kind != Kind::optional) return read(node, type.element, place);
  }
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
