// The checks of values, populations and storage. Each has a sick game and a healthy look-alike.
#include <cmath>
#include <deque>
#include <random>

#include "console/history/game.hpp"
#include "console/query/filter.hpp"

namespace vitrine::diagnosis {

struct Route {
  std::vector<Position> points;
};
struct Target {
  std::optional<Entity> entity;
};
struct Loose {
  bool alive;
  double mass;
  bool awake;
};
struct Tight {
  double mass;
  bool alive;
};
struct alignas(32) Aligned {
  bool alive;
  double mass;
  bool awake;
};
struct Stunned {
  static constexpr ComponentOptions vitrine_options{.storage = Storage::sparse};
};

namespace {

TEST(Doctor, FindsNanAndInfinityInASnapshotHoweverDeep) {
  Game game;
  game.world.spawn(Position{1, 2}, Route{{{0, 0}}});
  EXPECT_THAT(game.findings_now(), IsEmpty());
  game.world.spawn(Route{{{0, 0}, {1, NAN}}});
  game.world.set_resource(Velocity{INFINITY, 0});
  EXPECT_THAT(game.findings_now(),
              ElementsAre(is_finding("nan Route 0 #1", "Route.points[1].y of #1 is NaN"),
                          is_finding("infinity Velocity 0", ".dx is infinite")));
}

TEST(Doctor, TracesANanToItsSourceAndReportsItsSpreadWithIt) {
  Game game;
  game.world.spawn(Position{}, Velocity{});
  const Entity orc = game.world.spawn(Position{}, Velocity{});
  game.at_frame(4, "steer", [&] { game.world.get<Velocity>(orc).dy = NAN; });
  game.schedule.add("move", move);
  EXPECT_THAT(game.findings(8), ElementsAre(is_finding("nan Velocity 4 #1 steer",
                                                       "Position.y through the system move")));
}

TEST(Doctor, AnInfinityIsAnErrorOnlyIfArithmeticMadeOrSpreadIt) {
  const auto findings_of = [](float start, float factor, bool moves) {
    Game game;
    game.world.spawn(Position{}, Velocity{start, 0});
    game.schedule.add("boost", [factor](Velocity& v) { v.dx *= factor; });
    if (moves) game.schedule.add("move", move).after("boost");
    return game.findings(8);
  };
  EXPECT_THAT(findings_of(INFINITY, 1, false), ElementsAre(is_advice()));
  EXPECT_THAT(findings_of(1, INFINITY, true), ElementsAre(is_error()));
  EXPECT_THAT(findings_of(1e33F, 10, false), ElementsAre(is_error()));
}

TEST(Doctor, TheQueryOfAFindingReachesAPrefab) {
  Game game;
  game.world.prefab(Position{NAN, 0});
  const std::vector<Finding> findings = game.findings_now();
  ASSERT_THAT(findings, ElementsAre(is_error()));
  EXPECT_EQ(filter_rows(analysis::View(game.world.snapshot()), findings[0].query)->size(), 1U);
}

TEST(Doctor, FindsADeadReferenceOnlyIfItLingers) {
  for (const bool cleared : {false, true}) {
    Game game;
    const Entity prey = game.world.spawn(Orc{});
    const Entity hunter = game.world.spawn(Target{prey});
    game.world.spawn(Target{});
    game.at_frame(3, "bury", [&] { game.world.destroy(prey); });
    game.at_frame(4, "reuse", [&] { game.world.spawn(Orc{}); });
    if (cleared) {
      game.at_frame(5, "forget", [&] { game.world.get<Target>(hunter) = {}; });
      EXPECT_THAT(game.findings(12), IsEmpty());
    } else {
      EXPECT_THAT(game.findings(12),
                  ElementsAre(is_finding("dead_reference Target 3 #1 bury", "refers to #0")));
      EXPECT_THAT(game.findings_now(), ElementsAre(is_finding("dead_reference Target 12 #1")));
    }
  }
}

// change(frame) says how many orcs to spawn, or with a minus, how many of the oldest to destroy.
std::vector<Finding> findings_of_population(const std::function<int(int)>& change) {
  Game game;
  std::deque<Entity> orcs;
  game.schedule.add("breed", [&] {
    int count = change(static_cast<int>(game.world.frame()) + 1);
    for (; count > 0; --count) orcs.push_back(game.world.spawn(Orc{}));
    for (; count < 0 && !orcs.empty(); ++count, orcs.pop_front()) game.world.destroy(orcs.front());
  });
  return game.findings(120);
}

TEST(Doctor, FindsALeakThatIsSteadyLateOrPartial) {
  EXPECT_THAT(findings_of_population([](int) { return 1; }),
              ElementsAre(is_finding("growing_population Orc 1 #0 breed", "to 120 in frame 120")));
  EXPECT_THAT(findings_of_population([](int frame) { return frame > 50 ? 1 : 0; }),
              ElementsAre(is_finding("growing_population Orc 51 #0 breed")));
  EXPECT_THAT(findings_of_population([](int frame) { return frame % 3 == 0 ? -2 : 2; }),
              testing::SizeIs(1));
}

TEST(Doctor, TakesNoLoadingRampOrWaveForALeak) {
  EXPECT_THAT(findings_of_population([](int frame) { return frame % 50 == 1 ? 100 : 0; }),
              IsEmpty());
  EXPECT_THAT(findings_of_population([](int frame) { return frame < 105 ? 1 : 0; }), IsEmpty());
  EXPECT_THAT(findings_of_population([](int frame) { return frame % 40 == 5 ? -99 : 2; }),
              IsEmpty());
  std::minstd_rand random(1);
  for (int trial = 0; trial < 5; ++trial) {
    const auto drift = [&](int frame) {
      return frame == 1 ? 100 : static_cast<int>(random() % 5) - 2;
    };
    EXPECT_THAT(findings_of_population(drift), IsEmpty());
  }
}

TEST(Doctor, TakesNoSpreadingStateForALeak) {
  Game game;
  game.world.spawn_n(200, Orc{});
  game.schedule.add("freeze", [&] {
    game.world.set(Entity(static_cast<std::uint32_t>(game.world.frame()), 0), Frozen{});
  });
  EXPECT_THAT(game.findings(80), IsEmpty());
}

template <class Tag>
std::vector<Finding> findings_of_toggling(std::size_t count) {
  Game game;
  game.world.spawn_n(count, Health{1});
  game.schedule.add("stun", [](Entity e, const Health&, Commands c) { c.set(e, Tag{}); });
  game.schedule.add("wake", [](Entity e, With<Tag>, Commands c) { c.remove<Tag>(e); });
  return game.findings(10);
}

TEST(Doctor, FindsChurnWithinAFrameButNotOfASparseOrARareComponent) {
  EXPECT_THAT(
      findings_of_toggling<Frozen>(50),
      ElementsAre(is_finding("churn Frozen 1 #0 stun", "removed 500 times by the system wake")));
  EXPECT_THAT(findings_of_toggling<Stunned>(50), IsEmpty());
  EXPECT_THAT(findings_of_toggling<Frozen>(2), IsEmpty());
}

TEST(Doctor, AsksForNoChangeToATypeOfVitrinesOwn) {
  Game game;
  const std::vector<Entity> pool = [&] {
    game.world.spawn_n(50, Health{1});
    return game.world.query<Health>().entities();
  }();
  game.schedule.add("recycle", [&](Time time) {
    for (const Entity entity : pool)
      time.frame % 2 == 0 ? game.world.disable(entity) : game.world.enable(entity);
  });
  EXPECT_THAT(game.findings(10),
              ElementsAre(is_finding("churn Disabled 1 #0 recycle", "cannot be changed")));
}

TEST(Doctor, NamesAReaderThatHasLostEvents) {
  Game game;
  game.schedule.add("hud", [](EventReader<Score>) {}).when([] { return false; });
  const auto frames = [&](int count) {
    for (; count != 0; --count) {
      for (int i = 0; i < 500'000; ++i) game.world.send(Score{});
      game.schedule.run(game.world);
    }
  };
  frames(2);
  EXPECT_THAT(game.findings_now(), IsEmpty());
  frames(1);
  EXPECT_THAT(game.findings_now(),
              ElementsAre(is_finding("lost_events vitrine::diagnosis::Score 3",
                                     "451,424 events were dropped before the system \"hud\"")));
}

TEST(Doctor, FindsPaddingOnlyWhereAnotherOrderWouldSaveIt) {
  Game game;
  game.world.spawn_n(1000, Tight{}, Aligned{});
  game.world.spawn(Loose{});
  EXPECT_THAT(game.findings_now(), IsEmpty());
  game.world.spawn_n(1000, Loose{});
  EXPECT_THAT(
      game.findings_now(),
      ElementsAre(AllOf(is_finding("padding vitrine::diagnosis::Loose", "24 bytes where 16"),
                        testing::Field(&Finding::cure, HasSubstr("mass, alive, awake")))));
}

TEST(Doctor, FindsAnExplosionOfArchetypesAndWhatSplitsThem) {
  Game game;
  for (std::uint64_t i = 0; i < 256; ++i) {
    const Entity entity = game.world.spawn(Position{});
    for (std::uint64_t bit = 0; bit < 7; ++bit) {
      if ((i >> bit & 1) != 0) game.world.add(entity, game.world.tag(bit));
    }
    if (i >= 128) game.world.set(entity, Health{});
    if (i == 60) {
      EXPECT_THAT(game.findings_now(), IsEmpty());
    }
  }
  EXPECT_THAT(game.findings_now(), ElementsAre(is_finding("archetype_explosion archetypes 0",
                                                          "split by 7 run-time tags and Health")));
}

}  // namespace
}  // namespace vitrine::diagnosis
