// Turns what the console knows of a snapshot into the words of an edit.
#pragma once

#include <vitrine/schema.hpp>

#include <span>
#include <vector>

#include "console/query/edit.hpp"
#include "game/wire/edit.hpp"

namespace vitrine::hub {

// `target` is that of a relation's pair.
[[nodiscard]] inline wire::ComponentName component_name(const Schema& schema,
                                                        ComponentIndex component,
                                                        Entity target = {}) {
  const SchemaComponent& found = schema.components[component];
  if (found.role == Role::group) return {found.name, Role::relation, found.target};
  return {found.name, found.role, target};
}

// `part` is an element of `whole`. The game tells its observers of the value after the last part.
[[nodiscard]] inline wire::SetField set_field(const std::vector<Entity>& entities,
                                              const wire::ComponentName& component,
                                              std::span<const analysis::Assignment> whole,
                                              const analysis::Assignment& part) {
  return {entities, component, part.path, {part.value}, &part != &whole.back()};
}

}  // namespace vitrine::hub
