// Opening and saving scenes, with every question that keeps work from being lost.
#pragma once

#include <functional>
#include <string>

#include "console/ui/widgets/form.hpp"
#include "editor/ui/state.hpp"

namespace vitrine::editor {

using Then = std::function<void()>;

// Puts into the scene what the user has typed and not yet confirmed.
void finish_typing(State& state);

// Each calls `then` only once it has succeeded, which may be after the user has answered.
void save_scene(State& state, const Then& then = {}, const editing::SaveOptions& options = {});
// Asks what is to become of unsaved edits, if there are any.
void leave_scene(State& state, const Then& then);

void open_scene(State& state, const std::string& path);
void make_start_scene(State& state, const std::string& path);
// If an editor ended with unsaved edits to the open scene.
void offer_recovery(State& state);
// If the project has opened without its first scene.
void explain_unread_scene(State& state);

// Adds "project.*" for scenes, and asks when the scene's file changes under unsaved edits.
void add_scene_commands(State& state);

// For a file of the kind "scene" or "prefab". In the form's one field, "Level 2" gives
// "scenes/Level 2.scene"; a name with a folder or the ending keeps them.
void ask_for_path(State& state, app::Form form, const QString& kind,
                  const std::function<Status(const std::string&)>& chosen);

}  // namespace vitrine::editor
