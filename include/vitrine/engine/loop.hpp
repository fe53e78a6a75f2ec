// The Engine: a World, a Schedule with the built-in systems, and the loop (docs/engine.md).
#pragma once

#include <vitrine/engine/app.hpp>
#include <vitrine/engine/log.hpp>
#include <vitrine/schedule.hpp>
#include <vitrine/status.hpp>
#include <vitrine/world.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace vitrine {

class Input;
class Picker;
struct Viewpoint;
namespace engine {
struct Parts;
}

enum class Display : std::uint8_t {
  window,      // with sound, and in real time
  off_screen,  // Draws every frame, for picture().
  headless,    // Needs no device until a picture is asked for. Each frame is one fixed step.
};

struct EngineOptions {
  Display display = Display::window;
  // The folder of project.vitrine. With none, assets are found from the current folder.
  std::string project{};

  // These, if set, override the project's.
  std::string scene{};
  std::string title{};
  int width = 0;
  int height = 0;
  double steps_per_second = 0;

  std::uint64_t seed = 0;      // for the resource Random
  std::string input_script{};  // a file of input by frame
  std::uint64_t frames = 0;    // Above 0, the game ends after so many.
  bool editing = false;        // See Engine::set_editing.
  bool sound = true;           // A headless Engine has none in any case.
  bool watch_files = true;     // Reload assets and prefabs as they are saved, unless headless.
  WorldOptions world{};
};

// RGBA in sRGB, from the top left.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;
};

// The phases are "startup", "input", "pre_update", then for each fixed step "fixed_update" and
// "physics", then "update", "post_update", "render", "draw" and "sound". The World has the
// resources App, Audio, Clock, Input, Log, Random and Screen.
class Engine {
 public:
  // Reads the project and adds the built-in systems. If that fails, start() says why.
  explicit Engine(EngineOptions options = {});
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  [[nodiscard]] World& world();
  [[nodiscard]] Schedule& schedule();
  [[nodiscard]] Input& input();
  [[nodiscard]] Log& log();
  // With the project's settings filled in.
  [[nodiscard]] const EngineOptions& options() const;

  // Makes types known to scenes, scripts and the editor, even if no system mentions them.
  template <class... Ts>
  void component() {
    (static_cast<void>(world().id<Ts>()), ...);
  }

  // Opens the window and loads the first scene, so add the game's types and systems before it.
  // Further calls only repeat the outcome.
  Status start();
  // Starts from a saved World instead. Neither the first scene nor "startup" comes again.
  Status resume(const std::string& save_file);

  // One frame, after start() if need be. False once the game has ended, or if it could not start.
  // Without `delta`, a window keeps real time, and the others take one fixed step without waiting.
  bool step();
  bool step(double delta);
  // Steps until the game ends.
  Status run();

  // Replaces the scene now; between frames only. If it fails, nothing changes.
  Status load_scene(const std::string& path);

  // While editing, only the phases "input", "render" and "draw" run, and time stands still.
  void set_editing(bool editing);
  [[nodiscard]] bool editing() const;

  // What the camera sees, and what lies under a pixel. They need no device.
  [[nodiscard]] Viewpoint viewpoint();
  [[nodiscard]] Picker& picker();

  // Of the window, or of the picture.
  void resize(int width, int height);
  // Nothing while there is no window. A place that is set before start() is where it opens.
  [[nodiscard]] std::optional<WindowPlace> window_place() const;
  void set_window_place(const WindowPlace& place);
  // The World as it is now, once its assets have loaded; between frames only.
  Result<Picture> picture();
  Status save_picture(const std::string& png_file);

 private:
  friend struct engine::Parts;

  std::unique_ptr<engine::Parts> parts_;
};

}  // namespace vitrine
