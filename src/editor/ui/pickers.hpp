// Popups that choose something from the scene or from the game's types.
#pragma once

#include <functional>
#include <vector>

#include "editor/ui/state.hpp"

namespace vitrine::editor {

// With `or_none`, the list starts with an item that gives the empty id.
void pick_object(State& state, QPoint place, const QString& prompt, bool or_none,
                 const std::function<void(const ObjectId&)>& chosen);
// For the empty id, it lists resources.
void pick_component_to_add(State& state, const std::vector<ObjectId>& ids, QPoint place);
void pick_component_to_remove(State& state, const std::vector<ObjectId>& ids, QPoint place);

}  // namespace vitrine::editor
