#include "editor/ui/panels/panels.hpp"

#include <QStackedWidget>
#include <algorithm>

#include "console/ui/panels/panel.hpp"
#include "editor/ui/scene_view/scene_panel.hpp"
#include "editor/ui/state.hpp"

namespace vitrine::editor {
namespace {

// One panel while the console has no subject, and another while it has.
class TwoSidedPanel : public app::Panel {
 public:
  TwoSidedPanel(State& state, Panel* for_scene, Panel* for_game)
      : Panel(state.workspace), sides_{for_scene, for_game} {
    for (Panel* side : sides_) {
      stack_->addWidget(side);
      add_tool(side->tools(), 1);
    }
    for_game->tools()->hide();
    set_content(stack_);
    show_content();
    refresh_on(workspace_.subjects.switched);
  }

 private:
  void refresh() override {
    Panel* const shown = sides_[workspace_.subjects.current() ? 1 : 0];
    stack_->setCurrentWidget(shown);
    setFocusProxy(shown);
    for (Panel* side : sides_) {
      side->tools()->setVisible(side == shown);
      side->set_showing(side == shown);
    }
  }

  void on_hidden() override {
    for (Panel* side : sides_) side->set_showing(false);
  }

  std::array<Panel*, 2> sides_;
  QStackedWidget* stack_ = new QStackedWidget;
};

}  // namespace

app::DockPlan dock_plan(State& state, Builds& builds) {
  using app::Place;
  std::vector<app::PanelKind> console = app::panel_kinds();
  const auto take = [&](std::string_view id, Place place) {
    const auto found = std::ranges::find(console, id, &app::PanelKind::id);
    app::PanelKind kind = *found;
    console.erase(found);
    kind.place = place;
    return kind;
  };
  const auto share = [&](std::string_view id, Place place, app::Panel* (*make)(State&)) {
    app::PanelKind kind = take(id, place);
    kind.make = [&state, make, make_other = kind.make](app::Workspace& workspace) {
      return new TwoSidedPanel(state, make(state), make_other(workspace));
    };
    return kind;
  };
  std::vector<app::PanelKind> panels{
      {"scene", "Scene", Icon::globe, Place::centre, "Ctrl+1",
       [&state](app::Workspace&) { return make_scene_panel(state); }},
      share("hierarchy", Place::top_left, make_objects_panel),
      share("inspector", Place::top_right, make_properties_panel),
      share("resources", Place::top_right, make_scene_resources_panel),
      {"assets", "Assets", Icon::open, Place::bottom, "Ctrl+Shift+Y",
       [&state](app::Workspace&) { return make_assets_panel(state); }},
      {"output", "Output", Icon::log, Place::bottom, "Ctrl+Shift+U",
       [&state, &builds](app::Workspace&) { return make_output_panel(state, builds); }},
      take("timeline", Place::bottom),
      take("entities", Place::bottom),
      take("systems", Place::bottom)};
  for (app::PanelKind& kind : console) {
    if (kind.id == std::string_view("connections")) kind.keys = "";
    kind.place = Place::bottom;
    kind.starts_closed = true;
    panels.push_back(std::move(kind));
  }
  return {.panels = std::move(panels), .left = 17, .right = 25, .centre = 70};
}

}  // namespace vitrine::editor
