#include "scenes.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace study {
namespace {

TEST(Study, AllDesignsFindTheSameContactsOnAFrozenScene) {
  for (const bool publish_all : {true, false}) {
    const ArenaOptions arena{.bodies = 400};
    for (const Design& design : designs()) {
      const auto simulation =
          design.make({.view = arena_size(arena), .push = 0, .publish_all = publish_all}, 1);
      fill_arena(*simulation, arena);
      simulation->prepare();
      simulation->collide();
      std::vector<BodyPair> found = simulation->contacts();
      std::sort(found.begin(), found.end());

      const std::vector<Vec2> at = simulation->positions();
      std::vector<BodyPair> expected;
      for (std::uint32_t a = 0; a < at.size(); ++a) {
        for (std::uint32_t b = 0; b < at.size(); ++b) {
          const Vec2 apart = at[a] - at[b];
          const bool touches = a != b && glm::dot(apart, apart) <= 32 * 32;
          if (touches && (publish_all || a == 0 || b == 0)) expected.emplace_back(a, b);
        }
      }
      EXPECT_GT(expected.size(), publish_all ? 2500U : 4U);
      EXPECT_EQ(found, expected) << design.name;
      simulation->clean_up();
      if (!design.is_engine) {
        EXPECT_TRUE(simulation->contacts().empty()) << design.name;
      }
    }
  }
}

TEST(Study, AllDesignsPushByThreeQuartersOfTheDepth) {
  for (const Design& design : designs()) {
    const auto simulation = design.make({}, 1);
    for (const Vec2 at : {Vec2{24, 0}, Vec2{0, 300}, Vec2{16, 300}}) simulation->add({.at = at});
    FrameMeter{}.run_frame(*simulation);
    const std::vector<Vec2> at = simulation->positions();
    EXPECT_EQ(at[0], Vec2{0}) << design.name;
    EXPECT_NEAR(at[1].x, 30 - 0.008, 0.002) << design.name;  // It walked 0.032 inwards first.
    EXPECT_NEAR(at[2].x, -6, 0.002) << design.name;
    EXPECT_NEAR(at[3].x, 22, 0.002) << design.name;
  }
}

TEST(Study, TheSceneGrowsAsPublishedWithAsManySystems) {
  const auto simulation = find_design("I6")->make({}, 1);
  Spawner spawner{1};
  FrameMeter meter;
  for (int frame = 0; frame < 300; ++frame) {
    spawner.attempt(*simulation);
    meter.run_frame(*simulation);
  }
  EXPECT_NEAR(static_cast<double>(simulation->positions().size()), 242, 15);

  std::vector<std::size_t> systems;
  for (const Design& design : designs().first(6)) systems.push_back(design.make({}, 1)->systems());
  EXPECT_EQ(systems, (std::vector<std::size_t>{3, 3, 3, 4, 8, 8}));
}

TEST(Study, ACounterGivesWhatHappenedSinceItWasLastRead) {
  Counter faults{Counter::Event::page_faults};
  if (!faults.take()) GTEST_SKIP() << "performance counters are not allowed here";
  const std::vector<char> fresh(40 << 20, 1);
  const std::uint64_t while_filling = faults.take().value_or(0);
  EXPECT_GE(while_filling, 10U);
  EXPECT_LT(faults.take().value_or(while_filling), while_filling);
  EXPECT_EQ(fresh.back(), 1);
}

}  // namespace
}  // namespace study
