#include "console/query/cells.hpp"

#include "base/text/text.hpp"
#include "console/query/names.hpp"

namespace vitrine::analysis {
namespace {

std::string targets_text(const View& view, Row row, ComponentIndex relation, std::size_t limit) {
  std::string text;
  for (const Link& link : view.links_from(row, relation)) {
    if (text.size() > limit) break;
    if (!text.empty()) text += ", ";
    text += to_string(link.target);
    if (link.data.type().size != 0) text += ' ' + value_text(link.data, limit);
  }
  text::shorten(text, limit);
  return text;
}

}  // namespace

bool is_relation_column(const View& view, const Field& field) {
  return field.path.empty() && is_relation(view.schema().components[field.component].role) &&
         view.relation_of(field.component) == field.component;
}

bool is_tag_column(const View& view, const Field& field) {
  if (!field.path.empty() || is_relation_column(view, field)) return false;
  return view.schema().components[field.component].role == Role::tag ||
         is_marker(view.schema().types[field.type]);
}

std::string cell_text(const View& view, Row row, const Field& field, std::size_t limit) {
  if (is_relation_column(view, field)) return targets_text(view, row, field.component, limit);
  const Value value = view.value(row, field);
  return value && is_tag_column(view, field) ? "✓" : value_text(value, limit);
}

Entity cell_link(const View& view, Row row, const Field& field) {
  if (is_relation_column(view, field)) {
    const std::vector<Link> links = view.links_from(row, field.component);
    return links.empty() ? Entity{} : links[0].target;
  }
  Value value = view.value(row, field);
  if (value && value.kind() == Kind::optional) value = value.child(0);
  return value ? value.entity() : Entity{};
}

std::string tags_text(const View& view, Row row) {
  std::vector<std::string> tags;
  for (const ComponentIndex index : view.components_of(row)) {
    const SchemaComponent& component = view.schema().components[index];
    if (component.role == Role::tag) tags.push_back(spell_tag(component));
  }
  return text::join(tags, ", ");
}

std::string row_text(const View& view, Row row, std::size_t limit) {
  std::vector<std::string> parts;
  for (const ComponentIndex component : view.components_of(row)) {
    if (is_relation(view.schema().components[component].role)) continue;
    const Field field = view.whole(component);
    parts.push_back(field.name);
    if (!is_tag_column(view, field)) parts.back() += ' ' + cell_text(view, row, field, limit);
  }
  for (const ComponentIndex relation : view.relations()) {
    const std::string targets = targets_text(view, row, relation, limit);
    if (!targets.empty()) parts.push_back(view.whole(relation).name + '(' + targets + ')');
  }
  std::string text = text::join(parts, ", ");
  text::shorten(text, limit);
  return text;
}

}  // namespace vitrine::analysis
