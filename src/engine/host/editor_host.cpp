#include "engine/host/editor_host.hpp"

#include <vitrine/engine/scene.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>

#include "engine/host/editor_view.hpp"
#include "engine/loop/parts.hpp"
#include "engine/scene/capture.hpp"
#include "engine/scene/mirror.hpp"
#include "engine/scene/scene_loader.hpp"
#include "engine/scene/type_names.hpp"
#include "game/wire/process.hpp"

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

void forward_log(Log& log, const std::shared_ptr<Link>& link) {
  log.print_nothing();
  log.listen([link](const LogMessage& message) {
    if (link->backlog() > most_log_backlog) return;
    const LineSource source = message.source == LogSource::lua    ? LineSource::lua
                              : message.source == LogSource::game ? LineSource::game
                                                                  : LineSource::engine;
    link->send(pack(message.file.empty() ? line_from(message.text, message.level, source)
                                         : LogLine{message.level, source, message.text,
                                                   message.file, message.line}));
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

void EditorHost::take_messages(milliseconds patience) {
  const TurnClock::time_point began = TurnClock::now();
  for (auto message = link_.receive(patience); message; message = link_.receive()) {
    handlers_.deliver(*message);
    // A stream of changes must not keep the picture from following them.
    if (TurnClock::now() - began > 8 * turn_length) break;
  }
}

void EditorHost::answer_requests() {
  handlers_.on<Ping>([this](const Ping& ping) { send(Answer{ping.request}); });
  handlers_.on<Evaluate>([this](const Evaluate& line) {
    const Result<std::string> result = game_.scripts().evaluate(line.lua);
    send(Answer{line.request, !result, result ? *result : result.error().message});
  });
  handlers_.on<DescribeWorld>([this](const DescribeWorld& asked) {
    send(Answer{asked.request, false, to_text(scene::capture(game_.engine().world()))});
  });
}

void EditorHost::attach_game_probe() {
  probing::set_pause_hook(game_.attach_probe({.world = "Play"}), [this](bool changed) {
    take_messages(milliseconds(0));
    if (pause_hook_) pause_hook_(changed);
  });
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
  handlers_.on<ShowScene>([&](const ShowScene& show) {
    Result<document::Document> document = document::parse(show.text, show.path);
    scene::Mirror::Outcome outcome;
    if (document) {
      outcome = mirror.show(std::move(*document));
    } else {
      outcome.problems.push_back({true, document.error().message});
    }
    reports.report(show.revision, std::move(outcome), true);
  });
  handlers_.on<ChangeScene>([&](ChangeScene&& change) {
    reports.report(change.revision, mirror.change(std::move(change.objects), change.removed),
                   false);
  });
  handlers_.on<ReloadPrefabs>([&](const ReloadPrefabs& reload) {
    reports.report(reload.revision, mirror.refresh(), true);
  });
  // The scene is the truth, so what a line of Lua did to it does not last.
  handlers_.on<Evaluate>([&](const Evaluate&) { reports.refresh(); });
  // Read-only, for the same reason.
  game_.attach_probe({.world = "Scene", .read_only = true});
  send(Ready{});
  send(list_types(engine.world()));

  for (;;) {
    take_messages(frame_wanted_ ? milliseconds(0) : turn_length);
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
  std::optional<Play> play;
  bool stands = false;
  handlers_.on<Play>([&](Play&& wanted) { play = std::move(wanted); });
  handlers_.on<ReloadPrefabs>([&](const ReloadPrefabs&) { forget_prefabs(engine.world()); });
  handlers_.on<CarryOn>([&](const CarryOn&) { stands = false; });
  handlers_.on<SaveWorld>([&](const SaveWorld& save) {
    const Status saved = engine.world().save(save.file);
    stands = static_cast<bool>(saved);
    send(Saved{save.file, saved.error().message});
  });
  send(Ready{});
  while (!play) {
    if (const std::optional<Message> message = link_.receive(turn_length))
      handlers_.deliver(*message);
  }

  scene::stand_in(engine.world(), play->path, std::move(play->text));
  if (play->is_scene) engine::Parts::of(engine).options.scene = play->path;
  const bool resumes = !play->save.empty();
  if (!resumes) attach_game_probe();
  if (Status started = resumes ? engine.resume(play->save) : engine.start(); !started)
    return started;

  const bool real_time = engine.options().display != Display::headless;
  const double step = engine::Parts::of(engine).step();
  const auto period = std::chrono::duration_cast<TurnClock::duration>(
      std::chrono::duration<double>(real_time ? 1.0 / 60 : step));
  TurnClock::time_point last = TurnClock::now() - period;
  for (bool first = true;; first = false) {
    const TurnClock::time_point now = TurnClock::now();
    // After a pause, the game goes on from where it stood.
    const double passed = std::chrono::duration<double>(now - std::exchange(last, now)).count();
    for (const auto& hook : turn_hooks_) hook();
    game_.scripts().poll();
    if (!engine.step(real_time && passed < 0.25 ? passed : step))
      return engine::Parts::of(engine).status;
    if (first) send(Running{});
    if (first && resumes) attach_game_probe();
    for (const auto& hook : frame_hooks_) hook();
    do {
      take_messages(stands ? turn_length
                           : std::chrono::floor<milliseconds>(now + period - TurnClock::now()));
    } while (stands || TurnClock::now() + milliseconds(1) < now + period);
  }
}

Status serve_editor(GameOptions options) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  auto dialled = Link::dial(wire::environment_variable(invitation_variable),
                            {.on_close = [] { std::_Exit(1); }});
  if (!dialled) return dialled.error();
  const std::shared_ptr<Link> link = std::move(*dialled);
  const std::optional<Message> first = link->receive(milliseconds(60'000));
  Start start;
  if (!first || !unpack(*first, type_of<Start>(), &start) || start.version != link_version)
    return Error{"this host and the editor are from different versions of Vitrine"};

  options.engine.display = start.draws ? Display::off_screen : Display::headless;
  options.engine.editing = start.role == HostRole::edit;
  options.engine.sound = start.role == HostRole::play;
  options.prepare = [&](Engine& engine) { forward_log(engine.log(), link); };
  const Result<std::unique_ptr<Game>> game = Game::load(options);
  Status outcome = game ? Status{} : game.error();
  if (game) {
    EditorHost host(*link, **game, start.role);
    EditorView view(host);
    outcome = host.run();
  }
  link->flush(milliseconds(1000));
  return outcome;
}

}  // namespace vitrine::host
