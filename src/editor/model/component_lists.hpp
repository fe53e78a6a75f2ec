// Small steps on an object's components that several operations share.
#pragma once

#include <string>
#include <vector>

#include "editor/model/operations.hpp"

namespace vitrine::editing {

using Components = std::vector<document::Component>;

// `key.type` must be spelt as in the list. Null if there is none; a removal does not count.
[[nodiscard]] const document::Component* find_component(const Components& components,
                                                        const ComponentKey& key);
// Adds it if need be.
document::Component& require_component(Components& components, const ComponentKey& key);
// Within Scene::edit.
void set_own_components(Scene& scene, const ObjectId& id, Components components);

// How this scene writes the engine's Transform.
[[nodiscard]] std::string transform_name(const Scene& scene);
[[nodiscard]] Error no_such_object(std::string_view id);

}  // namespace vitrine::editing
