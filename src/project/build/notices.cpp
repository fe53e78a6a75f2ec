#include "project/build/notices.hpp"

#include <map>

#include "project/build/process.hpp"

namespace vitrine::project {
namespace {

struct Notice {
  std::string package;
  std::vector<fs::path> files;
};
using Notices = std::map<fs::path, Notice>;  // by the library's real path

fs::path real_path(const fs::path& path) { return full_path(utf8_path(path)); }

// One call for all, since each reads the whole of dpkg's database.
Notices debian_notices(const std::vector<fs::path>& libraries, const Reporter& reporter) {
  Notices notices;
  std::vector<std::string> command{find_program("dpkg-query"), "--search"};
  if (command[0].empty() || libraries.empty()) return notices;
  for (const fs::path& library : libraries) {
    const std::string path = utf8_path(real_path(library));
    command.push_back(path);
    // dpkg may know a file under /lib that really lies under /usr/lib.
    if (path.starts_with("/usr/")) command.push_back(path.substr(4));
  }
  // It fails if any one path is not its own.
  static_cast<void>(run_tool({command}, reporter, [&](const std::string& line) {
    const std::size_t path = line.find(": /");
    if (path == std::string::npos) return;
    const std::string package = line.substr(0, line.find_first_of(":,"));
    const fs::path file = fs::path("/usr/share/doc") / package / "copyright";
    if (is_file(file)) notices[full_path(line.substr(path + 2))] = {package, {file}};
  }));
  return notices;
}

std::vector<fs::path> full_paths_below(const fs::path& folder) {
  Result<std::vector<fs::path>> files = files_below(folder);
  if (!files) return {};
  for (fs::path& file : *files) file = folder / file;
  return std::move(*files);
}

// conda-meta/PACKAGE.json lists a package's files, and the folder that it was unpacked in.
Notice conda_notice(const fs::path& library) {
  const fs::path prefix = library.parent_path().parent_path();
  const std::string listed = "/" + utf8_path(library.filename()) + '"';
  for (const fs::path& record : full_paths_below(prefix / "conda-meta")) {
    const Result<std::string> text = read_bytes(record);
    if (!text || text->find(listed) == std::string::npos) continue;
    constexpr std::string_view key = "\"extracted_package_dir\": \"";
    const std::size_t at = text->find(key);
    if (at == std::string::npos) continue;
    const std::size_t start = at + key.size();
    const fs::path unpacked = native_path(text->substr(start, text->find('"', start) - start));
    return {utf8_path(record.stem()), full_paths_below(unpacked / "info" / "licenses")};
  }
  return {};
}

// Where Homebrew, MSYS2, Arch, vcpkg and most source archives keep it.
Notice prefix_notice(const fs::path& library) {
  const fs::path prefix = library.parent_path().parent_path();
  std::string name = utf8_path(library.filename());
  name = name.substr(0, name.find_first_of(".-"));
  const std::string bare = name.starts_with("lib") ? name.substr(3) : name;
  Notice notice{.package = bare};
  for (const std::string& package : {name, bare}) {
    if (notice.files.empty()) notice.files = full_paths_below(prefix / "share/licenses" / package);
    const fs::path file = prefix / "share" / package / "copyright";
    if (notice.files.empty() && is_file(file)) notice.files = {file};
  }
  for (const char* file : {"LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING", "COPYING.txt"}) {
    if (notice.files.empty() && is_file(prefix / file)) notice.files = {prefix / file};
  }
  return notice;
}

// Debian's notices refer to the long licences instead of repeating them.
Status write_notice(const Notice& notice, const fs::path& folder) {
  constexpr std::string_view common = "/usr/share/common-licenses/";
  std::string text;
  for (const fs::path& file : notice.files) {
    const Result<std::string> part = read_bytes(file);
    if (!part) return part.error();
    text += *part + '\n';
  }
  for (std::size_t at = text.find(common); at != std::string::npos;
       at = text.find(common, at + 1)) {
    std::string path = text.substr(at, text.find_first_of(" \n'\"`),;>", at) - at);
    while (path.ends_with('.')) path.pop_back();
    const fs::path file = native_path(path);
    if (!is_file(file)) continue;
    if (Status copied = copy_one_file(file, folder / "common-licenses" / file.filename());
        !copied) {
      return copied;
    }
  }
  return write_bytes(folder / native_path(notice.package + ".txt"), text);
}

}  // namespace

Status write_notices(const Kit& kit, const std::vector<fs::path>& libraries, const fs::path& folder,
                     const Reporter& reporter) {
  std::string list = "The software that comes with this game, and the files with its licences.\n\n";
  for (const std::string& licence : kit.licences) {
    const Notice notice{utf8_path(native_path(licence).stem()), {native_path(licence)}};
    if (Status written = write_notice(notice, folder); !written) return written;
    list += "(in the program): " + notice.package + ".txt\n";
  }
  Notices known = debian_notices(libraries, reporter);
  for (const fs::path& library : libraries) {
    const fs::path real = real_path(library);
    Notice notice = known[real];
    if (notice.files.empty()) notice = conda_notice(real);
    if (notice.files.empty()) notice = prefix_notice(real);
    list += utf8_path(library.filename()) + ": ";
    if (notice.files.empty()) {
      list += "no licence was found\n";
      reporter.say(LogLevel::warning, "found no licence for " + utf8_path(library) +
                                          "; put it in the project's licences folder");
      continue;
    }
    if (Status written = write_notice(notice, folder); !written) return written;
    list += notice.package + ".txt\n";
  }
  return write_bytes(folder / "README.txt", list);
}

}  // namespace vitrine::project
