#include "console/ui/widgets/form.hpp"
#include "editor/ui/scene_view/viewport.hpp"

namespace vitrine::editor {
namespace {

// A number that the user can set.
struct ViewFigure {
  const char* label;
  const char* setting;  // where it is kept, if it is
  float* value;
  float least;
  float most;

  [[nodiscard]] std::optional<float> read(QString text) const {
    bool is_number = false;
    const float number = text.replace(',', '.').toFloat(&is_number);
    return is_number && number >= least && number <= most ? std::optional{number} : std::nullopt;
  }
};

std::vector<ViewFigure> snap_figures(SnapSteps& steps) {
  return {{"Move", "scene_view/move_step", &steps.move, 0.0001F, 100'000},
          {"Rotate (°)", "scene_view/rotate_step", &steps.rotate, 0.01F, 180},
          {"Scale", "scene_view/scale_step", &steps.scale, 0.001F, 10}};
}

void ask_figures(Viewport& view, app::Form form, const std::vector<ViewFigure>& figures) {
  for (const ViewFigure& figure : figures)
    form.fields.push_back({figure.label, QString::number(*figure.value)});
  form.verb = "Set";
  form.submit = [&view, figures](const QStringList& texts) -> Status {
    std::vector<float> values;
    for (const ViewFigure& figure : figures) {
      const std::optional<float> value = figure.read(texts[std::ssize(values)]);
      if (!value) {
        return Error{QString("%1 must be a number from %2 to %3.")
                         .arg(figure.label)
                         .arg(figure.least)
                         .arg(figure.most)
                         .toStdString()};
      }
      values.push_back(*value);
    }
    for (std::size_t at = 0; at < values.size(); ++at) {
      *figures[at].value = values[at];
      if (figures[at].setting != nullptr)
        view.model().state.workspace.settings.setValue(figures[at].setting,
                                                       QString::number(values[at]));
    }
    view.model().update();
    return {};
  };
  app::open_form(&view, std::move(form));
}

class SceneCommands {
 public:
  explicit SceneCommands(Viewport& view) : view_(view), model_(view.model()) {}

  void add_tools() {
    ViewOptions& options = model_.options;
    choice({"select", "Select", Icon::pointer, Qt::Key_Q}, options.tool, Tool::select);
    choice({"move", "Move", Icon::move, Qt::Key_W}, options.tool, Tool::move);
    choice({"rotate", "Rotate", Icon::rotate, Qt::Key_E}, options.tool, Tool::rotate);
    choice({"scale", "Scale", Icon::scale, Qt::Key_R}, options.tool, Tool::scale);
    toggle({"local", "Use the object's own axes", Icon::cube, Qt::Key_X}, options.local_axes);
    toggle({"snap", "Snap", Icon::snap, Qt::Key_N}, options.snap);
    add({.id = "snap_steps", .text = "Snap steps…", .run = [&view = view_] {
           ask_figures(view,
                       {.title = "Snap steps",
                        .explanation = "Holding Ctrl during a drag switches snapping on or off."},
                       snap_figures(view.model().options.steps));
         }});
  }

  void add_camera() {
    EditorCamera& camera = model_.camera;
    add({"perspective", "Perspective", Icon::none, Qt::Key_4,
         [&camera] { camera.project_freely(false); }, nullptr,
         [&camera] { return !camera.orthographic; }, true});
    add({"orthographic", "Orthographic", Icon::none, Qt::Key_5,
         [&camera] { camera.project_freely(true); }, nullptr,
         [&camera] { return camera.orthographic && !camera.side(); }});
    side({"front", "Front (2D)", Icon::none, Qt::Key_2}, Side::front);
    side({"back", "Back"}, Side::back);
    side({"top", "Top", Icon::none, Qt::Key_1}, Side::top);
    side({"bottom", "Bottom"}, Side::bottom);
    side({"right", "Right", Icon::none, Qt::Key_3}, Side::right);
    side({"left", "Left"}, Side::left);
  }

  void add_aiming() {
    ViewModel& model = model_;
    add({"focus", "Focus on the selection", Icon::fit, Qt::Key_F, [&model] { model.focus(); },
         nullptr, nullptr, true});
    add({"game_camera", "Look through the game's camera", Icon::camera, Qt::Key_0,
         [&model] { model.look_through_game_camera(); }});
    add({"to_view",
         "Move the object to this view",
         Icon::none,
         {},
         [&model] { model.move_object_to_view(); },
         [&state = model.state] {
           return state.selection.empty() ? "Select an object first." : state.obstacle();
         }});
    add({.id = "field_of_view", .text = "Field of view…", .run = [&view = view_] {
           ask_figures(view,
                       {.title = "Field of view",
                        .explanation = "From top to bottom. The game's camera has its own."},
                       {{"Angle (°)", nullptr, &view.model().camera.field_of_view, 5, 140}});
         }});
  }

  void add_looks() {
    using geometry::ViewMode;
    ViewOptions& options = model_.options;
    choice({.id = "lit", .text = "Lit", .starts_group = true}, options.mode, ViewMode::lit);
    choice({"meshes_only", "Meshes only"}, options.mode, ViewMode::meshes_only);
    choice({"wireframe", "Wireframe"}, options.mode, ViewMode::wireframe);
    toggle({"grid", "Grid", Icon::grid, Qt::Key_G, nullptr, nullptr, nullptr, true}, options.grid);
    toggle({"icons", "Icons", Icon::light}, options.markers);
    toggle({"screen_ui", "Screen interface", Icon::image, Qt::Key_U}, options.screen_ui);
    add({.id = "restart",
         .text = "Restart the engine",
         .run = [&state = model_.state] { state.session().restart_edit_host(); },
         .starts_group = true});
  }

 private:
  void add(app::Command command) {
    command.id.prepend("scene.");
    command.run = [&model = model_, run = std::move(command.run)] {
      run();
      model.update();
    };
    if (!command.obstacle) command.obstacle = [&state = model_.state] { return state.obstacle(); };
    QAction* action = model_.state.workspace.commands.add(std::move(command));
    // Single keys mean other things in other panels.
    action->setShortcutContext(Qt::WidgetShortcut);
    view_.addAction(action);
  }

  template <class T>
  void choice(app::Command command, T& option, T value) {
    command.run = [&option, value] { option = value; };
    command.checked = [&option, value] { return option == value; };
    add(std::move(command));
  }

  void toggle(app::Command command, bool& option) {
    command.run = [&option] { option = !option; };
    command.checked = [&option] { return option; };
    add(std::move(command));
  }

  void side(app::Command command, Side from) {
    command.run = [&camera = model_.camera, from] { camera.look_from(from); };
    command.checked = [&camera = model_.camera, from] { return camera.side() == from; };
    add(std::move(command));
  }

  Viewport& view_;
  ViewModel& model_;
};

}  // namespace

void add_scene_commands(Viewport& view) {
  const QSettings& settings = view.model().state.workspace.settings;
  for (const ViewFigure& figure : snap_figures(view.model().options.steps))
    *figure.value = figure.read(settings.value(figure.setting).toString()).value_or(*figure.value);
  SceneCommands commands(view);
  commands.add_tools();
  commands.add_camera();
  commands.add_aiming();
  commands.add_looks();
}

}  // namespace vitrine::editor
