// New projects, and new source files in them. Neither ever overwrites a file.
#pragma once

#include <vitrine/status.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "project/build/kit.hpp"

namespace vitrine::project {

enum class Language : std::uint8_t { cpp, lua };

struct Template {
  std::string name;
  std::string summary;
};
// "empty", "2d" and "3d". Each comes in both languages.
[[nodiscard]] std::vector<Template> templates();

struct NewProject {
  std::string folder;  // It must be missing, or hold only hidden files.
  std::string from = "3d";
  Language language = Language::cpp;
  std::string name;  // by default the folder's
};
Status create_project(const Kit& kit, const NewProject& wanted);

enum class SourceKind : std::uint8_t { component, system, script };

struct NewSource {
  std::string folder;  // of the project
  SourceKind kind = SourceKind::component;
  Language language = Language::cpp;  // A script is always Lua.
  std::string name;                   // "Health", "enemy spawner"
};
// Returns the new file's path. C++ is also added to the game's VITRINE_GAME.
Result<std::string> create_source(const Kit& kit, const NewSource& wanted);

}  // namespace vitrine::project
