#include "console/query/field.hpp"

#include "console/query/names.hpp"

namespace vitrine::analysis {
namespace {

constexpr std::uint32_t longest_split_array = 16;
// Past these, the rest of a component stays in larger pieces.
constexpr std::size_t max_component_columns = 256;
constexpr std::size_t max_column_depth = 12;

bool shows_as_one(value::StoredType type) {
  return type->form == Form::variant || is_bit_set(type.schema(), *type) || is_letter_array(type);
}

// How many parts a value of this type is split into.
std::uint32_t column_parts(const Schema& schema, TypeIndex index) {
  const SchemaType& type = schema.types[index];
  if (shows_as_one({schema, index})) return 0;
  if (type.kind == Kind::structure) return static_cast<std::uint32_t>(type.fields.size());
  if (type.kind == Kind::array) return type.count <= longest_split_array ? type.count : 0;
  if (type.kind != Kind::optional || schema.types[type.element].kind == Kind::optional) return 0;
  return column_parts(schema, type.element) != 0 ? 1 : 0;
}

void split_field(const Schema& schema, const Field& field, std::size_t& spare_columns,
                 std::vector<Field>& out) {
  const std::uint32_t parts = column_parts(schema, field.type);
  if (parts == 0 || parts - 1 > spare_columns || field.path.size() >= max_column_depth) {
    out.push_back(field);
    return;
  }
  spare_columns -= parts - 1;
  for (std::uint32_t step = 0; step < parts; ++step) {
    split_field(schema, child_field(schema, field, step), spare_columns, out);
  }
}

}  // namespace

bool is_bit_set(const Schema& schema, const SchemaType& type) {
  return type.kind == Kind::array && schema.types[type.element].kind == Kind::boolean &&
         (type.count > longest_split_array || type.name.starts_with("std::bitset<"));
}

std::string element_text(std::uint32_t step) {
  return step == any_element ? "[*]" : '[' + std::to_string(step) + ']';
}

Field child_field(const Schema& schema, const Field& parent, std::uint32_t step) {
  const SchemaType& type = schema.types[parent.type];
  Field field = parent;
  field.path.push_back(step);
  field.type = type.element;
  std::string suffix;
  if (type.kind == Kind::structure) {
    const SchemaField& member = type.fields[step];
    field.type = member.type;
    field.hints = &member;
    field.read_only |= member.read_only;
    field.hidden |= member.hidden;
    if (field.offset) *field.offset += member.offset;
    suffix = '.' + spell_member(member.name);
  } else if (type.kind == Kind::array && field.offset && step != any_element) {
    *field.offset += step * schema.types[type.element].size;
  } else {
    field.offset.reset();
  }
  if (is_list(type.kind) && !holds_one_or_none(type)) suffix = element_text(step);
  field.name += suffix;
  field.key += suffix;
  field.member += field.member.empty() && suffix.starts_with('.') ? suffix.substr(1) : suffix;
  const Kind kind = schema.types[field.type].kind;
  field.read_only |= kind == Kind::pointer || kind == Kind::opaque;
  return field;
}

Field scalar_field(const Schema& schema, Field field) {
  for (std::size_t depth = 0; depth < max_column_depth; ++depth) {
    const SchemaType& type = schema.types[field.type];
    const bool has_parts = type.kind == Kind::optional ||
                           (type.kind == Kind::array && type.count != 0) ||
                           (type.kind == Kind::structure && !type.fields.empty());
    if (!has_parts || type.text_offset || shows_as_one({schema, field.type})) break;
    field = child_field(schema, field, 0);
  }
  return field;
}

void append_leaf_fields(const Schema& schema, const Field& field, std::vector<Field>& out) {
  std::size_t spare_columns = max_component_columns - 1;
  split_field(schema, field, spare_columns, out);
}

}  // namespace vitrine::analysis
