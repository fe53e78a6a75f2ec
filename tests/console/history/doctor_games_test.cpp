// Whole games, written without a thought for the doctor. A correct one has no error, and one with a
// leak has just that.
#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "console/history/game.hpp"

namespace vitrine::diagnosis {
namespace town {

struct Settler {};
struct Bandit {};
struct Hunger {
  float level;
};
struct Goal {
  Position at;
};
struct Threat {
  float distance = std::numeric_limits<float>::infinity();
  Entity last_seen;
};
struct Arrow {
  Entity target;
  int frames_left;
};
struct Signpost {
  int job;
};
struct Dragon {
  int rage;
};
struct Fuse {
  float seconds;
};
struct Ember {
  float age, lifetime;
};

// Reflection cannot see into it.
class Flight {
 public:
  void advance(float by) { distance_ += by; }

 private:
  float distance_ = 1;
};

}  // namespace town
namespace {

using namespace town;

struct Town : Game {
  explicit Town(bool leaks) {
    for (int i = 0; i < 12; ++i) add_settler();
    const Entity bandit = world.prefab(Bandit{}, Position{40, 0}, Velocity{}, Health{3});
    schedule.add("raid", [this, bandit](Time time) {
      for (int i = 0; i < 5 && time.frame % 120 == 60; ++i) world.instantiate(bandit);
    });
    schedule.add("look", [](Threat& threat, const Position& p, Bandits bandits) {
      threat.distance = Threat().distance;
      bandits.each([&](Entity other, const Position& at) {
        const float distance = std::hypot(at.x - p.x, at.y - p.y);
        if (distance < threat.distance) threat = {distance, other};
      });
    });
    add_walking(leaks);
    add_fighting();
  }

  void add_settler() {
    world.spawn(Settler{}, place(), Velocity{}, Goal{place()}, Hunger{}, Threat{});
  }

 private:
  using Bandits = Query<const Position, With<Bandit>>;

  Position place() {
    return {static_cast<float>(random_() % 9), static_cast<float>(random_() % 9)};
  }

  void add_walking(bool leaks) {
    schedule.add("plan", [this](Goal& goal, const Position& p, Commands commands) {
      if (std::hypot(goal.at.x - p.x, goal.at.y - p.y) > 1) return;
      goal.at = place();
      commands.spawn(Signpost{1}, goal.at);
    });
    schedule.add("walk", [](Velocity& v, const Position& p, const Goal& goal) {
      v = {(goal.at.x - p.x) / 16, (goal.at.y - p.y) / 16};
    });
    schedule.add("charge", [](Velocity& v, const Position& p, With<Bandit>) {
      v = {-p.x / 50, -p.y / 50};
    });
    schedule.add("drag", [](Velocity& v) { v = {v.dx * 0.9F, v.dy * 0.9F}; });
    schedule.add("move", move);
    schedule.add("starve", [](Hunger& hunger) { hunger.level += 0.01F; });
    schedule.add("eat", [](Hunger& hunger) { hunger.level *= 0.98F; });
    schedule.add("tidy", [leaks](Entity entity, const Signpost& post, Commands commands) {
      if (post.job == (leaks ? 0 : 1)) commands.destroy(entity);
    });
  }

  void add_fighting() {
    schedule.add("shoot",
                 [](const Threat& threat, const Position& p, Commands commands, Time time) {
                   if (threat.distance < 30 && time.frame % 10 == 0)
                     commands.spawn(Arrow{threat.last_seen, 15}, p, Velocity{1, 0});
                 });
    schedule.add("strike", [this](Entity entity, Arrow& arrow, Commands commands) {
      if (--arrow.frames_left > 0) return;
      if (Health* health = world.try_get<Health>(arrow.target)) --health->hp;
      commands.destroy(entity);
    });
    schedule.add("bury", [](Entity entity, const Health& health, Commands commands) {
      if (health.hp <= 0) commands.destroy(entity);
    });
    schedule.add("enrage", [](Dragon& dragon) { ++dragon.rage; });
  }

