// I4: the records of I3, in one list.
//
// A contact lives for a single frame and nothing queries it, so it need not be an entity. The World
// hears only of the few that gameplay wants. Detection is now a part that can be swapped.
#include "designs/record_list.hpp"

namespace study {
namespace all_pairs {

void detect(Query<const Position, const Body, vitrine::With<Visible>> bodies,
            Res<Records> records) {
  bodies.each([&](Entity a, const Position& a_position, const Body& a_body) {
    bodies.each([&](Entity b, const Position& b_position, const Body& b_body) {
      if (a >= b || !may_touch(a_body, b_body)) return;
      if (const auto found = touch(a_position.at, a_body, b_position.at, b_body)) {
        records->all.push_back({a, b, *found});
      }
    });
  });
}

}  // namespace all_pairs

vitrine::ComponentId install_i4(World& world, Schedule& schedule) {
  schedule.add("detect", all_pairs::detect).in("collide").after("move");
  return install_record_list(world, schedule);
}

}  // namespace study
