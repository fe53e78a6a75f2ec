// The console's inspector speaks of entities, and would change a running World. In the editor, its
// edits become operations on the scene instead.
#pragma once

#include "editor/model/entity_map.hpp"
#include "editor/model/scene.hpp"
#include "game/wire/edit.hpp"

namespace vitrine::editing {

// It passes over entities that lack the component. Setting an EntityName renames.
Status apply_console_edit(Scene& scene, const EntityMap& entities, const wire::SetField& edit,
                          Gesture gesture = 0);

}  // namespace vitrine::editing