  std::minstd_rand random_{3};
};

TEST(DoctorGames, ACorrectTownGetsOnlyAdviceAndIsNotToldToNarrowASystem) {
  const std::vector<Finding> findings = Town(false).findings(400);
  EXPECT_THAT(findings, testing::Each(is_advice()));
  for (const FindingKind kind : {FindingKind::infinity, FindingKind::dead_reference,
                                 FindingKind::undeclared_order, FindingKind::unmatched_system}) {
    EXPECT_THAT(findings, testing::Contains(testing::Field(&Finding::kind, kind)));
  }
  EXPECT_THAT(findings, testing::Each(testing::Field(&Finding::kind,
                                                     testing::Ne(FindingKind::accidental_match))));
}

TEST(DoctorGames, ALeakComesFirstAndIsTheOnlyError) {
  const Report report = *examine(Town(true).record(400));
  ASSERT_GT(report.findings.size(), 4U);
  EXPECT_THAT(report.findings[0], is_error());
  EXPECT_EQ(report.findings[0].subject, "Position, Signpost");
  EXPECT_EQ(report.error_count(), 1U);
}

TEST(DoctorGames, KeepingEachOrderAsAdvisedChangesNothingAndEndsTheAdvice) {
  const auto play = [](const std::vector<Finding>& cures) {
    Game game;
    game.world.spawn(Position{}, Velocity{1, 0}, Goal{});
    const auto add = [&](const std::string& name, auto body) {
      auto system = game.schedule.add(name, body);
      for (const Finding& finding : cures) {
        for (const char* other : {"follow", "move", "halve"}) {
          const std::string rest = std::string("(\"") + other + "\") to " + name + '.';
          if (finding.cure.starts_with("To keep this order, add .after" + rest))
            system.after(other);
          if (finding.cure.starts_with("To keep this order, add .before" + rest))
            system.before(other);
        }
      }
    };
    add("follow", [](Goal& goal, const Position& p) { goal.at = p; });
    add("move", move);
    add("halve", [](Position& p) { p.x /= 2; });
    std::vector<Finding> findings = game.findings(10);
    const Entity only(0, 0);
    return std::tuple(findings, game.world.get<Goal>(only).at.x, game.world.get<Position>(only).x);
  };
  const auto [advice, goal, position] = play({});
  EXPECT_THAT(advice, testing::SizeIs(2));
  EXPECT_THAT(play(advice), testing::FieldsAre(IsEmpty(), goal, position));
}

TEST(DoctorGames, ATownThatGrowsIsNoLeak) {
  Town game(false);
  game.schedule.add("arrive", [&](Time time) {
    if (time.frame % 10 == 9) game.add_settler();
  });
  const std::vector<Finding> findings = game.findings(400);
  EXPECT_THAT(findings, testing::Each(is_advice()));
  EXPECT_THAT(findings.at(0).message, HasSubstr("the oldest are still active"));
}

// One of `first` is fired in each frame, and lasts until `is_spent`.
template <class Shot, class Spent>
std::vector<Finding> findings_of_firing(Shot first, int frames, Spent is_spent) {
  Game game;
  game.schedule.add("fire", [=](Commands commands) {
    commands.spawn(first, Position{}, Velocity{1, 1});
  });
  game.schedule.add("move", move);
  game.schedule
      .add("expire",
           [=](Entity entity, Shot& shot, const Position& p, Commands commands) {
             if (is_spent(shot, entity, p)) commands.destroy(entity);
           })
      .after("move");
  return game.findings(frames);
}

TEST(DoctorGames, ShotsThatAreStillInFlightAreNoLeak) {
  const auto is_doubted = [](const char* reason) {
    return ElementsAre(AllOf(is_advice(), testing::Field(&Finding::message, HasSubstr(reason))));
  };
  const auto burnt = [](Fuse& fuse, Entity, Position) { return (fuse.seconds -= 1.0F / 60) <= 0; };
  EXPECT_THAT(findings_of_firing(Fuse{10}, 300, burnt),
              is_doubted("Fuse.seconds is still running out"));
  const auto aged = [](Ember& ember, Entity, Position) {
    return (ember.age += 1.0F / 60) > ember.lifetime;
  };
  EXPECT_THAT(findings_of_firing(Ember{0, 10}, 300, aged),
              is_doubted("Ember.age is still running out"));
  const auto gone = [](Health&, Entity, Position p) { return p.x > 90; };
  EXPECT_THAT(findings_of_firing(Health{1}, 80, gone), is_doubted("none of them grow old"));
  EXPECT_THAT(findings_of_firing(Health{1}, 300, gone), IsEmpty());
}

TEST(DoctorGames, WhatCannotBeSeenIntoIsNotTakenToLieStill) {
  const auto drifts = [](Flight& flight, Entity, Position) {
    flight.advance(1);
    return false;
  };
  EXPECT_THAT(findings_of_firing(Flight(), 200, drifts), ElementsAre(is_error()));
  const auto patrols = [](Flight& flight, Entity, Position p) {
    flight.advance(std::sin(p.x / 5));
    return false;
  };
  EXPECT_THAT(findings_of_firing(Flight(), 200, patrols), ElementsAre(is_advice()));
}

TEST(DoctorGames, ShotsThatMissOrOutliveTheirTimerAreALeak) {
  int shots = 0;
  const auto hits = [&](Health&, Entity, Position p) { return p.x == 10 && ++shots % 3 != 0; };
  EXPECT_THAT(findings_of_firing(Health{1}, 300, hits),
              ElementsAre(AllOf(is_error(), testing::Field(&Finding::message,
                                                           HasSubstr("lived over 9 frames")))));
  const auto steps_over = [](Health& glow, Entity, Position) { return (glow.hp -= 2) == 0; };
  EXPECT_THAT(findings_of_firing(Health{25}, 300, steps_over), ElementsAre(is_error()));
}

}  // namespace
}  // namespace vitrine::diagnosis
