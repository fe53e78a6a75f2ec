// I3: each contact is an entity of its own.
//
// Detection only reads, and the pushes come afterwards. All records share one archetype, and only
// significant contacts become pairs. The price is a spawn and a destroy for each contact.
#include "designs/record.hpp"

namespace study {
namespace record_entity {

void detect(World& world) {
  world.query<const Position, const Body>().with<Visible>().each(
      [&](Entity a, const Position& a_position, const Body& a_body) {
        world.query<const Position, const Body>().with<Visible>().each(
            [&](Entity b, const Position& b_position, const Body& b_body) {
              if (a >= b || !may_touch(a_body, b_body)) return;
              if (const auto found = touch(a_position.at, a_body, b_position.at, b_body)) {
                world.spawn(Record{a, b, *found});
              }
            });
      });
}

void resolve(World& world) {
  const Rules& rules = world.resource<Rules>();
  for (const auto [record] : world.query<const Record>()) {
    if (resolve_record(world, rules, record)) {
      world.relate<CollidedWith>(record.a, record.b);
      world.relate<CollidedWith>(record.b, record.a);
    }
  }
}

void clean_up(World& world) {
  world.query<Record>().destroy_all();
  world.unrelate_all<CollidedWith>();
}

}  // namespace record_entity

vitrine::ComponentId install_i3(World& world, Schedule& schedule) {
  schedule.add("detect", record_entity::detect).in("collide").after("move");
  schedule.add("resolve", record_entity::resolve).in("collide").after("detect");
  schedule.add("clean_up", record_entity::clean_up).in("clean_up");
  return world.id<CollidedWith, vitrine::Role::relation>();
}

}  // namespace study
