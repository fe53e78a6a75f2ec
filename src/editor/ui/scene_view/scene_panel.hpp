#pragma once

namespace vitrine::app {
class Panel;
}

namespace vitrine::editor {

class State;

// The scene as the engine draws it, or the game while it plays. It adds the commands "scene.*",
// which make the Scene menu, and answers State::thumbnail_wanted.
app::Panel* make_scene_panel(State& state);

}  // namespace vitrine::editor
