#include "editor/model/session.hpp"

#include <set>

#include "base/file_names.hpp"
#include "base/guards.hpp"
#include "base/watch/file_watcher.hpp"
#include "editor/model/hosts.hpp"
#include "editor/model/scene_file.hpp"
#include "project/document/project.hpp"

namespace vitrine::editing {
namespace {

using SessionClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds watch_interval{200};

Status check_scene_path(const std::string& path) {
  if (document::stays_in_project(path) &&
      (detail::has_ending(path, ".scene") || detail::has_ending(path, ".prefab")))
    return {};
  return Error{path + " is not a path within the project, such as scenes/main.scene"};
}

document::Document blank_document(const std::string& path) {
  document::Document document{.file = path};
  if (detail::has_ending(path, ".prefab")) {
    document.kind = document::FileKind::prefab;
    document.put({.id = "root",
                  .name = project::utf8_path(project::native_path(path).stem()),
                  .order = 1,
                  .body = "  Transform\n"});
  }
  return document;
}

}  // namespace

class Session::State : detail::Immovable {
 public:
  explicit State(SessionOptions given) : options(std::move(given)) {}
  ~State() { keep_unsaved_edits(); }

  void notify(SessionEvent event) {
    if (options.on_event) notices.emplace_back([this, event] { options.on_event(event); });
  }
  void log(LogLine line) {
    if (options.on_log)
      notices.emplace_back([this, said = std::move(line)] { options.on_log(said); });
  }
  void complain(const std::string& message) {
    log(with_place({LogLevel::error, LineSource::editor, message}));
  }

  void give_notices() {
    for (const HostRole role : {HostRole::edit, HostRole::play}) {
      const HostStatus now = hosts.status(role);
      if (std::exchange(told_status_[static_cast<std::size_t>(role)], now) == now) continue;
      notify(role == HostRole::edit ? SessionEvent::edit_host_changed
                                    : SessionEvent::play_host_changed);
    }
    while (!notices.empty()) {
      const std::function<void()> notice = std::move(notices.front());
      notices.pop_front();
      notice();
    }
  }

  // The edit host must be shown it too.
  void adopt(std::unique_ptr<SceneFile> opened, document::Document document) {
    keep_unsaved_edits();
    file = std::move(opened);
    const std::shared_ptr<const Catalog> catalog = scene ? scene->catalog() : nullptr;
    scene = std::make_unique<Scene>(std::move(document), options.folder);
    if (catalog) scene->set_catalog(catalog);
    scene->set_checker(std::bind_front(&Hosts::check, &hosts));
    told_revision_ = autosaved_revision_ = scene->revision();
    discarded_revision.reset();
    scene_problem.clear();
    watch_files();
    notify(SessionEvent::scene_opened);
  }

  void watch_files() {
    watcher_ = {};
    watched_prefabs_.clear();
    watcher_.watch_file(file->full_path());
    watcher_.watch_folder(document::join_path(options.folder, "prefabs"), {".prefab"});
  }

  void show_text(const std::string& path, std::string text) {
    hosts.send(HostRole::edit, pack(ShowScene{++sent_, path, std::move(text)}));
  }

  // `text` is the document's, if it is at hand; its lines are then those that messages name.
  void show_scene(std::string_view text = {}) {
    if (!scene || hosts.status(HostRole::edit).process == 0) return;
    static_cast<void>(scene->take_changes());
    show_text(scene->path(), text.empty() ? to_text(scene->document()) : std::string(text));
  }

  void send_changes() {
    if (std::exchange(told_revision_, scene->revision()) == scene->revision()) return;
    notify(SessionEvent::scene_changed);
    hosts.retry_edit_host();
    const Scene::Changes changes = scene->take_changes();
    if (changes.prefabs) {
      hosts.send(HostRole::play, pack(ReloadPrefabs{}));
      // In one go, since the old objects may not suit the new prefabs, nor the new ones the old.
      if (!changes.objects.empty()) return show_scene();
      hosts.send(HostRole::edit, pack(ReloadPrefabs{++sent_}));
    }
    if (changes.objects.empty()) return;
    ChangeScene message{++sent_};
    for (const ObjectId& id : changes.objects) {
      if (const document::Object* object = scene->document().find(id)) {
        message.objects.push_back(*object);
      } else {
        message.removed.push_back(id);
      }
    }
    hosts.send(HostRole::edit, pack(message));
  }

