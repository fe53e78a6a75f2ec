#include "project/build/files.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <span>
#include <sstream>

#include "base/file_io.hpp"
#include "project/document/project.hpp"

namespace vitrine::project {

fs::path full_path(const std::string& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(native_path(path.empty() ? "." : path), error);
  fs::path full = fs::weakly_canonical(absolute, error);
  if (error) full = absolute.lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

Result<fs::path> project_folder(const std::string& folder) {
  fs::path full = full_path(folder);
  if (full.filename() == document::project_file_name) full = full.parent_path();
  if (is_file(full / document::project_file_name)) return full;
  return Error{utf8_path(full) + " is not a project: it has no project.vitrine; 'vitrine new " +
               "FOLDER' makes one"};
}

bool is_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

bool is_taken(const fs::path& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(path, error));
}

bool is_hidden(const fs::path& path) { return utf8_path(path.filename()).starts_with('.'); }

Result<std::string> read_bytes(const fs::path& path) {
  const auto buffer = detail::read_whole_file(utf8_path(path));
  if (!buffer) return buffer.error();
  return std::string(reinterpret_cast<const char*>(buffer->bytes.data()), buffer->bytes.size());
}

bool have_same_bytes(const fs::path& one, const fs::path& other) {
  std::error_code error;
  if (fs::file_size(one, error) != fs::file_size(other, error) || !is_file(one)) return false;
  const Result<std::string> first = read_bytes(one);
  const Result<std::string> second = read_bytes(other);
  return first && second && *first == *second;
}

Status make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) return Error{utf8_path(path) + ": cannot make the folder: " + error.message()};
  return {};
}

Status write_bytes(const fs::path& path, std::string_view bytes) {
  if (Status made = make_folder(path.parent_path()); !made) return made;
  return detail::write_file_atomically(utf8_path(path), std::as_bytes(std::span(bytes)));
}

Status copy_one_file(const fs::path& from, const fs::path& to) {
  if (Status made = make_folder(to.parent_path()); !made) return made;
  std::error_code error;
  fs::copy_file(from, to, fs::copy_options::overwrite_existing, error);
  if (!error) fs::permissions(to, fs::perms::owner_write, fs::perm_options::add, error);
  if (!error) return {};
  return Error{"cannot copy " + utf8_path(from) + " to " + utf8_path(to) + ": " + error.message()};
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error))
    entries.push_back(at->path());
  return entries;
}

Result<std::vector<fs::path>> files_below(const fs::path& folder,
                                          const std::function<bool(const fs::path&)>& skip) {
  constexpr int deepest = 32;
  std::vector<fs::path> files;
  std::error_code error;
  fs::recursive_directory_iterator at(folder, fs::directory_options::follow_directory_symlink,
                                      error);
  for (; !error && at != fs::recursive_directory_iterator(); at.increment(error)) {
    fs::path relative = at->path().lexically_relative(folder);
    if (skip && skip(relative)) {
      at.disable_recursion_pending();
    } else if (at.depth() > deepest) {
      return Error{utf8_path(at->path()) + ": a link seems to lead to a folder above itself"};
    } else if (is_file(at->path())) {
      files.push_back(std::move(relative));
    }
  }
  if (error) return Error{utf8_path(folder) + ": cannot list the folder: " + error.message()};
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<std::string> split(const std::string& list, char separator) {
  std::vector<std::string> items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, separator);) {
    if (item.ends_with('\r')) item.pop_back();
    if (!item.empty()) items.push_back(item);
  }
  return items;
}

void replace_every(std::string& text, std::string_view from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
}

Temporary::~Temporary() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

#ifdef _WIN32

std::optional<FileLock> FileLock::take(const fs::path& path) {
  HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, 0, nullptr);
  if (file == INVALID_HANDLE_VALUE) return std::nullopt;
  return FileLock(reinterpret_cast<std::intptr_t>(file));
}

FileLock::~FileLock() {
  if (handle_ != -1) CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

#else

std::optional<FileLock> FileLock::take(const fs::path& path) {
  FileLock lock(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock.handle_ == -1) return std::nullopt;
  // On a file system that has no locks, everyone gets it.
  if (::flock(static_cast<int>(lock.handle_), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return std::nullopt;
  }
  return lock;
}

FileLock::~FileLock() {
  if (handle_ != -1) ::close(static_cast<int>(handle_));
}

#endif

}  // namespace vitrine::project
