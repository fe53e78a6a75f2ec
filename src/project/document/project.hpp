// project.vitrine: a game's name, first scene, window and input actions.
#pragma once

#include <vitrine/status.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace vitrine::document {

inline constexpr std::string_view project_file_name = "project.vitrine";

struct WindowSettings {
  std::string title;  // Empty for the project's name.
  int width = 1280;
  int height = 720;
  bool fullscreen = false;
  bool resizable = true;
  bool vsync = true;

  bool operator==(const WindowSettings&) const = default;
};

struct Action {
  std::string name;
  std::vector<std::string> bindings;  // Only the engine knows what they mean.
  int line = 0;                       // For its messages about them.

  bool operator==(const Action& other) const {
    return name == other.name && bindings == other.bindings;
  }
};

struct Project {
  std::string name = "Game";
  std::string version = "1.0";
  std::string start_scene;  // Relative to the project's folder. Empty for none.
  double steps_per_second = 60;
  WindowSettings window;
  std::vector<Action> actions;  // Sorted by name.

  bool operator==(const Project&) const = default;
};

// `file` names the text in messages.
Result<Project> parse_project(std::string_view text, std::string_view file);
[[nodiscard]] std::string to_text(const Project& project);

Result<Project> read_project(const std::string& folder);
Status write_project(const Project& project, const std::string& folder);

}  // namespace vitrine::document