  [[nodiscard]] bool in_step() const {
    return mirrored_ == sent_ && told_revision_ == scene->revision() &&
           hosts.status(HostRole::edit).state == HostStatus::State::running;
  }

  void follow_files() {
    if (SessionClock::now() - looked_at_ < watch_interval) return;
    looked_at_ = SessionClock::now();
    bool prefabs = false;
    for (const std::string& path : watcher_.changes()) {
      if (path != file->full_path()) {
        prefabs = true;
      } else if (!file->changed_on_disk()) {
        if (!project::is_taken(project::native_path(path))) mark_lost();
      } else if (scene->dirty()) {
        notify(SessionEvent::changed_on_disk);
      } else if (const Status reloaded = reload(); !reloaded) {
        complain(reloaded.error().message);
      }
    }
    if (!prefabs) return;
    const bool discarded = discarded_revision == scene->revision();
    scene->reload_prefabs();
    if (discarded) discarded_revision = scene->revision();
  }

  void restore_saved_prefabs() {
    if (const Status restored = scene->restore_saved_prefabs(); !restored)
      complain(restored.error().message);
  }

  // The file stays unseen, so a save asks first, and it is read again when it changes.
  void stand_in_for(const std::string& path, const Error& why) {
    adopt(std::make_unique<SceneFile>(options.folder, path), blank_document(path));
    scene_problem = why.message;
    complain(why.message);
    show_scene();
  }

  [[nodiscard]] bool shows_stand_in() const { return !scene_problem.empty() && !scene->dirty(); }

  Status reload() {
    Result<SceneFile::Contents> read = file->read();
    if (!read) {
      if (!scene_problem.empty()) scene_problem = read.error().message;
      return read.error();
    }
    // Undo must not lead back to the empty stand-in, which Save would then write unasked.
    if (read->document.kind != scene->document().kind || shows_stand_in()) {
      restore_saved_prefabs();
      return open_anew(std::move(*read));
    }
    static_cast<void>(scene->edit("Reload", 0, [&] {
      restore_saved_prefabs();
      scene->replace({}, std::move(read->document));
      return Status{};
    }));
    scene->mark_saved();
    scene_problem.clear();
    show_scene(read->text.text);
    notify(SessionEvent::scene_changed);
    return {};
  }

  void autosave() {
    if (!scene->dirty()) return file->drop_autosave(), forget_autosave();
    if (const std::optional<Status> ended = file->poll_autosave()) note_autosave(*ended);
    if (autosaved_revision_ == scene->revision() || discarded_revision == scene->revision()) return;
    if (SessionClock::now() - autosaved_at_ < options.autosave_interval) return;
    autosaved_at_ = SessionClock::now();
    if (const Status before = file->finish_autosave(); !before) note_autosave(before);
    autosaved_revision_ = scene->revision();
    if (const Status begun = file->autosave(scene->document()); !begun) note_autosave(begun);
  }

  SessionOptions options;
  Notices notices;
  Handlers<HostRole> handlers;
  std::unique_ptr<SceneFile> file;
  std::unique_ptr<Scene> scene;
  std::string scene_problem;
  EntityMap entities;
  std::optional<std::uint64_t> discarded_revision;
  Hosts hosts{options,
              notices,
              {.edit_host_is_new = std::bind_front(&State::meet_edit_host, this),
               .deliver = std::bind_front(&State::deliver, this),
               .log = std::bind_front(&State::log, this)}};

 private:
  void meet_edit_host() {
    entities = {};
    show_scene();
  }

  void forget_autosave() { autosaved_revision_ = ~std::uint64_t{0}; }

