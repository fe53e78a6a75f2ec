#pragma once

#include "editor/model/component_lists.hpp"

namespace vitrine::editing {

// An object's field as a file would write it, even if it has its default.
inline Result<std::string> field_value(const Scene& scene, const ObjectId& id,
                                       const ComponentKey& key, std::string_view path) {
  const ComponentType* type =
      scene.catalog()->find(key.type, id.empty() ? Role::resource : Role::component);
  if (type == nullptr) return Error{"there is no type " + key.type};
  const Components all = scene.components(id);
  const document::Component* lines = find_component(all, {type->written});
  if (lines == nullptr && !id.empty()) return Error{id + " has no " + type->written};
  if (const auto value = value_at(*type->type, lines, path)) return *value;
  return Error{type->written + " has no field " + std::string(path)};
}

}  // namespace vitrine::editing
