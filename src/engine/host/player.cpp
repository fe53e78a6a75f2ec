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

namespace vitrine::host {
namespace {

using WallClock = std::chrono::steady_clock;

// With --json, stdout holds the result alone, and what the game prints goes to stderr.
std::FILE* take_result_stream(const Arguments& arguments) {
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
  }

  Status play(const Driver& driver) {
    Result<std::unique_ptr<Game>> loaded = Game::load(arguments_.game);
    if (!loaded) return loaded.error();
    game_ = std::move(*loaded);
    if (Status ordered = game_->engine().schedule().check(); !ordered) return ordered;
    const GameLoop loop{[this] { return attach_probe(); }, [this] { return frame(); }};
    if (Status ran = driver ? driver(*game_, loop) : run_alone(); !ran) return ran;
    if (arguments_.check) return first_script_error();
    return finish(std::chrono::duration<double>(WallClock::now() - began_).count());
  }

 private:
  Status run_alone() {
    attach_probe();
    if (Status started = game_->engine().start(); !started || arguments_.check) return started;
    while (const GameLoop::Due due = frame()) std::this_thread::sleep_until(*due);
    return {};
  }

  const Probe* attach_probe() {
    return arguments_.packaged || arguments_.check ? nullptr : &game_->attach_probe();
  }

  GameLoop::Due frame() {
    if (frames_ == 0) began_ = WallClock::now();
    const std::uint64_t before = game_->engine().world().frame();
    const bool goes_on = game_->step();
    if (goes_on || game_->engine().world().frame() != before) ++frames_;
    if (!goes_on) return std::nullopt;
    // With no window and no last frame, it is a server, and keeps real time.
    const EngineOptions& options = game_->engine().options();
    if (options.display != Display::window && options.frames == 0) {
      const std::chrono::duration<double> step{1 / options.steps_per_second};
      next_frame_ = std::max(next_frame_ + std::chrono::duration_cast<WallClock::duration>(step),
                             WallClock::now());
    }
    return next_frame_;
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
  std::unique_ptr<Game> game_;
  std::uint64_t frames_ = 0;
  WallClock::time_point began_;
  WallClock::time_point next_frame_;
};

}  // namespace

Status play(const Arguments& arguments, const Driver& driver) {
  return Player(arguments).play(driver);
}

}  // namespace vitrine::host