  // One that failed is tried again, with no further edit.
  void note_autosave(const Status& saved) {
    if (!saved) forget_autosave();
    if (!saved && !autosave_fails_)
      complain("unsaved edits cannot be kept safe: " + saved.error().message);
    autosave_fails_ = !saved;
  }

  void mark_lost() {
    scene->mark_unsaved();
    notify(SessionEvent::scene_changed);
  }

  Status open_anew(SceneFile::Contents read) {
    discarded_revision = scene->revision();
    std::unique_ptr<SceneFile> same = std::move(file);
    adopt(std::move(same), std::move(read.document));
    show_scene(read.text.text);
    return {};
  }

  void keep_unsaved_edits() {
    if (!file) return;
    if (!scene->dirty() || discarded_revision == scene->revision()) return file->drop_autosave();
    static_cast<void>(file->autosave(scene->document()));
    static_cast<void>(file->finish_autosave());
  }

  void deliver(HostRole role, Message message) {
    if (Mirrored mirrored; unpack(message, type_of<Mirrored>(), &mirrored)) {
      if (mirrored.entities.size() > entities.size()) entities.reserve(mirrored.entities.size());
      for (ObjectEntity& pair : mirrored.entities) entities.set(std::move(pair.id), pair.entity);
      for (const std::string& path : mirrored.prefabs) {
        if (!path.starts_with("prefabs/") && watched_prefabs_.insert(path).second)
          watcher_.watch_file(document::join_path(options.folder, path));
      }
      mirrored_ = mirrored.revision;
      notify(SessionEvent::mirrored);
    } else if (TypeList list; unpack(message, type_of<TypeList>(), &list)) {
      scene->set_catalog(std::make_shared<Catalog>(list));
      notify(SessionEvent::types_changed);
    } else {
      notices.emplace_back(
          [this, role, packed = std::move(message)] { handlers.deliver(role, packed); });
    }
  }

