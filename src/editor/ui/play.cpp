#include "editor/ui/play.hpp"

#include "editor/ui/builds.hpp"
#include "editor/ui/scene_files.hpp"

namespace vitrine::editor {

using HostState = editing::HostStatus::State;

Play::Play(State& state) : state_(state) {
  app::Workspace& workspace = state.workspace;
  workspace.subjects.wait_to_be_told();
  workspace.commands.add({"play.toggle", "Play or stop", app::Icon::resume, {"Ctrl+P"}, [this] {
                            active() ? stop() : start();
                          }});
  // Later, since it changes the list that the console is going through.
  workspace.subjects.state_changed.listen(
      this, [this] { app::call_later(this, [this] { follow_connections(); }); });
  workspace.subjects.view_changed.listen(this, [this] { select_same_object(); });
  state.host_changed.listen(this, [this](HostRole role) {
    if (role == HostRole::play) follow_hosts();
  });
}

void Play::wait_for(Builds& builds) {
  builds_ = &builds;
  builds.finished.listen(this, [this] {
    if (std::exchange(waiting_, false)) start();
  });
}

bool Play::active() const {
  return waiting_ || state_.playing() || state_.workspace.subjects.current();
}

void Play::start() {
  finish_typing(state_);
  app::Workspace& workspace = state_.workspace;
  waiting_ = builds_->compiling();
  if (waiting_) {
    workspace.activity.tell("The game starts when it is built");
  } else if (!builds_->problem().isEmpty()) {
    workspace.activity.warn("The game's C++ does not build. Output has the errors.");
  } else if (state_.done(state_.session().play())) {
    to_select_ = state_.selection.current();
    workspace.commands["view.scene"]->trigger();
  }
  changed.notify();
}

void Play::stop() {
  waiting_ = false;
  state_.workspace.subjects.keep_fresh(false);
  state_.workspace.subjects.choose(nullptr);
  state_.session().stop();
  state_.done(Status());
  follow_connections();
  changed.notify();
}

void Play::follow_hosts() {
  const editing::HostStatus status = state_.session().status(HostRole::play);
  app::Subjects& subjects = state_.workspace.subjects;
  if (status.state == HostState::failed) {
    // Its recording stays on show, since that is where the cause is.
    state_.workspace.activity.fail({"The game has stopped: " + status.problem});
    state_.workspace.commands["view.output"]->trigger();
  } else if (status.state == HostState::stopped) {
    subjects.choose(nullptr);
  }
  follow_connections();
  changed.notify();
}

void Play::follow_connections() {
  app::Workspace& workspace = state_.workspace;
  const std::uint64_t process =
      state_.playing() ? state_.session().status(HostRole::play).process : 0;
  std::vector<app::Subject*> gone;
  for (const auto& subject : workspace.subjects.all()) {
    if (!subject->game) continue;
    if (process != 0 && process != followed_ && subject->game->info().pid == process) {
      followed_ = process;
      recorder_wanted_ = true;
      workspace.subjects.choose(subject.get());
      workspace.subjects.keep_fresh(true);
    } else if (!subject->game->online() && subject.get() != workspace.subjects.current()) {
      gone.push_back(subject.get());
    }
  }
  for (app::Subject* subject : gone) workspace.subjects.close(*subject);
  if (QAction* record = workspace.commands["time.record"];
      recorder_wanted_ && record->isEnabled()) {
    recorder_wanted_ = false;
    if (!record->isChecked()) record->trigger();
  }
}

void Play::select_same_object() {
  const app::ViewPtr view = state_.workspace.subjects.view();
  if (!view || to_select_.empty()) return;
  const Result<analysis::Field> field = view->find_field("SceneObject.id");
  for (analysis::Row row = 0; field && row < view->row_count(); ++row) {
    const analysis::Value id = view->value(row, *field);
    if (!id || id.text() != to_select_) continue;
    state_.workspace.selection.select(view->entity(row));
    break;
  }
  if (view->row_count() > 0) to_select_.clear();
}

}  // namespace vitrine::editor
