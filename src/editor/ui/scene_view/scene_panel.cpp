#include "editor/ui/scene_view/scene_panel.hpp"

#include <QMenu>
#include <QToolButton>

#include "console/ui/panels/panel.hpp"
#include "console/ui/text.hpp"
#include "editor/ui/scene_view/viewport.hpp"

namespace vitrine::editor {
namespace {

QString as_sentence(QString problem) {
  problem.remove("cannot draw: ");
  return problem.left(1).toUpper() + problem.mid(1) + (problem.endsWith('.') ? "" : ".");
}

class ScenePanel : public app::Panel {
 public:
  explicit ScenePanel(State& state)
      : Panel(state.workspace), state_(state), view_(new Viewport(state)) {
    set_content(view_);
    show_content();
    add_scene_commands(*view_);
    for (const char* command : {"scene.select", "scene.move", "scene.rotate", "scene.scale"})
      add_tool(command);
    add_space();
    add_tool("scene.local");
    add_tool("scene.snap");
    steps_ = add_tool("scene.snap_steps");
    steps_->setToolButtonStyle(Qt::ToolButtonTextOnly);
    steps_->setMinimumWidth(fontMetrics().horizontalAdvance("0.25 m") + 18);
    add_space();
    camera_ =
        add_menu("Camera", {"perspective", "orthographic", "", "front", "back", "top", "bottom",
                            "right", "left", "", "game_camera", "to_view", "field_of_view"});
    looks_ = add_menu("Shading", {"lit", "meshes_only", "wireframe"});
    add_space();
    for (const char* command : {"scene.grid", "scene.icons", "scene.screen_ui", "scene.focus"})
      add_tool(command);
    refresh_on(view_->model().changed);
  }

 private:
  void add_space() {
    auto* space = new QWidget;
    space->setFixedWidth(10);
    add_tool(space);
  }

  // It is named after the entry that is checked.
  QToolButton* add_menu(const char* name, std::initializer_list<QString> commands) {
    auto* button = new QToolButton;
    auto* menu = new QMenu(button);
    for (const QString& command : commands) {
      if (command.isEmpty()) {
        menu->addSeparator();
      } else {
        menu->addAction(workspace_.commands["scene." + command]);
      }
    }
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setFocusPolicy(Qt::TabFocus);
    button->setToolTip(name);
    button->setAccessibleName(name);
    add_tool(button);
    return button;
  }

  void refresh() override {
    refresh_tools();
    const editing::HostRole role =
        state_.playing() ? editing::HostRole::play : editing::HostRole::edit;
    const editing::HostStatus host = state_.session().status(role);
    const QString& problem = view_->model().feed.picture(role).problem;
    if (host.state == editing::HostStatus::State::failed) {
      show_empty(
          app::Icon::error, "The engine has stopped",
          as_sentence(app::to_qt(host.problem)) + "\n\nYour scene is safe, and can still be saved.",
          "scene.restart");
    } else if (!problem.isEmpty()) {
      show_empty(app::Icon::warning, "The scene cannot be drawn",
                 as_sentence(problem) + "\n\nThe other panels still edit it.", "scene.restart");
    } else {
      show_content();
    }
  }

  void refresh_tools() {
    const ViewModel& model = view_->model();
    // This runs for every frame, so the commands are asked only when something may differ.
    const auto now = std::tuple{model.camera.side(), model.camera.orthographic, state_.playing(),
                                state_.selection.empty()};
    if (std::exchange(known_, now) != now) workspace_.commands.refresh();
    for (QToolButton* button : {camera_, looks_}) {
      button->setEnabled(!state_.playing());
      for (const QAction* action : button->menu()->actions()) {
        if (action->isChecked()) button->setText(action->text() + " ▾");
      }
    }
    const auto [move, rotate, scale] = model.options.steps;
    const Tool tool = model.options.tool;
    steps_->defaultAction()->setIconText(tool == Tool::rotate  ? QString("%1°").arg(rotate)
                                         : tool == Tool::scale ? QString("×%1").arg(scale)
                                                               : QString("%1 m").arg(move));
  }

  State& state_;
  Viewport* view_;
  QToolButton* steps_ = nullptr;
  QToolButton* camera_ = nullptr;
  QToolButton* looks_ = nullptr;
  std::optional<std::tuple<std::optional<Side>, bool, bool, bool>> known_;
};

}  // namespace

app::Panel* make_scene_panel(State& state) { return new ScenePanel(state); }

}  // namespace vitrine::editor
