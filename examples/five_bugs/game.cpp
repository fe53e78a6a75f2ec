#include "game.hpp"

#include <algorithm>
#include <cmath>

using vitrine::Commands;
using vitrine::Entity;
using vitrine::Time;
using vitrine::With;
using vitrine::Without;

namespace {

constexpr std::size_t most_orcs = 8;

using Orcs = vitrine::Query<const Position, With<Orc>>;

struct Level {
  vitrine::World& world;
  bool fixed;
  Entity hero;
  Entity crate;

  [[nodiscard]] Position hero_position() const { return world.get<const Position>(hero); }
};

Entity spawn_orc(vitrine::World& world, Position where) {
  return world.spawn(Orc{}, where, Velocity{0, 0}, Health{20, 20});
}

Position edge_of_the_map(std::uint64_t number) {
  return {static_cast<float>(number * 37 % 120) - 60, number % 2 == 0 ? 40.0F : -40.0F};
}

void add_events(vitrine::Schedule& schedule, Level level) {
  const auto summon = [level](Orcs orcs, Time time) {
    if (orcs.count() < most_orcs) spawn_orc(level.world, edge_of_the_map(time.frame));
  };
  const auto kick = [level](Time time) {
    if (time.frame == 200) level.world.set(level.crate, Velocity{3, 0});
  };
  const auto ambush = [level](Time time) {
    if (time.frame == 300) spawn_orc(level.world, level.hero_position());
  };
  schedule.add("summon", summon).in("pre_update");
  schedule.add("kick", kick).in("pre_update");
  schedule.add("ambush", ambush).in("pre_update");
}

template <class Filter>
auto chase(Level level) {
  return [level](Velocity& v, const Position& p, Filter) {
    const Position goal = level.hero_position();
    const float distance = std::hypot(goal.x - p.x, goal.y - p.y);
    if (level.fixed && distance == 0) return;  // Bug 1: 0 / 0.
    v = {8 * (goal.x - p.x) / distance, 8 * (goal.y - p.y) / distance};
  };
}

void add_movement(vitrine::Schedule& schedule, Level level) {
  schedule.add("patrol", [](Velocity& v, const Position& p, With<Hero>) {
    if (std::abs(p.x) > 20) v.dx = p.x > 0 ? -6 : 6;
  });
  if (level.fixed) {
    schedule.add("chase", chase<With<Orc>>(level));
  } else {
    schedule.add("chase", chase<Without<Hero>>(level));  // Bug 2: not all that moves is an orc.
  }
  const auto move = [](Position& p, const Velocity& v, Time time) {
    p.x += v.dx * time.delta;
    p.y += v.dy * time.delta;
  };
  schedule.add("move", move).after("patrol").after("chase");
}

void add_turret(vitrine::Schedule& schedule, Level level) {
  const auto aim = [level](Turret& turret, Orcs orcs) {
    // Bug 3: a handle that is set may still be dead.
    if (level.fixed ? level.world.alive(turret.target) : turret.target != Entity{}) return;
    orcs.each([&](Entity orc, const Position&) { turret.target = orc; });
  };
  const auto shoot = [level](const Turret& turret, const Position& p, Commands commands,
                             Time time) {
    if (time.frame % 6 != 0) return;
    commands.spawn(Spark{25}, p);
    if (Health* health = level.world.try_get<Health>(turret.target)) health->hp -= 1;
  };
  const auto fade = [level](Entity entity, Spark& spark, Commands commands) {
    spark.glow -= 2;
    // Bug 4: an odd glow steps over 0.
    if (level.fixed ? spark.glow <= 0 : spark.glow == 0) commands.destroy(entity);
  };
  schedule.add("aim", aim).after("move");
  schedule.add("shoot", shoot).after("aim");
  schedule.add("fade", fade).after("shoot");
}

void add_health(vitrine::Schedule& schedule, Level level) {
  const auto bite = [](Health& health, const Position& p, With<Hero>, Orcs orcs, Time time) {
    if (time.frame % 60 != 30) return;
    orcs.each([&](const Position& orc) {
      if (std::hypot(orc.x - p.x, orc.y - p.y) < 10) health.hp -= 2;
    });
  };
  const auto drink = [level](Health& health, With<Hero>, Time time) {
    if (time.frame != 420) return;
    health.hp += 25;
    if (level.fixed) health.hp = std::min(health.hp, health.max);  // Bug 5: no cap.
  };
  const auto regenerate = [](Health& health, With<Hero>, Time time) {
    if (time.frame % 60 == 0 && health.hp < health.max) ++health.hp;
  };
  const auto bury = [](Entity entity, const Health& health, With<Orc>, Commands commands) {
    if (health.hp <= 0) commands.destroy(entity);
  };
  schedule.add("bite", bite).after("move");
  schedule.add("regenerate", regenerate).after("bite");
  schedule.add("drink", drink).after("regenerate");
  schedule.add("bury", bury).in("post_update");
}

}  // namespace

vitrine::Schedule start_game(vitrine::World& world, bool fixed) {
  const Entity hero = world.spawn(Hero{}, Position{0, 0}, Velocity{6, 0}, Health{100, 100});
  const Entity crate = world.spawn(Crate{}, Position{30, 10});
  world.spawn(Turret{}, Position{0, 15});
  for (std::size_t i = 0; i < most_orcs; ++i) spawn_orc(world, edge_of_the_map(i));

  const Level level{world, fixed, hero, crate};
  vitrine::Schedule schedule;
  add_events(schedule, level);
  add_movement(schedule, level);
  add_turret(schedule, level);
  add_health(schedule, level);
  return schedule;
}
