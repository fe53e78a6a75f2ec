// Small steps on an object's components that several operations share.
#pragma once

#include <string>
#include <vector>

#include "editor/model/entity_map.hpp"
#include "editor/model/operations.hpp"
#include "game/reflect/scratch_object.hpp"

namespace vitrine::editing {

using Components = std::vector<document::Component>;

// A new object with the fields of `lines`, which may be null. A line that does not suit its field
// leaves the default; the host reports it, with its place.
class LoadedValue : public reflect::ScratchObject {
 public:
  LoadedValue(const TypeInfo& type, const document::Component* lines, ObjectNumbers& numbers);
};
// A field of such an object, as a file would write it. Nothing if there is none at `path`.
[[nodiscard]] std::optional<std::string> value_at(const TypeInfo& whole,
                                                  const document::Component* lines,
                                                  std::string_view path);

struct ElementPlace {
  std::string list;
  std::size_t index = 0;
};
// The innermost element of a vector, a set or a map that a console's `path` leads to or into.
// The list is named as in a file.
[[nodiscard]] std::optional<ElementPlace> element_around(const TypeInfo& whole,
                                                         std::string_view path);

// `key.type` must be spelt as in the list. Null if there is none; a removal does not count.
[[nodiscard]] const document::Component* find_component(const Components& components,
                                                        const ComponentKey& key);
// Adds it if need be.
document::Component& require_component(Components& components, const ComponentKey& key);
// These two within Scene::edit. The second takes the type away, whatever its targets.
void set_own_components(Scene& scene, const ObjectId& id, Components components);
void remove_type(Scene& scene, const ObjectId& id, const std::string& type);
// What the object's own lines are laid over.
[[nodiscard]] Components below_own(const Scene& scene, const ObjectId& id, const Components& own);

[[nodiscard]] inline Role role_of(std::string_view id, std::string_view target) {
  return id.empty() ? Role::resource : target.empty() ? Role::component : Role::relation;
}

// How this scene writes the engine's Transform.
[[nodiscard]] std::string transform_name(const Scene& scene);
[[nodiscard]] Error no_such_object(std::string_view id);

}  // namespace vitrine::editing
