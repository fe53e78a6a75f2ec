#include <vitrine/detail/engine_access.hpp>
#include <vitrine/engine/loop.hpp>

#include <algorithm>
#include <cmath>

#include "engine/loop/parts.hpp"

namespace vitrine {
namespace {

using engine::Parts;

// Sound is not worth ending a game for.
void open_speakers(Parts& parts) {
  if (!parts.options.sound || parts.options.display == Display::headless) return;
  auto speakers = runtime::Speakers::open(parts.mixer);
  if (speakers) {
    parts.speakers = *std::move(speakers);
  } else {
    parts.log.write(
        {LogLevel::warning, LogSource::engine, "there is no sound: " + speakers.error().message});
  }
}

// The window opens last, so that a game that cannot start shows nothing.
template <class F>
Status start_with(Parts& parts, F fill_world) {
  parts.started = true;
  if (parts.status) parts.status = parts.schedule.check();
  if (parts.status && !parts.options.input_script.empty()) {
    auto script =
        runtime::InputScript::read(parts.options.input_script, parts.world.resource<Input>());
    if (!script) return parts.status = script.error();
    parts.script = *std::move(script);
  }
  if (parts.status) parts.status = fill_world();
  if (parts.status) parts.status = engine::open_display(parts);
  if (parts.status) open_speakers(parts);
  return parts.status;
}

bool has_ended(const Parts& parts) {
  const App* app = parts.world.try_resource<App>();
  return !parts.status || parts.closed || (app != nullptr && app->quitting) ||
         (parts.options.frames != 0 && parts.frames_run >= parts.options.frames);
}

// Vsync normally sets the pace. This keeps a window that it does not hold back from spinning.
double shortest_frame(const Parts& parts) {
  if (parts.window->size().width == 0) return 1.0 / 60;
  return parts.project.window.vsync ? 0.9 / parts.window->refresh_rate() : 0;
}

void run_game_frame(Parts& parts, double real_delta) {
  // The Clock has had that frame's time already.
  if (detail::has_frame_to_finish(parts.schedule, parts.world))
    return parts.schedule.run(parts.world, real_delta);
  const App& app = parts.world.resource<App>();
  Clock& clock = parts.world.resource<Clock>();
  constexpr float fastest = 100;
  const float scale = app.paused || !(app.time_scale > 0) ? 0 : std::min(app.time_scale, fastest);
  const double before = std::isfinite(clock.elapsed) ? std::max(clock.elapsed, 0.0) : 0;
  const double delta = real_delta * scale;
  // Rounding errors must not add up to a frame that misses its step.
  const double on_a_step = std::round((before + delta) / parts.step()) * parts.step();
  const bool is_on_it = delta > 0 && std::abs(before + delta - on_a_step) < parts.step() * 1e-7;
  clock = {.elapsed = is_on_it ? on_a_step : before + delta, .real_delta = real_delta};
  parts.schedule.set_time(parts.world, before);
  parts.schedule.run(parts.world, delta);
}

void run_editing_frame(Parts& parts) {
  for (const char* phase : {"input", "render", "draw"}) {
    parts.schedule.run_phase(parts.world, phase, 0);
  }
  parts.world.end_frame();
}

}  // namespace

Engine::Engine(EngineOptions options) : parts_(std::make_unique<Parts>(std::move(options))) {}
Engine::~Engine() = default;

World& Engine::world() { return parts_->world; }
Schedule& Engine::schedule() { return parts_->schedule; }
Input& Engine::input() { return parts_->world.resource<Input>(); }
Log& Engine::log() { return parts_->log; }
const EngineOptions& Engine::options() const { return parts_->options; }

Status Engine::start() {
  if (parts_->started) return parts_->status;
  const std::string& scene = options().scene;
  return start_with(*parts_, [&] { return scene.empty() ? Status{} : load_scene(scene); });
}

Status Engine::resume(const std::string& save_file) {
  if (parts_->started) return Error{"the Engine has started already; use World::load"};
  return start_with(*parts_, [&] { return world().load(save_file); });
}

bool Engine::step() {
  if (!start() || has_ended(*parts_)) return false;
  const double one_step = parts_->step();
  return step(parts_->window ? parts_->timer.next_frame(shortest_frame(*parts_), one_step)
                             : one_step);
}

bool Engine::step(double delta) {
  Parts& parts = *parts_;
  if (!(delta >= 0) || std::isinf(delta)) {
    parts.fail({"Engine::step: delta must be a number of seconds, 0 or more"});
  }
  if (!start() || has_ended(parts)) return false;
  engine::add_missing_resources(parts);
  if (parts.window) engine::attend_window(parts);
  parts.assets.poll();
  engine::check_prefab_files(parts);
  if (!world().resource<App>().next_scene.empty()) {
    const Status loaded = load_scene(std::exchange(world().resource<App>().next_scene, {}));
    if (!loaded) parts.log.write({LogLevel::error, LogSource::engine, loaded.error().message});
  }
  editing() ? run_editing_frame(parts) : run_game_frame(parts, delta);
  ++parts.frames_run;
  return !has_ended(parts);
}

Status Engine::run() {
  while (step()) {
  }
  return parts_->status;
}

void Engine::set_editing(bool editing) {
  parts_->options.editing = editing;
  if (editing) parts_->mixer.stop_all();
}

bool Engine::editing() const { return parts_->options.editing; }

}  // namespace vitrine
