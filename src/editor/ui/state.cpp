#include "editor/ui/state.hpp"

namespace vitrine::editor {

void ObjectSelection::select(std::vector<ObjectId> ids) {
  if (ids == ids_) return;
  members_.clear();
  members_.reserve(2 * ids.size());
  std::erase_if(ids,
                [this](const ObjectId& id) { return id.empty() || !members_.insert(id).second; });
  ids_ = std::move(ids);
  changed.notify();
}

State::State(app::Workspace& shared, std::string project_folder)
    : workspace(shared), folder(std::move(project_folder)) {}

Result<std::unique_ptr<State>> State::open(app::Workspace& workspace,
                                           editing::SessionOptions options) {
  std::unique_ptr<State> state(new State(workspace, options.folder));
  State* const self = state.get();
  options.on_event = [self](editing::SessionEvent event) { self->handle(event); };
  options.on_log = [self](const editing::LogLine& line) { self->logged.notify(line); };
  options.on_wake = [self] { app::call_later(self, [self] { self->poll(); }); };
  auto session = editing::Session::open(std::move(options));
  if (!session) return session.error();
  state->session_ = std::move(*session);
  app::call_every(100, self, [self] { self->poll(); });
  return state;
}

bool State::playing() const {
  using enum editing::HostStatus::State;
  const auto state = session_->status(editing::HostRole::play).state;
  return state == starting || state == running;
}

QString State::obstacle() const {
  if (playing()) return "The game is playing. Stop it to edit the scene.";
  // Such as a game that crashed. The hierarchy and Undo are then not the scene's.
  return workspace.subjects.current() ? "The scene is not on show. Press Stop to edit it." : "";
}

bool State::done(const Status& outcome) {
  workspace.activity.check(outcome);
  poll();
  return static_cast<bool>(outcome);
}

bool State::done(const Result<ObjectId>& made) {
  return made ? done(Result(std::vector{*made})) : done(Status(made.error()));
}

bool State::done(const Result<std::vector<ObjectId>>& made) {
  if (!made) return done(Status(made.error()));
  poll();
  selection.select(*made);
  return true;
}

void State::poll() {
  if (!session_ || std::exchange(polling_, true)) return;
  session_->poll();
  polling_ = false;
}

void State::handle(editing::SessionEvent event) {
  using editing::SessionEvent;
  if (!session_) return;
  switch (event) {
    case SessionEvent::scene_opened:
      selection.select({});
      scene_opened.notify();
      return scene_changed.notify();
    case SessionEvent::scene_changed: {
      std::vector<ObjectId> left = selection.ids();
      std::erase_if(left, [this](const ObjectId& id) { return !scene().exists(id); });
      selection.select(std::move(left));
      return scene_changed.notify();
    }
    case SessionEvent::mirrored:
      return mirrored.notify();
    case SessionEvent::types_changed:
      return types_changed.notify();
    case SessionEvent::edit_host_changed:
      return host_changed.notify(editing::HostRole::edit);
    case SessionEvent::play_host_changed:
      return host_changed.notify(editing::HostRole::play);
    case SessionEvent::changed_on_disk:
      return changed_on_disk.notify();
  }
}

}  // namespace vitrine::editor
