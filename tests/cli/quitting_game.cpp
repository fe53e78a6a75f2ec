// quitting_game LOOP HOW DETAIL [FILE]: a Health falls below 0 in frame 5, which never ends. LOOP
// is schedule, parallel or own. HOW is exit, throw (caught in main), signal (whose handler calls
// exit), blocked (exit, with that signal blocked), thread (which calls exit), or with FILE: save,
// segv, uncaught. With "whole", it ends before frame 5. DETAIL is 1 or 0.
#include <vitrine/vitrine.hpp>

#include <sys/resource.h>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <thread>

struct Health {
  int hp;
};
struct Tick {
  int count;
};

namespace {

void quit(const std::string& how, vitrine::Probe& probe, const std::string& file) {
  if (how == "throw" || how == "uncaught") throw std::runtime_error("game over");
  if (how == "signal") std::raise(SIGTERM);
  if (how == "segv") std::raise(SIGSEGV);
  if (how == "thread") std::thread([] { std::exit(0); }).join();
  if (how == "save") std::_Exit(probe.save_recording(file) ? 0 : 1);
  std::exit(0);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  const std::string loop = argv[1];
  const std::string how = argv[2];
  const std::string file = argc > 4 ? argv[4] : "";
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(SIGSEGV, SIG_DFL);                    // in place of a sanitizer's
  std::signal(SIGTERM, [](int) { std::exit(0); });  // NOLINT(bugprone-signal-handler): as games do

  if (how == "blocked") {
    sigset_t term;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &term, nullptr);
  }

  static vitrine::World& world = *new vitrine::World;  // It outlives the exit of any thread.
  const vitrine::Entity hero = world.spawn(Health{4});
  static vitrine::Probe probe{world,
                              {.recorder = {.detail = argv[3][0] == '1', .crash_file = file}}};
  if (file.empty() && !probe.wait_for_recording(60)) return 2;
  const auto game_over = [&](const Health& health) {
    if (health.hp < 0) quit(how, probe, file);
  };
  vitrine::Schedule schedule;
  schedule.set_parallel(loop == "parallel");
  schedule.add("hurt", [](Health& health) { --health.hp; });
  schedule.add("game_over", game_over);
  auto ticks = world.reader<Tick>();
  const auto play = [&] {
    for (int frame = 1; frame <= (how == "whole" ? 4 : 5); ++frame) {
      if (loop != "own") {
        schedule.run(world, 0.01);
        continue;
      }
      world.send(Tick{frame});
      for (const Tick& tick : ticks) world.get<Health>(hero).hp = 4 - tick.count;
      game_over(world.get<Health>(hero));
      world.end_frame();
    }
    return 0;
  };
  if (how != "throw") return play();
  try {
    return play();
  } catch (const std::runtime_error&) {
    return 0;
  }
}
