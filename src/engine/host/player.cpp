#include "engine/host/player.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "engine/host/supervision.hpp"
#include "game/wire/host_words.hpp"

namespace vitrine::host {
namespace {

namespace said = wire::host_words;
using WallClock = std::chrono::steady_clock;

// Opening a window and loading a scene may take this many times as long as a frame may.
constexpr double start_allowance = 6;

// With --json, stdout holds the result alone, and what the game prints goes to stderr.
std::FILE* take_result_stream(const Arguments& arguments) {
  if (arguments.supervised) std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  if (!arguments.json) return stdout;
  std::FILE* results = fdopen(dup(1), "w");
  if (results == nullptr) return stdout;
  dup2(2, 1);
  return results;
}

// This also covers any Probe that the game makes itself.
void switch_probes_off() {
#ifdef _WIN32
  _putenv_s("VITRINE_CONSOLE", "off");
#else
  setenv("VITRINE_CONSOLE", "off", 1);
#endif
}

class Player {
 public:
  explicit Player(const Arguments& arguments)
      : arguments_(arguments), results_(take_result_stream(arguments)) {
    if (arguments.packaged) switch_probes_off();
    if (arguments.supervised) supervision_.emplace(results_);
  }
  ~Player() {
    if (supervision_) supervision_->excuse(nullptr);
  }

  Status play() {
    if (Status started = start(); !started) return started;
    if (arguments_.check) return first_script_error();
    const WallClock::time_point began = WallClock::now();
    for (bool goes_on = true; goes_on;) {
      const std::uint64_t before = game_->engine().world().frame();
      goes_on = game_->step();
      if (supervision_ && frames_ == 0) supervision_->report(said::running);
      if (goes_on || game_->engine().world().frame() != before) ++frames_;
      if (supervision_ && goes_on) goes_on = attend_supervisor();
      keep_time();
    }
    expect_progress(0);
    Status finished = finish(std::chrono::duration<double>(WallClock::now() - began).count());
    if (supervision_) supervision_->report(said::finished);
    return finished;
  }

 private:
  Status start() {
    expect_progress(2);
    Result<std::unique_ptr<Game>> loaded = Game::load(arguments_.game);
    if (!loaded) return loaded.error();
    game_ = std::move(*loaded);
    Engine& engine = game_->engine();
    if (Status ordered = engine.schedule().check(); !ordered) return ordered;

    Order order{std::string(said::start), ""};
    if (supervision_) {
      supervision_->report(said::ready);
      for (order = supervision_->wait_for_order(); order.word == said::place;) {
        WindowPlace place;
        if (std::sscanf(order.rest.c_str(), "%d %d %d %d", &place.x, &place.y, &place.width,
                        &place.height) == 4) {
          engine.set_window_place(place);
        }
        order = supervision_->wait_for_order();
      }
    }
    expect_progress(start_allowance);
    if (order.word == said::resume) return engine.resume(order.rest);
    attach_probe();
    return engine.start();
  }

  void attach_probe() {
    if (arguments_.packaged || arguments_.check) return;
    const Probe& probe = game_->attach_probe();
    if (supervision_) supervision_->excuse(&probe);
  }

  void expect_progress(double allowance) const {
    if (supervision_) supervision_->expect_progress_within(arguments_.patience * allowance);
  }

  // False if the game is to end.
  bool attend_supervisor() {
    report_place();
    for (std::optional<Order> order = supervision_->next_order(); order;) {
      if (order->word == said::quit) return false;
      if (order->word == said::leave) leave();
      if (order->word == said::attach) attach_probe();
      const bool stands = order->word == said::save && save(order->rest);
      order = stands ? supervision_->wait_for_order() : supervision_->next_order();
    }
    expect_progress(1);
    return true;
  }

  // The console hears a goodbye. Nothing else needs tidying, and the old window should go at once.
  [[noreturn]] void leave() {
    supervision_->excuse(nullptr);
    game_->detach_probe();
    std::_Exit(0);
  }

  bool save(const std::string& file) {
    expect_progress(0);
    const Status saved = game_->engine().world().save(file);
    std::fflush(stdout);
    supervision_->report(saved ? said::saved : said::not_saved, saved.error().message);
    return static_cast<bool>(saved);
  }

  // As it changes, so that the window also comes back to its place after a crash.
  void report_place() {
    const std::optional<WindowPlace> place = game_->engine().window_place();
    if (!place) return;
    const std::string text = std::to_string(place->x) + ' ' + std::to_string(place->y) + ' ' +
                             std::to_string(place->width) + ' ' + std::to_string(place->height);
    if (std::exchange(place_, text) != text) supervision_->report(said::place, text);
  }

  // With no window and no last frame, it is a server, and keeps real time.
  void keep_time() {
    const EngineOptions& options = game_->engine().options();
    if (options.display == Display::window || options.frames != 0) return;
    const std::chrono::duration<double> step{1 / options.steps_per_second};
    next_frame_ = std::max(next_frame_ + std::chrono::duration_cast<WallClock::duration>(step),
                           WallClock::now());
    std::this_thread::sleep_until(next_frame_);
  }

  Status finish(double seconds) {
    Engine& engine = game_->engine();
    // It repeats whatever has stopped the Engine since.
    if (Status healthy = engine.start(); !healthy) return healthy;
    const std::uint64_t hash = engine.world().state_hash();
    const std::size_t entities = engine.world().size();
    if (!arguments_.screenshot.empty()) {
      if (Status saved = engine.save_picture(arguments_.screenshot); !saved) return saved;
    }
    const bool counted = engine.options().frames != 0;
    if (arguments_.json) {
      std::fprintf(results_,
                   "{\"frames\": %" PRIu64 ", \"entities\": %zu, \"state_hash\": \"%016" PRIx64
                   "\", \"script_errors\": %zu, \"total_ms\": %.0f}\n",
                   frames_, entities, hash, game_->scripts().problems().size(), seconds * 1000);
    } else if (counted) {
      std::fprintf(results_, "frames %" PRIu64 ", entities %zu, state hash %016" PRIx64 "\n",
                   frames_, entities, hash);
    }
    std::fflush(results_);
    return counted ? first_script_error() : Status{};
  }

  Status first_script_error() {
    const std::vector<script::Message> problems = game_->scripts().problems();
    if (problems.empty()) return {};
    return Error{"a script failed: " + to_string(problems.front())};
  }

  const Arguments& arguments_;
  std::FILE* results_;
  std::optional<Supervision> supervision_;
  std::unique_ptr<Game> game_;
  std::uint64_t frames_ = 0;
  std::string place_;
  WallClock::time_point next_frame_;
};

}  // namespace

Status play(const Arguments& arguments) { return Player(arguments).play(); }

}  // namespace vitrine::host
