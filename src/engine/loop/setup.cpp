// Builds an Engine's parts: its settings, resources and systems.
#include <vitrine/detail/engine_access.hpp>
#include <vitrine/engine/graphics.hpp>
#include <vitrine/engine/random.hpp>
#include <vitrine/engine/scene.hpp>

#include "engine/collision/install.hpp"
#include "engine/loop/parts.hpp"
#include "engine/platform/input_steps.hpp"
#include "engine/platform/phases.hpp"
#include "engine/render/canvas/canvas.hpp"
#include "engine/transform/transforms.hpp"

namespace vitrine::engine {
namespace {

std::string folder_of(const EngineOptions& options) {
  return options.project.empty() ? "." : options.project;
}

document::Project project_in(const std::string& folder, Parts& parts) {
  if (folder.empty()) return {};
  Result<document::Project> project = document::read_project(folder);
  if (project) return *std::move(project);
  parts.fail(project.error());
  return {};
}

EngineOptions completed(EngineOptions options, Parts& parts) {
  const document::Project& project = parts.project;
  if (options.width < 0 || options.width > assets::Image::max_side || options.height < 0 ||
      options.height > assets::Image::max_side) {
    parts.fail({"the width and the height must be from 1 to " +
                std::to_string(assets::Image::max_side) + " pixels"});
    options.width = options.height = 0;
  }
  if (const double rate = options.steps_per_second; rate != 0 && !(rate >= 1 && rate <= 10'000)) {
    parts.fail({"steps_per_second must be from 1 to 10000"});
    options.steps_per_second = 0;
  }
  if (options.scene.empty()) options.scene = project.start_scene;
  if (options.title.empty()) options.title = project.window.title;
  if (options.title.empty()) options.title = project.name;
  if (options.width == 0) options.width = project.window.width;
  if (options.height == 0) options.height = project.window.height;
  if (options.steps_per_second == 0) options.steps_per_second = project.steps_per_second;
  return options;
}

// A headless run must not depend on how long a file takes to load.
assets::LibraryOptions library_options(const EngineOptions& options, const Log& log) {
  const bool live = options.display != Display::headless;
  return {.folder = folder_of(options),
          .background = live,
          .watch = live && options.watch_files,
          .report = [log](bool failed, const std::string& message) {
            log.write({failed ? LogLevel::warning : LogLevel::info, LogSource::engine, message});
          }};
}

WorldOptions with_threads(WorldOptions options, ThreadPool* own) {
  if (own != nullptr) options.executor = own;
  return options;
}

class UnseenInput final : public detail::PendingInput {
 public:
  explicit UnseenInput(Parts& parts) : parts_(parts) {}

 private:
  std::string save(bool within_frame) override {
    const Input* input = std::as_const(parts_.world).try_resource<Input>();
    return input != nullptr ? input->save_unseen(within_frame) : std::string();
  }

  void restore(std::string_view saved, Next next) override {
    auto* input = parts_.world.try_resource<Input>();
    if (input == nullptr) return;
    // The rest of that frame comes after the script's turn.
    if (next == Next::saved_frame && parts_.script && !parts_.options.editing) {
      parts_.script->play(parts_.world.frame(), *input);
      input->begin_frame();
    }
    input->restore_unseen(saved, next == Next::running_frame);
  }

  Parts& parts_;
};

void install_input(Parts& parts) {
  Input input{parts.log};
  for (const document::Action& action : parts.project.actions) {
    if (const Status bound = input.bind(action.name, action.bindings); !bound) {
      parts.fail({parts.options.project + "/" + std::string{document::project_file_name} + ":" +
                  std::to_string(action.line) + ": " + bound.error().message});
    }
  }
  parts.world.set_resource(std::move(input));

  const auto read = [&parts](Res<Input> live, Res<const App> app, Time time) {
    if (parts.script && !parts.options.editing) parts.script->play(time.frame, *live);
    live->begin_frame();
    // The key that closes a menu should not also make the player jump.
    if (app->paused || time.delta == 0) live->skip_steps();
  };
  parts.schedule.add("engine.input", read).in("input");
  detail::watch_steps(parts.schedule, std::make_unique<runtime::InputSteps>());
  detail::keep_pending_input(parts.world, std::make_unique<UnseenInput>(parts));
}

template <class... Ts>
void make_known(World& world) {
  (static_cast<void>(world.id<Ts>()), ...);
}

}  // namespace

Parts::Parts(EngineOptions given)
    : project(project_in(given.project, *this)),
      options(completed(std::move(given), *this)),
      assets(library_options(options, log)),
      own_threads(options.world.executor == nullptr ? std::make_unique<ThreadPool>() : nullptr),
      world(with_threads(options.world, own_threads.get())),
      sounds(assets, camera_ear) {
  make_known<Transform, Interpolated, Persistent, Sound, Listener, Camera, Mesh, Material, Sun,
             PointLight, SpotLight, Environment, Hidden>(world);
  static_cast<void>(world.id<SceneLoaded, Role::event>());
  add_missing_resources(*this);
  world.set_resource(log);
  detail::set_warning_handler(world, [this](std::string_view warning) {
    log.write({LogLevel::warning, LogSource::engine, std::string{warning}});
  });
  world.set_resource(Audio{});
  shown = {
      .width = options.width, .height = options.height, .fullscreen = project.window.fullscreen};
  world.set_resource(shown);
  const auto warn = [this](const std::string& warning) {
    log.write({LogLevel::warning, LogSource::engine, warning});
  };
  set_scene_folder(world, folder_of(options), warn);

  if (!options.project.empty() && options.watch_files && options.display != Display::headless) {
    prefab_files.watch_folder(options.project + "/prefabs", {".prefab"});
  }

  runtime::add_phases(schedule, step());
  install_input(*this);
  runtime::install_transforms(world, schedule);
  collision::install(world, schedule,
                     {.executor = with_threads(options.world, own_threads.get()).executor,
                      .instruction_set = options.world.instruction_set,
                      .warn = warn});
  canvas::install(world, schedule, assets);
  schedule.add("engine.draw", [this](World&) { draw_frame(*this); }).in("draw");
  const auto play = [this](World& live) { sounds.run(live, speakers ? &mixer : nullptr); };
  schedule.add("engine.sound", play).in("sound");
}

void Parts::fail(const Error& error) {
  if (status) status = error;
}

void add_missing_resources(Parts& parts) {
  const World& seen = parts.world;
  if (seen.try_resource<App>() == nullptr) parts.world.set_resource(App{});
  if (seen.try_resource<Clock>() == nullptr) parts.world.set_resource(Clock{});
  if (seen.try_resource<Random>() == nullptr) parts.world.set_resource(Random{parts.options.seed});
}

}  // namespace vitrine::engine
