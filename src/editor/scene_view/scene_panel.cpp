#include "editor/scene_view/scene_panel.hpp"

#include "app/panels/panel.hpp"
#include "editor/state.hpp"

namespace vitrine::editor {
namespace {

class ScenePanel : public app::Panel {
 public:
  using Panel::Panel;

 private:
  void refresh() override { show_empty(app::Icon::map, "No picture", "The scene is not drawn."); }
};

}  // namespace

app::Panel* make_scene_panel(State& state) { return new ScenePanel(state.workspace); }

}  // namespace vitrine::editor
