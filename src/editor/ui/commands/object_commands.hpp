#pragma once

#include <QStringList>

#include "editor/model/prefab_edits.hpp"
#include "editor/ui/state.hpp"

class QMenu;

namespace vitrine::editor {

// Adds "object.*" and the clipboard. The console's undo, spawn, clone and the like come to act on
// the scene, except while they have a game to act on.
void add_object_commands(State& state);
void add_prefab_commands(State& state);
// One that is greyed out unless there are selected objects that can be changed.
void add_selection_command(State& state, app::Command command, std::function<void()> run);

// The instance that the current object is, or is a part of. Empty if there is none.
[[nodiscard]] ObjectId selected_instance(const State& state);
// To apply or revert overrides of the instance that `id` belongs to.
void add_override_items(QMenu& menu, State& state, const ObjectId& id,
                        const std::vector<editing::Override>& changes);
void add_object_items(QMenu& menu, State& state);
void pick_object_to_create(State& state, QPoint place);
// As one step, and selects them. With no parent they go where the view looks.
void place_assets(State& state, const QStringList& paths, const ObjectId& parent = {});
// Where the scene view looks, if there is one.
[[nodiscard]] std::optional<Vec3> new_position(const State& state);

}  // namespace vitrine::editor
