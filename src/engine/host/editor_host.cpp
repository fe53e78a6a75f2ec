#include "engine/host/editor_host.hpp"

#include <vitrine/engine/scene.hpp>

#include <algorithm>
#include <set>

#include "engine/editor_link/messages.hpp"
#include "engine/host/editor_view.hpp"
#include "engine/loop/parts.hpp"
#include "engine/scene/capture.hpp"
#include "engine/scene/mirror.hpp"
#include "engine/scene/scene_loader.hpp"
#include "engine/scene/type_names.hpp"
#include "game/probe/pause_hook.hpp"

namespace vitrine::host {
namespace {

using namespace editing;
using std::chrono::milliseconds;
using TurnClock = std::chrono::steady_clock;

constexpr milliseconds turn_length{16};
constexpr std::size_t most_problems = 1000;
constexpr std::size_t most_log_backlog = std::size_t{16} << 20;

// The engine's inner types, and the state that it keeps for itself.
bool is_internal(std::string_view name) {
  for (const char* own : {"App", "Clock", "Random", "Prefab", "VariantOf", "CollidedWith"}) {
    if (name == std::string("vitrine::") + own) return true;
  }
  name = name.substr(0, name.find('<'));
  return name.starts_with("vitrine::") && std::count(name.begin(), name.end(), ':') > 2;
}

TypeList list_types(World& world) {
  TypeLister lister;
  for (const Role role : {Role::component, Role::relation, Role::resource}) {
    for (const std::string& name : scene::type_names(world, role)) {
      const ComponentId id =
          is_internal(name) ? ComponentId::none : world.find_component(name, role);
      if (id != ComponentId::none && scene::belongs_in_files(world.info(id)))
        lister.add(world.info(id), scene::written_name(world, id));
    }
  }
  return lister.list();
}

void forward_log(Log& log, host_link::Link& link) {
  log.print_nothing();
  log.listen([&link](const LogMessage& message) {
    if (link.backlog() > most_log_backlog) return;
    link.send(pack(LogLine{message.level, static_cast<LineSource>(message.source), message.text,
                           message.file, message.line}));
  });
}

Status check_in_world(World& world, const ValueCheck& check) {
  const ComponentId id = world.find_component(check.component, check.role);
  if (id == ComponentId::none || !scene::belongs_in_files(world.info(id)))
    return Error{check.written + ": the game's code no longer has this type"};
  return check_values(*world.info(id).type, check);
}

void answer_requests(Supervision& editor, Game& game) {
  editor.handlers().on<Ping>([&](const Ping&) { editor.send(Answer{}); });
  editor.handlers().on<Evaluate>([&](const Evaluate& line) {
    const Result<std::string> result = game.scripts().evaluate(line.lua);
    editor.send(Answer{line.request, !result, result ? *result : result.error().message});
  });
  editor.handlers().on<CheckValues>([&](const CheckValues& asked) {
    const Status taken = check_in_world(game.engine().world(), asked.check);
    editor.send(Answer{asked.request, !taken, taken ? "" : taken.error().message});
  });
  editor.handlers().on<DescribeWorld>([&](const DescribeWorld& asked) {
    editor.send(Answer{asked.request, false, to_text(scene::capture(game.engine().world()))});
  });
}

// Keeps the World equal to the editor's scene, and tells the editor what came of each change.
class ShownScene {
 public:
  ShownScene(Supervision& editor, Engine& engine)
      : editor_(editor), mirror_(engine.world(), engine.options().project) {
    editor.handlers().on<ShowScene>([this](const ShowScene& show) {
      Result<document::Document> document = document::parse(show.text, show.path);
      report(show.revision,
             document ? mirror_.show(std::move(*document))
                      : scene::Mirror::Outcome{.problems = {{true, document.error().message}}},
             true);
    });
    editor.handlers().on<ChangeScene>([this](ChangeScene&& change) {
      report(change.revision, mirror_.change(std::move(change.objects), change.removed), false);
    });
    editor.handlers().on<ReloadPrefabs>(
        [this](const ReloadPrefabs& reload) { report(reload.revision, mirror_.refresh(), true); });
    // The scene is the truth, so what a line of Lua did to it does not last.
    editor.handlers().on<Evaluate>([this](const Evaluate&) { refresh(); });
  }

  void refresh() { report(revision_, mirror_.refresh(), true); }

  bool changed = false;  // since the last frame

