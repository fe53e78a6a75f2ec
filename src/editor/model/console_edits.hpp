// The console's inspector speaks of entities, and would change a running World. In the editor, its
// edits become operations on the scene instead.
#pragma once

#include <cstdint>
#include <vector>

#include "editor/model/entity_map.hpp"
#include "editor/model/scene.hpp"
#include "game/wire/edit.hpp"

namespace vitrine::editing {

struct AppliedEdit {
  std::uint64_t changed = 0;
  std::uint64_t skipped = 0;      // Entities that are no object, or that the edit did not suit.
  std::vector<ObjectId> created;  // They have entities once the host has mirrored them.
};

// EntityName renames, and ChildOf reparents. For wire::Revert, call Scene::undo instead.
Result<AppliedEdit> apply_console_edit(Scene& scene, const EntityMap& entities,
                                       const wire::Edit& edit, Gesture gesture = 0);

}  // namespace vitrine::editing
