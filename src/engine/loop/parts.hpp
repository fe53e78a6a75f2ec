// All that an Engine owns. The order of the members is that of their dependence.
#pragma once

#include <vitrine/engine/app.hpp>
#include <vitrine/engine/loop.hpp>
#include <vitrine/engine/transform.hpp>

#include <memory>
#include <optional>

#include "base/watch/file_watcher.hpp"
#include "engine/assets/library.hpp"
#include "engine/loop/frame_timer.hpp"
#include "engine/platform/input_script.hpp"
#include "engine/platform/mixer.hpp"
#include "engine/platform/sound_system.hpp"
#include "engine/platform/speakers.hpp"
#include "engine/platform/window.hpp"
#include "engine/render/renderer.hpp"
#include "project/document/project.hpp"

namespace vitrine::engine {

struct Parts {
  explicit Parts(EngineOptions given);
  [[nodiscard]] static Parts& of(Engine& engine) { return *engine.parts_; }

  [[nodiscard]] double step() const { return 1 / options.steps_per_second; }
  // Ends the game. Only the first reason counts.
  void fail(const Error& error);

  Log log;
  Status status;  // why the game could not start, or go on
  document::Project project;
  EngineOptions options;
  assets::Library assets;
  std::unique_ptr<ThreadPool> own_threads;  // unless the options name an Executor
  World world;
  Schedule schedule;

  std::optional<runtime::InputScript> script;
  runtime::Mixer mixer;
  runtime::SoundSystem sounds;
  std::unique_ptr<runtime::Speakers> speakers;

  std::optional<WindowPlace> opening_place;
  std::unique_ptr<runtime::Window> window;
  Screen shown;  // what the window was last told
  std::unique_ptr<render::Renderer> renderer;
  // How each frame and picture is drawn; the size is the Screen's. An editor sets its view here.
  render::FrameOptions frame;
  std::unique_ptr<Picker> picker;

  watch::FileWatcher prefab_files;
  std::chrono::steady_clock::time_point next_prefab_check;

  FrameTimer timer;
  std::uint64_t frames_run = 0;
  bool started = false;
  bool closed = false;
};

// Sets those of the saved resources that the World lacks, as after a foreign save.
void add_missing_resources(Parts& parts);

// Has prefabs read again if a file in the project's folder "prefabs" has changed.
void check_prefab_files(Parts& parts);

// The window and the renderer, as far as the Display needs them.
Status open_display(Parts& parts);
// Takes in the window's events and size, and passes the Screen's wishes on to it.
void attend_window(Parts& parts);
void draw_frame(Parts& parts);
// Where sounds are heard from by default.
[[nodiscard]] GlobalTransform camera_ear(World& world);

}  // namespace vitrine::engine
