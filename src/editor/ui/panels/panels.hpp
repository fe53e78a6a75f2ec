#pragma once

#include "console/ui/docks.hpp"

namespace vitrine::editor {

class Builds;
class State;

// The console's panels and the editor's own. Where both have one for a job, they share a dock: it
// shows the scene, or the game while that plays.
[[nodiscard]] app::DockPlan dock_plan(State& state, Builds& builds);

app::Panel* make_objects_panel(State& state);
app::Panel* make_properties_panel(State& state);
app::Panel* make_scene_resources_panel(State& state);
app::Panel* make_assets_panel(State& state);
app::Panel* make_output_panel(State& state, Builds& builds);

}  // namespace vitrine::editor