 private:
  // A problem is told once, until the whole scene is read again.
  void report(std::uint64_t revision, scene::Mirror::Outcome outcome, bool whole) {
    if (whole) told_.clear();
    for (const document::Problem& problem : outcome.problems) {
      if (told_.size() == most_problems || !told_.insert(problem.message).second) continue;
      editor_.send(LogLine{problem.fatal ? LogLevel::error : LogLevel::warning, LineSource::engine,
                           problem.message});
    }
    Mirrored mirrored{revision_ = revision, {}, mirror_.prefabs().paths()};
    mirrored.entities.reserve(outcome.entities.size());
    for (scene::Mirror::Placed& placed : outcome.entities)
      mirrored.entities.push_back({std::move(placed.id), placed.entity});
    editor_.send(mirrored);
    changed = true;
  }

  Supervision& editor_;
  scene::Mirror mirror_;
  std::set<std::string> told_;
  std::uint64_t revision_ = 0;
};

Status show_scene(Supervision& editor, Game& game, EditorView& view) {
  Engine& engine = game.engine();
  engine::Parts::of(engine).options.scene.clear();
  if (Status started = engine.start(); !started) return started;
  ShownScene shown(editor, engine);
  // Read-only, since the scene is the truth.
  game.attach_probe({.world = "Scene", .read_only = true});
  editor.stand_by(game);
  editor.send(list_types(engine.world()));

  for (;;) {
    editor.take_messages(TurnClock::now() + turn_length);
    if (game.scripts().poll()) {
      editor.send(list_types(engine.world()));
      shown.refresh();
    }
    const bool changed = std::exchange(shown.changed, false);
    if (!view.editing_turn() && !changed) {
      engine.world().end_frame();
    } else if (!engine.step()) {
      return engine::Parts::of(engine).status;
    }
  }
}

Status play_game(Supervision& editor, Game& game, EditorView& view) {
  Engine& engine = game.engine();
  editor.handlers().on<Play>([&](Play&& play) {
    scene::stand_in(engine.world(), play.path, std::move(play.text));
    if (play.is_scene) engine::Parts::of(engine).options.scene = play.path;
  });
  editor.handlers().on<ReloadPrefabs>(
      [&](const ReloadPrefabs&) { forget_prefabs(engine.world()); });

  const auto attach_probe = [&] {
    Probe& probe = game.attach_probe({.world = "Play"});
    probing::set_pause_hook(probe, [&editor, &view](bool changed) {
      editor.take_messages();
      view.paused_turn(changed);
    });
    return &probe;
  };
  std::optional<TurnClock::time_point> last;
  const auto frame = [&]() -> GameLoop::Due {
    const bool real_time = engine.options().display != Display::headless;
    const double step = engine::Parts::of(engine).step();
    const auto period = std::chrono::duration_cast<TurnClock::duration>(
        std::chrono::duration<double>(real_time ? 1.0 / 60 : step));
    const TurnClock::time_point now = TurnClock::now();
    const std::chrono::duration<double> passed =
        now - std::exchange(last, now).value_or(now - period);
    view.playing_turn();
    game.scripts().poll();
    // After a pause, the game goes on from where it stood.
    if (!engine.step(real_time && passed.count() < 0.25 ? passed.count() : step))
      return std::nullopt;
    return now + period;
  };
  const Status ran = editor.run_game(game, {attach_probe, frame});
  return ran ? engine::Parts::of(engine).status : ran;
}

}  // namespace

Status serve_editor(Supervision& supervision, GameOptions options) {
  const auto first = supervision.link().receive(TurnClock::now() + std::chrono::minutes(1));
  Start start;
  if (!first || !unpack(*first, type_of<Start>(), &start))
    return Error{"the editor did not say what this host is for"};

  options.engine.display = start.draws ? Display::off_screen : Display::headless;
  options.engine.editing = start.role == HostRole::edit;
  options.engine.sound = start.role == HostRole::play;
  options.prepare = [&](Engine& engine) { forward_log(engine.log(), supervision.link()); };
  const Result<std::unique_ptr<Game>> game = Game::load(options);
  if (!game) return game.error();
  answer_requests(supervision, **game);
  EditorView view(supervision, (*game)->engine());
  return options.engine.editing ? show_scene(supervision, **game, view)
                                : play_game(supervision, **game, view);
}

}  // namespace vitrine::host
