// What a game can ask of the loop that runs it (docs/engine.md).
#pragma once

#include <vitrine/component.hpp>
#include <vitrine/engine/math.hpp>

#include <string>
#include <utility>

namespace vitrine {

// A resource. Changes take effect from the next frame on.
struct App {
  std::string scene{};       // the one that was loaded last
  std::string next_scene{};  // If set, it replaces every entity but prefabs and the Persistent.
  float time_scale = 1;
  bool paused = false;  // No fixed steps run, and Time::delta is 0.
  bool quitting = false;

  void load_scene(std::string path) { next_scene = std::move(path); }
  void quit() { quitting = true; }
};

// A resource. It holds the Schedule's time in the World, so that a rewind or a reload takes
// Time::elapsed with it.
struct Clock {
  double elapsed = 0;     // game time at the end of this frame
  double real_delta = 0;  // this frame's length, whatever the pause and the time scale
};

// A resource: the window, or the picture that stands in for it.
struct Screen {
  static constexpr ComponentOptions vitrine_options{.saved = false, .rolled_back = false};

  int width = 1280;  // in pixels, never 0
  int height = 720;
  bool focused = true;
  // A game may change these two.
  bool fullscreen = false;
  bool capture_mouse = false;  // Hides the pointer and keeps it in, for looking around.

  [[nodiscard]] Vec2 size() const { return {width, height}; }
};

// The entity and its children stay when another scene is loaded.
struct Persistent {};

// An event, sent for the first scene too.
struct SceneLoaded {
  std::string path;
};

inline void vitrine_describe(Description<App>& type) {
  type.hints(&App::scene, {.read_only = true}).hints(&App::time_scale, {.min = 0, .max = 8});
}
inline void vitrine_describe(Description<Clock>& type) {
  type.hints(&Clock::elapsed, {.min = 0, .unit = "s"});
  type.hints(&Clock::real_delta, {.unit = "s", .read_only = true});
}
inline void vitrine_describe(Description<Screen>& type) {
  type.hints(&Screen::width, {.unit = "px", .read_only = true});
  type.hints(&Screen::height, {.unit = "px", .read_only = true});
  type.hints(&Screen::focused, {.read_only = true});
}

// On the desktop, in its own units.
struct WindowPlace {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

}  // namespace vitrine
