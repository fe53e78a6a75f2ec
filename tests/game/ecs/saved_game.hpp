// The game whose saves are in samples/. They are frozen, so it must not change either.
#pragma once

#include <vitrine/ecs.hpp>

namespace saved_game {

struct Coin {};
struct Purse {
  int coins = 0;
};
struct Tally {
  int early = 0;
  int late = 0;
  int changes = 0;
  int startups = 0;
  double elapsed = 0;
};

inline vitrine::Schedule make_schedule() {
  using namespace vitrine;
  Schedule schedule;
  schedule.add("start", [](Res<Tally> tally) { ++tally->startups; }).in("startup");
  schedule.add("early", [](EventReader<Coin> coins, Res<Tally> tally) {
    for ([[maybe_unused]] const Coin& coin : coins) ++tally->early;
  });
  schedule.add("count", [](Changed<Purse>, Res<Tally> tally) { ++tally->changes; });
  schedule.add("pick up", [](Purse& purse, EventWriter<Coin> coins, Time time) {
    if (time.frame != 0 || purse.coins != 0) return;
    ++purse.coins;
    coins.send({});
  });
  schedule.add("late", [](EventReader<Coin> coins, Res<Tally> tally, Time time) {
    for ([[maybe_unused]] const Coin& coin : coins) ++tally->late;
    tally->elapsed = time.elapsed;
  });
  return schedule;
}

inline void play_first_frame(vitrine::World& world, vitrine::Schedule& schedule) {
  world.set_resource(Tally{});
  world.spawn(Purse{0});
  world.spawn(Purse{5});
  schedule.run(world, 0.5);
}

}  // namespace saved_game
