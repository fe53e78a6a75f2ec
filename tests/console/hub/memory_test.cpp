#include "console/hub/harness.hpp"
#include "console/hub/particle_source.hpp"

#include <vitrine/probe.hpp>

namespace vitrine::test {
namespace {

// Fresh memory for the next console's first snapshot would stall a frame.
TEST(SnapshotMemory, OutlastsAConsoleForAWhile) {
  struct : particles::ParticleSource {
    void release_memory() override { ++releases; }
    std::atomic<int> releases{0};
  } source;
  Console console;
  Probe probe{source, {.address = console.address()}};
  const GameThread game([&] { probe.end_frame(); });
  const auto first = console.game();
  capture_of(*first);
  console.hub->forget(*first);
  capture_of(*console.game());
  EXPECT_EQ(source.releases, 0);

  console.hub.reset();
  EXPECT_TRUE(eventually([&] { return source.releases == 1; }));
}

}  // namespace
}  // namespace vitrine::test
