// The three systems of I1 and I2, which differ only in how the relation is stored.
//
// Every contact becomes a pair at once. Nothing else is remembered, so the push has to happen
// during detection, and the pairs that gameplay does not want are taken away again.
#pragma once

#include "world_simulation.hpp"

namespace study {
namespace relationships {

template <class Relation>
void detect(World& world) {
  const Rules& rules = world.resource<Rules>();
  world.query<Position, const Body>().with<Visible>().each(
      [&](Entity a, Position& a_position, const Body& a_body) {
        world.query<Position, const Body>().with<Visible>().each(
            [&](Entity b, Position& b_position, const Body& b_body) {
              if (a >= b || !may_touch(a_body, b_body)) return;
              if (const auto found = touch(a_position.at, a_body, b_position.at, b_body)) {
                push_apart(rules, *found, a_position.at, a_body, b_position.at, b_body);
                world.relate<Relation>(a, b);
                world.relate<Relation>(b, a);
              }
            });
      });
}

template <class Relation>
void resolve(World& world) {
  const Rules& rules = world.resource<Rules>();
  for (const auto [entity, body, pair] :
       world.query<Entity, const Body, vitrine::Pair<const Relation>>()) {
    if (!is_significant(rules, body, world.get<const Body>(pair.target()))) {
      world.unrelate<Relation>(entity, pair.target());
    }
  }
}

template <class Relation>
void clean_up(World& world) {
  world.unrelate_all<Relation>();
}

template <class Relation>
vitrine::ComponentId install(World& world, Schedule& schedule) {
  schedule.add("detect", detect<Relation>).in("collide").after("move");
  schedule.add("resolve", resolve<Relation>).in("collide").after("detect");
  schedule.add("clean_up", clean_up<Relation>).in("clean_up");
  return world.id<Relation, vitrine::Role::relation>();
}

}  // namespace relationships
}  // namespace study
