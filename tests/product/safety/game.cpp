// Uses each way to make a World, and says how many sockets and threads the process has meanwhile.
// With an argument it also asks each for a Probe. It is built with the probe and without.
#include <VECS.h>
#include <vitrine/vitrine.hpp>
#ifdef WITH_ENTT
#include <entt/entity/registry.hpp>
#include <vitrine/entt.hpp>
#endif
#ifdef WITH_C
#include <vitrine/vitrine.h>
#endif

#include <cstdio>
#include <filesystem>
#include <optional>

namespace {

struct Position {
  float x = 0;
};

struct Usage {
  int sockets = 0;
  int threads = 0;
};

Usage usage_now() {
  namespace fs = std::filesystem;
  Usage usage;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("/proc/self/fd")) {
    usage.sockets += fs::read_symlink(entry, ignored).string().starts_with("socket:");
  }
  for ([[maybe_unused]] const auto& entry : fs::directory_iterator("/proc/self/task")) {
    ++usage.threads;
  }
  return usage;
}

void report(const char* way, const Usage& before) {
  const Usage now = usage_now();
  std::printf("%s: %s, %s\n", way, now.sockets > before.sockets ? "sockets" : "no socket",
              now.threads > before.threads ? "threads" : "no thread");
}

void use_world(bool asks, const Usage& before) {
  vitrine::World world;
  std::optional<vitrine::Probe> probe;
  if (asks) probe.emplace(world);
  world.spawn(Position{});
  {
    const vitrine::Scope scope{world, "move"};
    world.query<Position>().each([](Position& position) { ++position.x; });
  }
  vitrine::log("moved");
  world.end_frame();
  report("World", before);
  if (!probe) return;
  (void)probe->wait_for_recording(0);
  if (probe->connected() || probe->holds_game()) return;
  std::fprintf(stderr, "%s\n", probe->save_recording("never.vrec").error().message.c_str());
}

void use_vecs(bool asks, const Usage& before, int port) {
  vecs::Registry registry;
  if (asks) vecs::GetConsoleComm(&registry, "127.0.0.1", port);
  (void)registry.Insert(Position{});
  report("VECS.h", before);
}

#ifdef WITH_ENTT
void use_entt(bool asks, const Usage& before) {
  entt::registry registry;
  registry.emplace<Position>(registry.create());
  std::optional<vitrine::EnttProbe<Position>> probe;
  if (asks) probe.emplace(registry).end_frame();
  report("EnTT", before);
}
#endif

#ifdef WITH_C
void use_c(bool asks, const Usage& before) {
  vitrine_world* world = nullptr;
  if (vitrine_world_create(&world) != VITRINE_OK) return;
  if (asks && vitrine_probe_attach(world, nullptr) != VITRINE_OK) return;
  if (vitrine_end_frame(world) == VITRINE_OK) report("C", before);
  (void)vitrine_world_destroy(world);
}
#endif

}  // namespace

int main(int count, char** arguments) {
  const Usage before = usage_now();
  const bool asks = count > 1;
  use_world(asks, before);
  use_vecs(asks, before, asks ? std::atoi(arguments[1]) : 0);
#ifdef WITH_ENTT
  use_entt(asks, before);
#endif
#ifdef WITH_C
  use_c(asks, before);
#endif
}
