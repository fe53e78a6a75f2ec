#include "project/build/package_folder.hpp"

#include <cstdio>
#include <set>

#include "game/wire/process.hpp"
#include "project/build/archive_file.hpp"

namespace vitrine::project {
namespace {

constexpr std::string_view listed_file = "file ";
constexpr std::string_view mark_heading = "vitrine package 1\n";

fs::path mark_path() { return fs::path(wire::package_data) / wire::package_mark; }

// With the folders that they are in.
std::set<fs::path> packaged_paths(const fs::path& folder) {
  std::set<fs::path> paths{mark_path(), mark_path().parent_path()};
  const Result<std::string> mark = read_bytes(folder / mark_path());
  for (const std::string& line : split(mark ? *mark : "", '\n')) {
    if (!line.starts_with(listed_file)) continue;
    fs::path path = native_path(line.substr(listed_file.size()));
    while (!path.empty() && paths.insert(path).second) path = path.parent_path();
  }
  return paths;
}

// Its list of files may mean something else, so replacing it could lose what was added to it.
bool is_newer_package(const fs::path& folder) {
  const Result<std::string> mark = read_bytes(folder / mark_path());
  int version = 0;
  return mark && std::sscanf(mark->c_str(), "vitrine package %9d", &version) == 1 && version > 1;
}

}  // namespace

bool is_package(const fs::path& path) {
  const std::string name = utf8_path(path.filename());
  if (is_file(path / mark_path())) return true;
  return (name.ends_with(".tar.gz") || name.ends_with(".zip")) && is_file(path) &&
         archive_holds(path, mark_path().generic_string());
}

Status write_package_mark(const fs::path& folder, const fs::path& game_library) {
  std::string text(mark_heading);
  text += "This file tells the program that it is a packaged game.\n";
  if (!game_library.empty()) text += "library " + game_library.generic_string() + '\n';
  const Result<std::vector<fs::path>> files = files_below(folder);
  if (!files) return files.error();
  for (const fs::path& file : *files) text += std::string(listed_file) + utf8_path(file) + '\n';
  return write_bytes(folder / mark_path(), text);
}

Status check_replaceable(const fs::path& folder, const fs::path& archive) {
  if (is_newer_package(folder)) {
    return Error{utf8_path(folder) + " was packaged by a newer Vitrine; name a new folder"};
  }
  for (const fs::path& path : {folder, archive}) {
    std::error_code error;
    const bool empty = path == folder && fs::is_directory(path, error) && fs::is_empty(path, error);
    if (!is_taken(path) || empty || is_package(path)) continue;
    return Error{utf8_path(path) + " exists and is not an earlier package; name a new folder"};
  }
  return {};
}

Result<std::vector<fs::path>> additions_to_package(const fs::path& folder, const fs::path& draft) {
  std::vector<fs::path> added;
  if (!is_taken(folder)) return added;
  const std::set<fs::path> packaged = packaged_paths(folder);
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error);
       !error && at != fs::recursive_directory_iterator(); at.increment(error)) {
    fs::path path = at->path().lexically_relative(folder);
    if (packaged.contains(path)) continue;
    std::error_code ignored;
    const bool both_folders =
        fs::is_directory(at->symlink_status(ignored)) && fs::is_directory(draft / path, ignored);
    if (!is_taken(draft / path)) {
      at.disable_recursion_pending();
      added.push_back(std::move(path));
    } else if (!both_folders && !have_same_bytes(at->path(), draft / path)) {
      return Error{utf8_path(at->path()) + " was added to the earlier package, and the new one " +
                   "has another file of that name; move it away"};
    }
  }
  if (error) return Error{utf8_path(folder) + ": cannot list the folder: " + error.message()};
  return added;
}

Status replace_package(const fs::path& folder, const fs::path& draft) {
  const Result<std::vector<fs::path>> added = additions_to_package(folder, draft);
  if (!added) return added.error();
  std::error_code error;
  for (const fs::path& path : *added) {
    if (Status made = make_folder((draft / path).parent_path()); !made) return made;
    fs::copy(folder / path, draft / path,
             fs::copy_options::recursive | fs::copy_options::copy_symlinks, error);
    if (error) return Error{utf8_path(folder / path) + ": cannot be kept: " + error.message()};
  }

  const fs::path old = fs::path(draft) += "-old";
  if (is_taken(folder)) fs::rename(folder, old, error);
  if (!error) fs::rename(draft, folder, error);
  if (error) {
    Error failure{utf8_path(folder) + ": cannot be replaced: " + error.message()};
    fs::rename(old, folder, error);
    return failure;
  }
  fs::remove_all(old, error);
  return {};
}

}  // namespace vitrine::project
