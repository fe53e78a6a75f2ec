#include "project/build/kit.hpp"

#include <algorithm>

#include "game/wire/process.hpp"
#include "project/build/files.hpp"

namespace vitrine::project {

std::string own_kit_prefix() {
  return utf8_path(native_path(wire::program_path()).parent_path().parent_path());
}

// kit.txt is written by cmake/engine/kit.cmake. Each line is a key, a space and a value.
Result<Kit> find_kit(const std::string& prefix) {
  const fs::path root = full_path(prefix.empty() ? own_kit_prefix() : prefix);
  const fs::path file = root / "share" / "vitrine" / "kit.txt";
  const Result<std::string> text = read_bytes(file);
  if (!text) {
    return Error{"there is no engine in " + utf8_path(root) + " (" + text.error().message +
                 "); build Vitrine with VITRINE_BUILD_ENGINE on"};
  }
  Kit kit{.prefix = utf8_path(root)};
  std::string version;
  for (const std::string& line : split(*text, '\n')) {
    const std::string key = line.substr(0, line.find(' '));
    const std::string value = line.substr(std::min(line.size(), key.size() + 1));
    const std::string path = utf8_path(root / native_path(value));
    if (key == "kit") version = value;
    if (key == "host") kit.host = path;
    if (key == "templates") kit.templates = path;
    if (key == "cmake_package") kit.cmake_package = path;
    if (key == "compiler") kit.compiler = value;
    if (key == "objdump") kit.objdump = value;
    if (key == "patchelf") kit.patchelf = value;
    if (key == "system") kit.system = value;
    if (key == "processor") kit.processor = value;
    if (key == "optimised") kit.optimised = value == "1";
    if (key == "library_folder") kit.library_folders.push_back(path);
    if (key == "licence") kit.licences.push_back(path);
  }
  if (version != "1") {
    return Error{utf8_path(file) +
                 " is from another version of Vitrine; use that version's program"};
  }
  return kit;
}

}  // namespace vitrine::project
