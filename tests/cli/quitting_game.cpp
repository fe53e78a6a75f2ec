// quitting_game HOW DETAIL [FILE]: the system "hurt" takes a Health below 0 in frame 5, and that
// frame never ends. HOW is exit, throw (caught in main), signal (whose handler calls exit), worker
// (which calls exit), break (from a loop without a Schedule), or with FILE: save, segv, uncaught.
// With "whole", that loop ends between frames. DETAIL is 1 or 0.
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

void play_own_loop(vitrine::World& world, vitrine::Entity hero, bool breaks) {
  auto ticks = world.reader<Tick>();
  for (int frame = 1; frame <= (breaks ? 5 : 4); ++frame) {
    world.send(Tick{frame});
    for (const Tick& tick : ticks) world.get<Health>(hero).hp = 4 - tick.count;
    if (world.get<Health>(hero).hp < 0) break;
    world.end_frame();
  }
}

void quit(const std::string& how, vitrine::Probe& probe, const std::string& file) {
  if (how == "throw" || how == "uncaught") throw std::runtime_error("game over");
  if (how == "signal") std::raise(SIGTERM);
  if (how == "segv") std::raise(SIGSEGV);
  if (how == "worker") std::thread([] { std::exit(0); }).join();
  if (how == "save") std::_Exit(probe.save_recording(file) ? 0 : 1);
  std::exit(0);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const std::string how = argv[1];
  const std::string file = argc > 3 ? argv[3] : "";
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(SIGSEGV, SIG_DFL);                    // in place of a sanitizer's
  std::signal(SIGTERM, [](int) { std::exit(0); });  // NOLINT(bugprone-signal-handler): as games do

  vitrine::World world;
  const vitrine::Entity hero = world.spawn(Health{4});
  vitrine::Probe probe{world, {.recorder = {.detail = argv[2][0] == '1', .crash_file = file}}};
  if (file.empty() && !probe.wait_for_recording(60)) return 2;
  if (how == "break" || how == "whole") {
    play_own_loop(world, hero, how == "break");
    return 0;
  }
  vitrine::Schedule schedule;
  schedule.add("hurt", [](Health& health) { --health.hp; });
  schedule.add("game_over", [&](const Health& health) {
    if (health.hp < 0) quit(how, probe, file);
  });
  const auto play = [&] {
    for (;;) schedule.run(world, 0.01);
  };
  if (how != "throw") play();
  try {
    play();
  } catch (const std::runtime_error&) {
    return 0;
  }
}
