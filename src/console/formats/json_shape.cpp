#include "console/formats/json_shape.hpp"

#include <algorithm>

#include "console/formats/json_text.hpp"
#include "game/match/value.hpp"

namespace vitrine::formats {
namespace {

ObjectShape shape_of(const Schema& schema, const SchemaType& type) {
  ObjectShape shape{unique_keys(value::names_of(type.fields), {"$text", "$bytes"})};
  std::vector<std::pair<std::uint32_t, std::uint32_t>> covered{{type.size, type.size}};
  if (type.text_offset) covered.emplace_back(*type.text_offset, *type.text_offset + 8);
  for (const SchemaField& field : type.fields) {
    covered.emplace_back(field.offset, field.offset + schema.types[field.type].size);
  }
  std::sort(covered.begin(), covered.end());
  std::uint32_t reached = 0;
  for (const auto& [first, end] : covered) {
    if (first > reached) {
      shape.gaps.emplace_back(reached, first);
      shape.gap_size += first - reached;
    }
    reached = std::max(reached, end);
  }
  return shape;
}

}  // namespace

std::vector<ObjectShape> object_shapes(const Schema& schema) {
  std::vector<ObjectShape> shapes;
  for (const SchemaType& type : schema.types) {
    shapes.push_back(is_class(type.kind) ? shape_of(schema, type) : ObjectShape{});
  }
  return shapes;
}

}  // namespace vitrine::formats
