// Every change to a Scene replaces whole objects, and a step keeps the versions that it replaced.
// So no operation needs an inverse of its own, and undo is exact whatever became of the types.
#include <algorithm>

#include "editor/model/scene.hpp"
#include "project/build/files.hpp"
#include "project/document/text_file.hpp"

namespace vitrine::editing {
namespace {

constexpr std::size_t most_history_bytes = std::size_t{512} << 20;

}  // namespace

std::uint64_t Scene::state() const { return undo_.empty() ? oldest_state_ : undo_.back().state; }
std::string Scene::undo_label() const { return undo_.empty() ? "" : undo_.back().label; }
std::string Scene::redo_label() const { return redo_.empty() ? "" : redo_.back().label; }

void Scene::exchange(const ObjectId& id, std::optional<document::Object>& other) {
  changes_.objects.insert(id);
  ++revision_;
  if (id.empty()) {
    if (other) std::swap(document_.resources, *other);
    return;
  }
  std::optional<document::Object> present;
  if (const auto found = document_.objects.find(id); found != document_.objects.end()) {
    list(found->second, false);
    present = std::move(found->second);
    document_.objects.erase(found);
  }
  if (other) list(document_.objects.emplace(id, std::move(*other)).first->second, true);
  other = std::move(present);
}

void Scene::record(const ObjectId& id, std::optional<document::Object> object) {
  const document::Object* present = document_.find(id);
  if (!open_step_ || (object ? present != nullptr && *present == *object : present == nullptr))
    return;
  exchange(id, object);
  open_step_->objects.try_emplace(id, std::move(object));
}

void Scene::put(document::Object object) {
  const ObjectId id = object.id;
  if (document::is_part(id) && object == document::Object{.id = id}) return erase(id);
  object.lines = {};
  record(id, std::move(object));
}

void Scene::erase(const ObjectId& id) { record(ObjectId(id), std::nullopt); }

Status Scene::check_unchanged(const FileChange& file) const {
  const auto native = project::native_path(document::join_path(prefabs_.folder(), file.path));
  const Result<std::string> text = project::read_bytes(native);
  if (file.now ? !text || *text != *file.now : project::is_taken(native))
    return Error{file.path + " has changed on disk since, so it was left as it is"};
  return {};
}

Status Scene::exchange(FileChange& file) {
  if (Status unchanged = check_unchanged(file); !unchanged) return unchanged;
  const std::string path = document::join_path(prefabs_.folder(), file.path);
  const auto native = project::native_path(path);
  if (file.other) {
    if (Status written = document::write_text_file(path, *file.other); !written) return written;
  } else if (std::error_code error; !std::filesystem::remove(native, error)) {
    return Error{path + ": " + error.message()};
  }
  std::swap(file.now, file.other);
  if (const auto saved = saved_prefabs_.find(file.path); saved != saved_prefabs_.end()) {
    saved->second.now = file.now;
    if (saved->second.now == saved->second.other) saved_prefabs_.erase(saved);
  }
  reload_prefabs();
  return {};
}

Status Scene::write_prefab(const std::string& path, const document::Document& prefab) {
  if (!open_step_) return Error{"a prefab can be written only within an edit"};
  FileChange file{.path = path, .other = to_text(prefab)};
  if (const auto read = document::read_back(*file.other, path); !read) return read.error();
  if (Result<std::string> text =
          project::read_bytes(project::native_path(document::join_path(prefabs_.folder(), path)))) {
    file.now = std::move(*text);
  }
  if (Status written = exchange(file); !written) return written;
  open_step_->files.push_back(std::move(file));
  return {};
}

Status Scene::exchange_files(Step& step, Status& left_out) {
  std::vector<FileChange> done;
  for (; !step.files.empty(); step.files.pop_back()) {
    FileChange& file = step.files.back();
    if (Status unchanged = check_unchanged(file); !unchanged) {
      left_out = std::move(unchanged);
    } else if (Status written = exchange(file); written) {
      done.push_back(std::move(file));
    } else {
      for (; !done.empty(); done.pop_back()) {
        if (exchange(done.back())) step.files.push_back(std::move(done.back()));
      }
      return written;
    }
  }
  step.files = std::move(done);
  return {};
}

void Scene::exchange_objects(Step& step) {
  for (auto& [id, other] : step.objects) exchange(id, other);
}

Status Scene::edit(std::string label, Gesture gesture, const std::function<Status()>& work) {
  if (open_step_) return work();
  open_step_ = Step{.label = std::move(label), .gesture = gesture};
  Status outcome = work();
  if (outcome) outcome = check_edit();
  unchecked_.clear();
  Step step = std::exchange(open_step_, std::nullopt).value_or(Step{});
  if (outcome) {
    commit(std::move(step));
  } else {
    Status left_out;
    static_cast<void>(exchange_files(step, left_out));
    exchange_objects(step);
  }
  return outcome;
}

void Scene::commit(Step step) {
  if (step.objects.empty() && step.files.empty()) return;
  for (const Step& dropped : redo_) history_bytes_ -= dropped.bytes;
  redo_.clear();
  if (step.gesture == 0 || undo_.empty() || undo_.back().gesture != step.gesture)
    undo_.push_back({.label = std::move(step.label), .gesture = step.gesture});
  Step& last = undo_.back();
  last.state = ++revision_;
  history_bytes_ -= last.bytes;
  for (auto& [id, other] : step.objects) {
    const std::size_t bytes = sizeof other + (other ? other->body.size() : 0);
    if (last.objects.try_emplace(id, std::move(other)).second) last.bytes += bytes;
  }
  for (FileChange& file : step.files) last.files.push_back(std::move(file));
  history_bytes_ += last.bytes;
  protect_saved_objects(last);
  for (; history_bytes_ > most_history_bytes && undo_.size() > 1; undo_.pop_front()) {
    history_bytes_ -= undo_.front().bytes;
    oldest_state_ = undo_.front().state;
  }
}

void Scene::mark_saved() {
  saved_state_ = state();
  saved_prefabs_.clear();
}

void Scene::protect_saved_prefabs(Step& undone) {
  if (undone.state > saved_state_) return;
  // A prefab that the step made stays, since the saved scene's objects are nowhere else.
  std::erase_if(undone.files, [](const FileChange& file) { return !file.other; });
  for (auto file = undone.files.rbegin(); file != undone.files.rend(); ++file)
    saved_prefabs_.try_emplace(file->path, FileChange{file->path, file->now, file->now});
}

bool Scene::was_saved(const ObjectId& id) const {
  for (const Step& step : undo_) {
    const auto before = step.objects.find(id);
    if (step.state > saved_state_ && before != step.objects.end())
      return before->second.has_value();
  }
  return document_.objects.contains(id);
}

void Scene::protect_saved_objects(const Step& done) {
  if (done.files.empty() || done.state <= saved_state_) return;
  const auto has_left_saved_scene = [&](const auto& entry) {
    const ObjectId& id = entry.first;
    return !document::is_part(id) && document_.find(id) == nullptr && was_saved(id);
  };
  if (std::none_of(done.objects.begin(), done.objects.end(), has_left_saved_scene)) return;
  for (const FileChange& file : done.files) {
    if (file.other) saved_prefabs_.try_emplace(file.path, file);
  }
}

std::vector<std::string> Scene::prefabs_to_restore() const {
  std::vector<std::string> paths;
  for (const auto& [path, file] : saved_prefabs_) {
    if (file.now != file.other) paths.push_back(path);
  }
  return paths;
}

Status Scene::restore_saved_prefabs() {
  Status outcome;
  for (auto& [path, file] : std::exchange(saved_prefabs_, {})) {
    if (file.now == file.other) continue;
    if (const Status restored = exchange(file); !restored) {
      outcome = restored;
    } else if (open_step_) {
      open_step_->files.push_back(std::move(file));
    }
  }
  return outcome;
}

// A step whose prefab cannot be written stays where it is, to be tried again.
Status Scene::undo() {
  if (undo_.empty() || open_step_) return {};
  protect_saved_prefabs(undo_.back());
  Status left_out;
  if (Status written = exchange_files(undo_.back(), left_out); !written) return written;
  redo_.push_back(std::move(undo_.back()));
  undo_.pop_back();
  redo_.back().gesture = 0;
  if (!undo_.empty()) undo_.back().gesture = 0;
  exchange_objects(redo_.back());
  return left_out;
}

Status Scene::redo() {
  if (redo_.empty() || open_step_) return {};
  Status left_out;
  if (Status written = exchange_files(redo_.back(), left_out); !written) return written;
  undo_.push_back(std::move(redo_.back()));
  redo_.pop_back();
  exchange_objects(undo_.back());
  protect_saved_objects(undo_.back());
  return left_out;
}

void Scene::cancel(Gesture gesture) {
  if (gesture == 0 || undo_.empty() || undo_.back().gesture != gesture || open_step_) return;
  const std::size_t steps = undo_.size();
  static_cast<void>(undo());
  if (undo_.size() == steps) return;
  history_bytes_ -= redo_.back().bytes;
  redo_.pop_back();
}

void Scene::replace(std::string label, document::Document document) {
  static_cast<void>(edit(std::move(label), 0, [&] {
    std::vector<ObjectId> gone;
    for (const auto& [id, object] : document_.objects) {
      if (!document.objects.contains(id)) gone.push_back(id);
    }
    for (const ObjectId& id : gone) erase(id);
    for (auto& [id, object] : document.objects) record(id, std::move(object));
    record({}, std::move(document.resources));
    return Status{};
  }));
  document_.opening_comment = std::move(document.opening_comment);
  document_.closing_comment = std::move(document.closing_comment);
}

}  // namespace vitrine::editing