  watch::FileWatcher watcher_;
  std::set<std::string> watched_prefabs_;
  SessionClock::time_point looked_at_;
  SessionClock::time_point autosaved_at_;
  std::array<HostStatus, 2> told_status_;
  std::uint64_t told_revision_ = 0;
  std::uint64_t autosaved_revision_ = 0;
  bool autosave_fails_ = false;
  std::uint64_t sent_ = 0;
  std::uint64_t mirrored_ = 0;
};

Session::Session(std::unique_ptr<State> state) : state_(std::move(state)) {}
Session::~Session() = default;

Result<std::unique_ptr<Session>> Session::open(SessionOptions options, std::string scene) {
  options.folder = project::utf8_path(project::full_path(options.folder));
  const Result<document::Project> project = document::read_project(options.folder);
  if (!project) return project.error();
  std::unique_ptr<Session> session(new Session(std::make_unique<State>(std::move(options))));
  State& state = *session->state_;
  // The host starts while the scene is being read.
  if (const Status set = state.hosts.set_library(state.options.library); !set) return set.error();
  const auto open_or_start = [&](const std::string& path) {
    const bool exists =
        project::is_taken(project::native_path(document::join_path(state.options.folder, path)));
    return exists ? session->open_scene(path) : session->new_scene(path);
  };
  if (scene.empty()) {
    const std::string unsaved = scene_to_recover(state.options.folder);
    if (!unsaved.empty() && open_or_start(unsaved)) return session;
  }
  const bool asked_for = !scene.empty();
  if (!asked_for) scene = project->start_scene.empty() ? "scenes/main.scene" : project->start_scene;
  const Status opened = asked_for ? session->open_scene(scene) : open_or_start(scene);
  if (!opened && (asked_for || !check_scene_path(scene))) return opened.error();
  if (!opened) state.stand_in_for(scene, opened.error());
  return session;
}

void Session::poll() {
  state_->follow_files();
  state_->send_changes();
  state_->hosts.poll();
  state_->autosave();
  state_->give_notices();
}

Scene& Session::scene() { return *state_->scene; }
const std::string& Session::scene_problem() const { return state_->scene_problem; }
const EntityMap& Session::entities() const { return state_->entities; }
bool Session::in_step() const { return state_->in_step(); }
HostStatus Session::status(HostRole role) const { return state_->hosts.status(role); }
Handlers<HostRole>& Session::handlers() { return state_->handlers; }

Status Session::open_scene(const std::string& path) {
  if (Status valid = check_scene_path(path); !valid) return valid;
  auto file = std::make_unique<SceneFile>(state_->options.folder, path);
  // The host parses it at the same time. It keeps its scene if the text is wrong, as this does.
  Result<SceneFile::Contents> read =
      file->read([&](std::string_view text) { state_->show_text(path, std::string(text)); });
  if (!read) return read.error();
  state_->adopt(std::move(file), std::move(read->document));
  return {};
}

Status Session::new_scene(const std::string& path) {
  if (Status valid = check_scene_path(path); !valid) return valid;
  auto file = std::make_unique<SceneFile>(state_->options.folder, path);
  if (file->changed_on_disk())
    return Error{path + " exists already; open it, or choose another name"};
  state_->adopt(std::move(file), blank_document(path));
  state_->show_scene();
  return {};
}

Result<SaveOutcome> Session::save(const SaveOptions& options) {
  State& state = *state_;
  std::unique_ptr<SceneFile> other;
  if (!options.path.empty() && options.path != scene().path()) {
    if (const Status valid = check_scene_path(options.path); !valid) return valid.error();
    if (detail::has_ending(options.path, ".prefab") != scene().is_prefab())
      return Error{options.path + ": the name must end in " +
                   (scene().is_prefab() ? ".prefab" : ".scene")};
    other = std::make_unique<SceneFile>(state.options.folder, options.path);
  }
  SceneFile& target = other ? *other : *state.file;
  if (!options.overwrite && target.changed_on_disk()) return SaveOutcome::changed_on_disk;
  if (const Status written = target.write(scene().document()); !written) return written.error();
  scene().mark_saved();
  state.scene_problem.clear();
  if (other) {
    state.file->drop_autosave();
    state.file = std::move(other);
    scene().set_path(options.path);
    state.watch_files();
    state.show_scene();
  }
  state.notify(SessionEvent::scene_changed);
  return SaveOutcome::saved;
}

Status Session::reload() { return state_->reload(); }

void Session::discard_edits() {
  state_->restore_saved_prefabs();
  state_->discarded_revision = scene().revision();
  state_->file->drop_autosave();
}

bool Session::can_recover() const { return state_->file->can_recover(); }
void Session::discard_recovery() { state_->file->drop_recovery(); }

Status Session::recover() {
  SceneFile& file = *state_->file;
  Result<document::Document> document = file.read_recovery();
  if (!document) return document.error();
  scene().replace("Recover", std::move(*document));
  // The old copy goes only when this editor has one of its own.
  if (file.autosave(scene().document()) && file.finish_autosave()) file.drop_recovery();
  return {};
}

Status Session::set_library(const std::string& library) {
  return state_->hosts.set_library(library);
}
void Session::restart_edit_host() { state_->hosts.restart_edit_host(); }

Status Session::play() {
  if (state_->shows_stand_in()) return Error{state_->scene_problem};
  return state_->hosts.play({scene().path(), to_text(scene().document()), !scene().is_prefab()});
}

void Session::stop() { state_->hosts.stop(); }

void Session::evaluate(std::string lua, Reply done) {
  const HostRole role = status(HostRole::play).process != 0 ? HostRole::play : HostRole::edit;
  state_->send_changes();  // This may start the host that is asked.
  send(role, Evaluate{state_->hosts.await_answer(role, std::move(done)), std::move(lua)});
}

void Session::describe_world(HostRole role, Reply done) {
  state_->send_changes();
  send(role, DescribeWorld{state_->hosts.await_answer(role, std::move(done))});
}

void Session::send_packed(HostRole role, Message message) {
  state_->send_changes();
  state_->hosts.send(role, std::move(message));
}

}  // namespace vitrine::editing
