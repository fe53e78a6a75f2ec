#include "console/query/view.hpp"

#include <algorithm>

namespace vitrine::analysis {

void View::build_indices() const {
  (void)columns();
  RowIndex::build_indices();
}

std::optional<ComponentIndex> View::find_component(std::string_view name, Role role) const {
  const std::vector<SchemaComponent>& components = schema().components;
  for (ComponentIndex i = 0; i < components.size(); ++i) {
    if (components[i].role == role && components[i].name == name) return i;
  }
  return std::nullopt;
}

Field View::whole(ComponentIndex component) const {
  const SchemaComponent& described = schema().components[component];
  const Kind kind = schema().types[described.type].kind;
  Field field{.component = component,
              .type = described.type,
              .name = label(component),
              .key = names().key(component),
              .read_only = kind == Kind::pointer || kind == Kind::opaque};
  // Another snapshot may have a component of that type.
  if (described.role == Role::resource) field.key = spell_resource(described);
  if (described.role == Role::group && relation_of(component) == component) {
    // It stands for the whole relation, not for its own target.
    field.name.resize(field.name.rfind('('));
    field.key.resize(field.key.rfind('('));
  }
  return field;
}

std::span<const Field> View::columns() const {
  // Over 10,000 columns. Past it, a component stays in one piece.
  static constexpr std::size_t most_bytes_of_split_columns = std::size_t{4} << 20;
  return columns_.filled_by([this] {
    std::vector<Field> list;
    const std::vector<SchemaComponent>& components = schema().components;
    std::size_t bytes = 0;
    for (const Role role : {Role::component, Role::tag}) {
      for (ComponentIndex i = 0; i < components.size(); ++i) {
        if (components[i].role != role || count(i) == 0) continue;
        if (bytes > most_bytes_of_split_columns) {
          list.push_back(whole(i));
          continue;
        }
        const std::size_t first = list.size();
        append_leaf_fields(schema(), whole(i), list);
        for (const Field& field : std::span(list).subspan(first)) {
          bytes += sizeof field + field.name.size() + field.key.size() + field.member.size();
        }
      }
    }
    const auto in_use = [this](ComponentIndex part) { return count(part) != 0; };
    for (const ComponentIndex relation : relations()) {
      const std::span<const ComponentIndex> parts = parts_of(relation);
      if (std::any_of(parts.begin(), parts.end(), in_use)) list.push_back(whole(relation));
    }
    return list;
  });
}

}  // namespace vitrine::analysis
