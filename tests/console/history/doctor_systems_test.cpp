// The checks of systems. Each has a sick game and healthy look-alikes.
#include <algorithm>

#include "console/history/game.hpp"

namespace vitrine::diagnosis {
namespace {

struct Crate {};
struct Camera {
  float x;
};

TEST(Doctor, FindsASystemThatMatchesNothingAndSaysWhy) {
  Game game;
  game.world.spawn(Position{}, Frozen{});
  game.world.spawn(Velocity{}, Frozen{});
  game.schedule.add("move", move);
  game.schedule.add("heal", [](Health&) {});
  game.schedule.add("slide", [](const Position&, Without<Frozen>) {});
  game.schedule.add("once", [] {});
  game.schedule.add("newcomers", [](const Position&, Added<Position>) {});
  game.schedule.add("off", [](Health&) {});
  game.schedule.set_enabled("off", false);
  EXPECT_THAT(game.findings(5),
              ElementsAre(is_finding("unmatched_system heal 5 heal", "No entity ever had"),
                          is_finding("unmatched_system move 5 move", "lacks Velocity"),
                          is_finding("unmatched_system slide 5 slide", "shut out by Frozen")));
}

TEST(Doctor, PassesOverAnIdleSystemThatSaysSoWhateverItsName) {
  Game game;
  game.schedule.add("rage", [](Health&) {}).may_match_nothing();
  game.schedule.add("engine.thrust", [](Velocity&) {});
  EXPECT_THAT(game.findings(5),
              ElementsAre(is_finding("unmatched_system engine.thrust 5 engine.thrust",
                                     "No entity ever had")));
}

struct Horde : Game {
  Horde() {
    world.spawn_n(5, Orc{}, Position{}, Velocity{1, 0});
    schedule.add("move", move);
  }
  void add_chase() {
    schedule.add("chase", [](Velocity& v, const Position&, Without<Hero>) { v.dx += 1; })
        .before("move");
  }
};

TEST(Doctor, FindsTheSystemThatAStrangerStartsToMatchButNotTheGeneralOne) {
  for (const bool spawned : {false, true}) {
    Horde game;
    game.add_chase();
    game.world.spawn(Hero{}, Position{}, Velocity{});
    const Entity crate = spawned ? Entity() : game.world.spawn(Crate{}, Position{});
    game.at_frame(20, "kick", [&] {
      spawned ? (void)game.world.spawn(Crate{}, Position{}, Velocity{})
              : game.world.set(crate, Velocity{});
    });
    EXPECT_THAT(game.findings(25), ElementsAre(is_finding("accidental_match chase 20 #6 chase",
                                                          "add vitrine::With<Orc>")));
  }
}

TEST(Doctor, NamesNoFilterWhereItCannotTellWhichSystemIsMeantForAStranger) {
  Horde game;
  game.add_chase();
  const Entity crate = game.world.spawn(Crate{}, Position{});
  game.at_frame(20, "kick", [&] { game.world.set(crate, Velocity{}); });
  EXPECT_THAT(
      game.findings(25),
      ElementsAre(
          is_finding("accidental_match chase 20 #5 chase", "It entered move in the same way"),
          is_finding("accidental_match move 20 #5 move", "It entered chase in the same way")));
}

TEST(Doctor, TakesNoVariantNorAKindMadeForTheSystemForAnAccident) {
  Horde game;
  game.at_frame(20, "freeze", [&] { game.world.set(Entity(0, 0), Frozen{}); });
  game.at_frame(21, "elite", [&] { game.world.spawn(Orc{}, Position{}, Velocity{}, Health{}); });
  game.at_frame(22, "throw", [&] { game.world.spawn(Crate{}, Position{}, Velocity{}); });
  EXPECT_THAT(game.findings(25), IsEmpty());
}

TEST(Doctor, TakesNoStatusEffectOnANewKindForAnAccident) {
  Horde game;
  const Entity hero = game.world.spawn(Hero{}, Position{});
  game.schedule.add("burn", [](Health& health, const Position&) { --health.hp; }).after("move");
  game.at_frame(3, "ignite orc", [&] { game.world.set(Entity(0, 0), Health{}); });
  game.at_frame(20, "ignite hero", [&] { game.world.set(hero, Health{}); });
  EXPECT_THAT(game.findings(25), IsEmpty());
}

void clamp_position(Position& p) { p.x = std::min(p.x, 2.0F); }

TEST(Doctor, FindsTwoUnorderedSystemsThatChangeOneValue) {
  Horde game;
  game.schedule.add("clamp", clamp_position);
  game.schedule.add("gust", [](Velocity& v) { v.dx += 1; }).before("move");
  EXPECT_THAT(game.findings(10),
              ElementsAre(is_finding("undeclared_order clamp 2 #0 clamp",
                                     "move changed Position.x of #0 from 2 to 5")));
}

TEST(Doctor, AcceptsAnOrderThatIsDeclaredOrDoesNotMatter) {
  const std::vector<std::function<void(Schedule&)>> ways{
      [](Schedule& s) { s.add("clamp", clamp_position).after("move"); },
      [](Schedule& s) { s.add("clamp", clamp_position).in("post_update"); },
      [](Schedule& s) {
        s.add("between", [] {}).after("move").before("clamp");
        s.add("clamp", clamp_position);
      },
      [](Schedule& s) { s.add("other field", [](Position& p) { p.y = p.y * 2 + 1; }); },
      [](Schedule& s) { s.add("constant drift", [](Position& p) { p.x += 0.1F; }); },
      [](Schedule& s) { s.add("friction", [](Velocity& v) { v.dx *= 0.9F; }); },
      [](Schedule& s) {
        s.add("spring", [](Velocity& v, const Position& p) { v.dx -= p.x / 9; });
      }};
  for (std::size_t i = 0; i < ways.size(); ++i) {
    Horde game;
    ways[i](game.schedule);
    EXPECT_THAT(game.findings(10), IsEmpty()) << "way " << i;
  }
}

TEST(Doctor, FindsASystemThatReadsAValueAFrameLate) {
  for (const bool late : {false, true}) {
    Game game;
    game.world.spawn(Camera{-1}, Position{}, Velocity{1, 0});
    if (!late) game.schedule.add("move", move);
    game.schedule.add("follow", [](Camera& camera, const Position& p) { camera.x = p.x; });
    if (late) {
      game.schedule.add("move", move);
      EXPECT_THAT(game.findings(6), ElementsAre(is_finding("undeclared_order move 1 #0 move",
                                                           "add .before(\"move\") to follow")));
    } else {
      EXPECT_THAT(game.findings(6), IsEmpty());
    }
  }
}

TEST(Doctor, SaysWhatItCouldNotCheck) {
  Horde game;
  EXPECT_THAT(examine(game.record(3, false))->notes,
              ElementsAre(HasSubstr("50 frames"), HasSubstr("order")));
  EXPECT_THAT(examine(game.record(50))->notes, IsEmpty());
}

}  // namespace
}  // namespace vitrine::diagnosis
