// A copy is the scene's text after one comment, which has the hash and path of its file.
#include "editor/model/scene_file.hpp"

#include <charconv>
#include <fstream>
#include <map>
#include <random>

#include "base/bytes.hpp"
#include "base/checksum.hpp"

namespace vitrine::editing {
namespace {

namespace fs = project::fs;

constexpr std::string_view copy_heading = "# Unsaved edits to the file with the hash ";
constexpr std::string_view before_path = ", at ";

std::uint64_t hash_of(std::string_view text) {
  return detail::hash_bytes(detail::text_bytes(text)) | 1;
}

fs::path recovery_folder(const std::string& folder) {
  return project::native_path(folder) / ".vitrine" / "recovery";
}

fs::path lock_of(fs::path copy) { return copy += ".lock"; }

// The newest first.
auto copies_in(const std::string& folder) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> copies;
  std::error_code ignored;
  for (const fs::path& file : project::entries_of(recovery_folder(folder))) {
    if (file.extension() == ".unsaved") copies.emplace(fs::last_write_time(file, ignored), file);
  }
  return copies;
}

}  // namespace

std::string scene_to_recover(const std::string& folder) {
  for (const auto& [time, copy] : copies_in(folder)) {
    if (!project::FileLock::take(lock_of(copy))) continue;
    std::string heading;
    std::ifstream file(copy, std::ios::binary);
    std::getline(file, heading);
    if (const std::size_t at = heading.find(before_path); at != std::string::npos)
      return heading.substr(at + before_path.size());
  }
  return {};
}

SceneFile::SceneFile(std::string folder, std::string path)
    : folder_(std::move(folder)), path_(std::move(path)) {
  for (const auto& [time, copy] : copies_in(folder_)) {
    if (found_ || !project::utf8_path(copy.filename()).starts_with(copy_prefix())) continue;
    if (auto lock = project::FileLock::take(lock_of(copy))) found_ = Copy{copy, std::move(*lock)};
  }
}

SceneFile::~SceneFile() { static_cast<void>(finish_autosave()); }

std::string SceneFile::copy_prefix() const {
  return path_.substr(path_.rfind('/') + 1) + "." + std::to_string(hash_of(path_) >> 32) + ".";
}

Result<SceneFile::Contents> SceneFile::read(const std::function<void(std::string_view)>& preview) {
  Result<document::TextFile> file = document::read_text_file(full_path());
  if (!file) return file.error();
  if (preview) preview(file->text);
  Result<document::Document> document = document::parse(file->text, path_);
  if (!document) return document.error();
  known_hash_ = hash_of(file->text);
  return Contents{std::move(*document), std::move(*file)};
}

bool SceneFile::changed_on_disk() const {
  if (!project::is_taken(project::native_path(full_path()))) return false;
  const Result<document::TextFile> file = document::read_text_file(full_path());
  return !file || hash_of(file->text) != known_hash_;
}

Status SceneFile::write(const document::Document& document) {
  const std::string text = to_text(document);
  if (const auto read = document::read_back(text, full_path()); !read) return read.error();
  if (Status written = document::write_text_file(full_path(), text); !written) return written;
  known_hash_ = hash_of(text);
  drop_autosave();
  return {};
}

Status SceneFile::finish_autosave() { return writing_.valid() ? writing_.get() : Status{}; }

std::optional<Status> SceneFile::poll_autosave() {
  if (!writing_.valid() || writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return std::nullopt;
  return writing_.get();
}

Status SceneFile::autosave(const document::Document& document) {
  static_cast<void>(finish_autosave());
  if (!own_) {
    const fs::path folder = recovery_folder(folder_);
    if (Status made = project::make_folder(folder); !made) return made;
    const fs::path path =
        folder /
        project::native_path(copy_prefix() + std::to_string(std::random_device{}()) + ".unsaved");
    std::optional<project::FileLock> lock = project::FileLock::take(lock_of(path));
    if (!lock) return Error{project::utf8_path(folder) + ": nothing can be written there"};
    own_ = Copy{path, std::move(*lock)};
  }
  std::string text = std::string(copy_heading) + std::to_string(known_hash_) +
                     std::string(before_path) + path_.substr(0, path_.find_first_of("\r\n")) +
                     "\n" + to_text(document);
  writing_ = std::async(std::launch::async, [path = own_->path, all = std::move(text)] {
    return project::write_bytes(path, all);
  });
  return {};
}

void SceneFile::drop(std::optional<Copy>& copy) {
  if (!copy) return;
  const fs::path path = copy->path;
  copy.reset();  // Its lock must be let go of first.
  std::error_code ignored;
  fs::remove(path, ignored);
  fs::remove(lock_of(path), ignored);
}

void SceneFile::drop_autosave() {
  static_cast<void>(finish_autosave());
  drop(own_);
}

Result<document::Document> SceneFile::read_recovery() {
  if (!found_) return Error{"there is nothing to recover"};
  const std::string path = project::utf8_path(found_->path);
  const Result<document::TextFile> file = document::read_text_file(path);
  if (!file) return file.error();
  const std::string_view text = file->text;
  if (!text.starts_with(copy_heading)) return Error{path + ": it is not a copy of unsaved edits"};
  Result<document::Document> document = document::parse(text.substr(text.find('\n') + 1), path);
  if (document)
    std::from_chars(text.data() + copy_heading.size(), text.data() + text.size(), known_hash_);
  return document;
}

}  // namespace vitrine::editing
