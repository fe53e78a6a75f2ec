// How long a million EnTT entities take from the console's request until they can be queried.
#include <vitrine/entt.hpp>

#include "console/hub/hub.hpp"
#include "console/query/filter.hpp"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>

#include "timing.hpp"

namespace {

// With `shuffled`, each pool has an order of its own, as after a long game.
void populate(entt::registry& registry, std::size_t count, bool shuffled) {
  std::vector<entt::entity> ids(count);
  registry.create(ids.begin(), ids.end());
  std::mt19937 random(1);
  const auto fill = [&](auto make) {
    if (shuffled) std::shuffle(ids.begin(), ids.end(), random);
    for (const entt::entity id : ids) {
      registry.emplace<decltype(make(0))>(id, make(static_cast<int>(entt::to_entity(id))));
    }
  };
  fill([](int i) { return i; });
  fill([](int i) { return i * 0.5; });
  fill([](int i) { return static_cast<float>(i) * 0.25F; });
  fill([](int i) { return "entity " + std::to_string(i); });
}

bool report_snapshot(vitrine::hub::Connection& game, std::size_t count, const char* label) {
  const vitrine::bench::Stopwatch watch;
  const vitrine::hub::Capture capture = *game.take_snapshot(std::chrono::seconds(60));
  const vitrine::analysis::View view(capture.snapshot);
  view.build_indices();
  const double ready = watch.ms();
  std::printf("%-28s %10.1f %10.1f %10.1f\n", label, capture.timings.pause_ms,
              capture.timings.total_ms, ready);
  return view.row_count() == count &&
         vitrine::analysis::filter_rows(view, "int < 100")->size() == 100;
}

bool measure(std::size_t count, bool shuffled) {
  vitrine::hub::Hub hub;
  if (!hub.listen("127.0.0.1:0")) return false;
  entt::registry registry;
  populate(registry, count, shuffled);
  vitrine::EnttProbe<int, double, float, std::string> probe{registry,
                                                            {.address = to_string(*hub.address())}};
  const std::jthread frames([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); probe.end_frame())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  });
  const auto game = hub.wait_for_game(std::chrono::seconds(60));
  return game &&
         report_snapshot(*game, count,
                         shuffled ? "shuffled pools, first" : "ordered pools, first") &&
         report_snapshot(*game, count, "  second") && report_snapshot(*game, count, "  third");
}

}  // namespace

int main(int argc, char** argv) {
  const bool quick = argc == 2 && std::string_view(argv[1]) == "--quick";
  if (argc > 1 && !quick) {
    std::fprintf(stderr, "usage: entt_bench [--quick]\n");
    return 2;
  }
  unsetenv("VITRINE_CONSOLE");
  const std::size_t count = quick ? 100'000 : 1'000'000;
  std::printf(
      "%zu EnTT entities of int, double, float and std::string, in ms (target: a million under "
      "300)\n",
      count);
  std::printf("%-28s %10s %10s %10s\n", "", "pause", "arrived", "indexed");
  if (measure(count, false) && measure(count, true)) return 0;
  std::fprintf(stderr, "entt_bench: the snapshot did not hold the game's entities\n");
  return 1;
}
