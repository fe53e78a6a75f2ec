#include "editor/ui/window.hpp"

#include <QCloseEvent>
#include <QDir>

#include "editor/ui/commands/object_commands.hpp"
#include "editor/ui/commands/source_commands.hpp"
#include "editor/ui/panels/panels.hpp"
#include "editor/ui/scene_files.hpp"
#include "project/document/project.hpp"

namespace vitrine::editor {

Result<std::unique_ptr<Window>> Window::open(QSettings& settings, const project::Kit& kit,
                                             const QString& folder) {
  const std::string path = QDir(folder).absolutePath().toStdString();
  const Result<document::Project> project = document::read_project(path);
  if (!project) return project.error();
  std::unique_ptr<Window> window(new Window(settings));
  window->project_name_ = app::printable_text(project->name);
  // A port of its own, so that only its own hosts dial it, and a console can run beside it.
  app::Subjects& subjects = window->workspace().subjects;
  if (const Status listening = subjects.listen("127.0.0.1:0"); !listening) return listening.error();
  const wire::Address address = subjects.hub().address().value_or(wire::Address{});
  auto state =
      State::open(window->workspace(),
                  {.folder = path, .host_program = kit.host, .console = to_string(address)});
  if (!state) return state.error();
  window->state_ = std::move(*state);
  window->furnish(kit);
  return window;
}

Window::~Window() { remove_panels(); }

void Window::furnish(const project::Kit& kit) {
  State& state = *state_;
  app::Commands& commands = workspace().commands;
  const auto reword = [&](const char* id, const char* text) {
    commands.change(id, [&](app::Command& command) {
      command.text = text;
      command.keys = {};
    });
  };
  reword("file.open", "Open a snapshot or a recording…");
  reword("file.recent", "Recent snapshots and recordings…");
  add_scene_commands(state);
  add_source_commands(state, kit);
  commands.add(
      {"project.close", "Open another project…", app::Icon::back, {"Ctrl+Shift+O"}, [this] {
         leaving_ = true;
         close();
       }});
  add_object_commands(state);
  play_ = std::make_unique<Play>(state);
  builds_ = std::make_unique<Builds>(state, kit);
  play_->wait_for(*builds_);
  assemble(dock_plan(state, *builds_), {{"&File", {"project.", "file.quit"}},
                                        {"&Edit"},
                                        {"&Object"},
                                        {"&Scene"},
                                        {"&Game", {"play.", "game."}},
                                        {"Ti&me"},
                                        {"&Console", {"entity.", "table.", "file."}},
                                        {"&View"}});
  // The console's Entities panel is made last, and has taken these keys.
  state.workspace.commands.change("object.find",
                                  [](app::Command& find) { find.keys = {"Ctrl+E"}; });
  state.workspace.commands.change("object.group",
                                  [](app::Command& group) { group.keys = {"Ctrl+Shift+G"}; });
  follow_state();
  app::call_later(this, [&state] {
    offer_recovery(state);
    explain_unread_scene(state);
  });
}

void Window::follow_state() {
  State& state = *state_;
  const auto show = [this] {
    QAction* play = workspace().commands["play.toggle"];
    if (const QString text = play_->active() ? " Stop" : " Play"; play->iconText() != text) {
      play->setIconText(text);
      play->setIcon(play_->active() ? app::themed_icon(app::Icon::stop, app::Tone::danger)
                                    : app::themed_icon(app::Icon::resume, app::Tone::good));
    }
    show_state();
  };
  for (app::Notifier<>* notifier : {&state.scene_changed, &state.selection.changed, &play_->changed,
                                    &builds_->finished, &workspace().subjects.switched}) {
    notifier->listen(&state, show);
  }
  state.host_changed.listen(&state, [this, &state](editing::HostRole role) {
    const editing::HostStatus status = state.session().status(role);
    if (role == editing::HostRole::edit && status.state == editing::HostStatus::State::failed) {
      workspace().activity.fail(
          {"The scene cannot be shown, but your edits are safe: " + status.problem});
    }
    show_state();
  });
  show();
}

void Window::add_tools() {
  add_tool_group({"project.open_scene", "project.save"});
  add_tool_group({"edit.undo", "edit.redo"});
  add_tool("object.create", " Create");
  add_tool_group({});
  add_tool("play.build", " Build");
  add_tool("play.package", " Package");
  add_tool_group({});
  add_tool("play.toggle", "");
  add_tool("game.pause", " Pause");
  add_tool("game.step_frame");
}

QString Window::title() const {
  const editing::Scene& scene = state_->scene();
  return (scene.dirty() ? "● " : "") + app::to_qt(scene.path()) + " – " + project_name_ +
         " – Vitrine";
}

QString Window::run_state() const {
  if (state_->workspace.subjects.current()) {
    return app::Window::run_state() + (state_->playing() ? "  ·  Stop puts the scene back" : "");
  }
  if (play_->active()) return "Starting the game";
  return app::to_qt(state_->scene().path()) + (state_->scene().dirty() ? "  ·  not saved" : "");
}

hub::HistoryState Window::history() const {
  if (state_->workspace.subjects.current()) return app::Window::history();
  return {state_->scene().undo_label(), state_->scene().redo_label()};
}

void Window::closeEvent(QCloseEvent* event) {
  const bool leaving = std::exchange(leaving_, false);
  finish_typing(*state_);
  if (!std::exchange(may_close_, false) && state_->scene().dirty()) {
    event->ignore();
    return leave_scene(*state_, [this, leaving] {
      may_close_ = true;
      leaving_ = leaving;
      close();
    });
  }
  app::Window::closeEvent(event);
  if (!event->isAccepted()) return;
  state_->session().stop();
  if (leaving && on_leave) on_leave();
}

void Window::dropEvent(QDropEvent* event) {
  const QStringList files = local_files(*event);
  if (files.isEmpty()) return;
  if (files[0].endsWith(".vsnap", Qt::CaseInsensitive) ||
      files[0].endsWith(".vrec", Qt::CaseInsensitive))
    return app::Window::dropEvent(event);
  import_files(*state_, files);
}

}  // namespace vitrine::editor
