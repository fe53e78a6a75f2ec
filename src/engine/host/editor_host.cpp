#include "engine/host/editor_host.hpp"

#include <vitrine/engine/scene.hpp>

#include <algorithm>
#include <set>

#include "engine/host/editor_view.hpp"
#include "engine/loop/parts.hpp"
#include "engine/scene/capture.hpp"
#include "engine/scene/mirror.hpp"
#include "engine/scene/scene_loader.hpp"
#include "engine/scene/type_names.hpp"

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
  return std::move(lister.list);
}

void forward_log(Log& log, host_link::Link& link) {
  log.print_nothing();
  log.listen([&link](const LogMessage& message) {
    if (link.backlog() > most_log_backlog) return;
    const LineSource source = message.source == LogSource::lua    ? LineSource::lua
                              : message.source == LogSource::game ? LineSource::game
                                                                  : LineSource::engine;
    link.send(pack(message.file.empty()
                       ? line_from(message.text, message.level, source)
                       : LogLine{message.level, source, message.text, message.file, message.line}));
  });
}

// Tells the editor what came of each change.
class MirrorReports {
 public:
  MirrorReports(EditorHost& host, scene::Mirror& mirror) : host_(host), mirror_(mirror) {}

  // A problem is told once, until the whole scene is read again.
  void report(std::uint64_t revision, scene::Mirror::Outcome outcome, bool whole) {
    if (whole) told_.clear();
    for (const document::Problem& problem : outcome.problems) {
      if (told_.size() == most_problems || !told_.insert(problem.message).second) continue;
      host_.send(line_from(problem.message, problem.fatal ? LogLevel::error : LogLevel::warning,
                           LineSource::engine));
    }
    Mirrored mirrored{revision_ = revision, {}, mirror_.prefabs().paths()};
    mirrored.entities.reserve(outcome.entities.size());
    for (scene::Mirror::Placed& placed : outcome.entities)
      mirrored.entities.push_back({std::move(placed.id), placed.entity});
    host_.send(mirrored);
    host_.request_frame();
  }
  void refresh() { report(revision_, mirror_.refresh(), true); }

 private:
  EditorHost& host_;
  scene::Mirror& mirror_;
  std::set<std::string> told_;
  std::uint64_t revision_ = 0;
};

}  // namespace

void EditorHost::answer_requests() {
  handlers().on<Ping>([this](const Ping& ping) { send(Answer{ping.request}); });
  handlers().on<Evaluate>([this](const Evaluate& line) {
    const Result<std::string> result = game_.scripts().evaluate(line.lua);
    send(Answer{line.request, !result, result ? *result : result.error().message});
  });
  handlers().on<DescribeWorld>([this](const DescribeWorld& asked) {
    send(Answer{asked.request, false, to_text(scene::capture(game_.engine().world()))});
  });
}

const Probe* EditorHost::attach_game_probe() {
  Probe& probe = game_.attach_probe({.world = "Play"});
  probing::set_pause_hook(probe, [this](bool changed) {
    supervision_.take_messages();
    if (pause_hook_) pause_hook_(changed);
  });
  return &probe;
}

Status EditorHost::run() {
  answer_requests();
  return role_ == HostRole::edit ? run_editing() : run_game();
}

Status EditorHost::run_editing() {
  Engine& engine = game_.engine();
  engine::Parts::of(engine).options.scene.clear();
  if (Status started = engine.start(); !started) return started;
  scene::Mirror mirror(engine.world(), engine.options().project);
  MirrorReports reports(*this, mirror);
  handlers().on<ShowScene>([&](const ShowScene& show) {
    Result<document::Document> document = document::parse(show.text, show.path);
    scene::Mirror::Outcome outcome;
    if (document) {
      outcome = mirror.show(std::move(*document));
    } else {
      outcome.problems.push_back({true, document.error().message});
    }
    reports.report(show.revision, std::move(outcome), true);
  });
  handlers().on<ChangeScene>([&](ChangeScene&& change) {
    reports.report(change.revision, mirror.change(std::move(change.objects), change.removed),
                   false);
  });
  handlers().on<ReloadPrefabs>([&](const ReloadPrefabs& reload) {
    reports.report(reload.revision, mirror.refresh(), true);
  });
  // The scene is the truth, so what a line of Lua did to it does not last.
  handlers().on<Evaluate>([&](const Evaluate&) { reports.refresh(); });
  // Read-only, for the same reason.
  game_.attach_probe({.world = "Scene", .read_only = true});
  supervision_.stand_by(game_);
  send(list_types(engine.world()));

  for (;;) {
    supervision_.take_messages(TurnClock::now() + (frame_wanted_ ? milliseconds(0) : turn_length));
    if (game_.scripts().poll()) {
      send(list_types(engine.world()));
      reports.refresh();
    }
    for (const auto& hook : turn_hooks_) hook();
    if (!std::exchange(frame_wanted_, false)) {
      engine.world().end_frame();
      continue;
    }
    if (!engine.step()) return engine::Parts::of(engine).status;
    for (const auto& hook : frame_hooks_) hook();
  }
}

Status EditorHost::run_game() {
  Engine& engine = game_.engine();
  handlers().on<Play>([&](Play&& play) {
    scene::stand_in(engine.world(), play.path, std::move(play.text));
    if (play.is_scene) engine::Parts::of(engine).options.scene = play.path;
  });
  handlers().on<ReloadPrefabs>([&](const ReloadPrefabs&) { forget_prefabs(engine.world()); });

  std::optional<TurnClock::time_point> last;
  const auto frame = [&]() -> GameLoop::Due {
    const bool real_time = engine.options().display != Display::headless;
    const double step = engine::Parts::of(engine).step();
    const auto period = std::chrono::duration_cast<TurnClock::duration>(
        std::chrono::duration<double>(real_time ? 1.0 / 60 : step));
    const TurnClock::time_point now = TurnClock::now();
    const std::chrono::duration<double> passed =
        now - std::exchange(last, now).value_or(now - period);
    for (const auto& hook : turn_hooks_) hook();
    game_.scripts().poll();
    // After a pause, the game goes on from where it stood.
    if (!engine.step(real_time && passed.count() < 0.25 ? passed.count() : step))
      return std::nullopt;
    for (const auto& hook : frame_hooks_) hook();
    return now + period;
  };
  const Status ran = supervision_.run_game(game_, {[this] { return attach_game_probe(); }, frame});
  return ran ? engine::Parts::of(engine).status : ran;
}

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
  EditorHost host(supervision, **game, start.role);
  EditorView view(host);
  return host.run();
}

}  // namespace vitrine::host
