#pragma once

#include <QStringList>

#include "editor/ui/state.hpp"

class QMenu;

namespace vitrine::editor {

// Adds "object.*" and the clipboard. The console's undo, spawn, clone and the like come to act on
// the scene, except while they have a game to act on.
void add_object_commands(State& state);

// Why the selected objects cannot be changed, or nothing.
[[nodiscard]] QString lacks_selection(const State& state);
void add_object_items(QMenu& menu, State& state);
void pick_object_to_create(State& state, QPoint place);
// As one step, and selects them. With no parent they go where the view looks.
void place_assets(State& state, const QStringList& paths, const ObjectId& parent = {});
// Where the scene view looks, if there is one.
[[nodiscard]] std::optional<Vec3> new_position(const State& state);

}  // namespace vitrine::editor
