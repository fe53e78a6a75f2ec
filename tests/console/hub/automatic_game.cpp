// A game that never names a Probe, unless it is given an argument. Built with and without NDEBUG.
#include <vitrine/vitrine.hpp>

#include <chrono>
#include <cstdio>
#include <optional>
#include <thread>

int main(int argc, char**) {
  { const vitrine::World scratch; }
  vitrine::World world;
  world.spawn(1);
  std::optional<vitrine::Probe> probe;
  if (argc > 1) probe.emplace(world, vitrine::ProbeOptions{.name = "explicit"});
  std::printf("attached: %s\n", world.listener() ? "yes" : "no");
  std::fflush(stdout);
  while (true) {
    world.end_frame();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}
