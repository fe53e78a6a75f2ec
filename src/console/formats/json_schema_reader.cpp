#include "console/formats/json_schema_reader.hpp"

#include "base/text/text.hpp"
#include "console/formats/json_shape.hpp"
#include "game/snapshot/schema_check.hpp"

namespace vitrine::formats {
namespace {

std::uint32_t read_size(const JsonNode& node) {
  return static_cast<std::uint32_t>(node.natural(UINT32_MAX));
}

bool read_flag(const JsonNode& node, std::string_view key) {
  const std::optional<JsonNode> flag = node.find(key);
  return flag && flag->boolean();
}

SchemaField read_field(const JsonNode& node, const IdList& types) {
  SchemaField field{.name = node["name"].text(),
                    .offset = read_size(node["offset"]),
                    .type = types.index_of(node["type"]),
                    .color = read_flag(node, "color"),
                    .hidden = read_flag(node, "hidden"),
                    .read_only = read_flag(node, "read_only")};
  if (const auto min = node.find("min")) field.min = min->number().to_double();
  if (const auto max = node.find("max")) field.max = max->number().to_double();
  if (const auto unit = node.find("unit")) field.unit = unit->text();
  if (const auto tooltip = node.find("tooltip")) field.tooltip = tooltip->text();
  return field;
}

SchemaType read_type(const JsonNode& node, const IdList& types) {
  SchemaType type{.name = node["name"].text(),
                  .kind = static_cast<Kind>(node["kind"].one_of(kind_names)),
                  .size = read_size(node["size"]),
                  .raw = read_flag(node, "raw")};
  type.memory_size = read_size(node.find("memory_size").value_or(node["size"]));
  if (has_element_type(type.kind) || node.find("element")) {
    type.element = types.index_of(node["element"]);
  }
  if (const auto form = node.find("form")) type.form = static_cast<Form>(form->one_of(form_names));
  if (const auto count = node.find("count")) type.count = read_size(*count);
  if (const auto offset = node.find("text_offset")) type.text_offset = read_size(*offset);
  node.for_each_in("fields",
                   [&](const JsonNode& field) { type.fields.push_back(read_field(field, types)); });
  node.for_each_in("enumerators", [&](const JsonNode& enumerator) {
    const JsonNode written = enumerator["value"];
    const std::optional<Number> whole = written.exact_number().to_integer();
    if (!whole) written.fail_expecting("a whole number");
    type.enumerators.push_back(
        {enumerator["name"].text(), static_cast<std::int64_t>(whole->bits())});
  });
  return type;
}

SchemaComponent read_component(const JsonNode& node, const IdList& types) {
  SchemaComponent component{.name = node["name"].text(), .type = types.index_of(node["type"])};
  if (const auto role = node.find("role")) {
    component.role = static_cast<Role>(role->one_of(role_names));
  }
  if (const auto storage = node.find("storage")) {
    component.storage = static_cast<Storage>(storage->one_of(storage_names));
  }
  if (const auto number = node.find("tag_number")) component.tag_number = number->natural();
  if (const auto target = node.find("target")) component.target = target->entity();
  if (const auto origin = node.find("origin")) component.origin = origin->text();
  if (const auto why = node.find("why_not_saved")) component.why_not_saved = why->text();
  return component;
}

}  // namespace

IdList::IdList(const JsonNode& list, const char* noun) : noun_(noun) {
  list.for_each([&](const JsonNode& item) {
    const std::string id(item.find("id").value_or(item["name"]).string());
    if (!indices_.emplace(id, static_cast<std::uint32_t>(ids_.size())).second) {
      item.fail("another " + std::string(noun) + " is called " + text::quote(id) +
                "; give one of them an \"id\"");
    }
    ids_.push_back(id);
  });
}

std::uint32_t IdList::index_of(const JsonNode& reference) const {
  const auto found = indices_.find(reference.string());
  if (found == indices_.end()) {
    reference.fail("no " + std::string(noun_) + " is called " + text::quote(reference.string()));
  }
  return found->second;
}

Schema read_json_schema(const JsonNode& root) {
  const IdList types(root["types"], "type");
  Schema schema;
  root["types"].for_each(
      [&](const JsonNode& type) { schema.types.push_back(read_type(type, types)); });
  root["components"].for_each([&](const JsonNode& component) {
    schema.components.push_back(read_component(component, types));
  });
  if (const auto checked = detail::check_schema(schema); !checked) {
    root["types"].fail(text::printable(checked.error().message));
  }
  return schema;
}

}  // namespace vitrine::formats
