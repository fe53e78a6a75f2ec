// I1: a contact is a relationship, and the relationship is part of the archetype.
//
// "Touches #7" and "touches #8" are then different components. Each contact moves two entities to
// archetypes that hold them alone, each loop has hundreds of tiny tables to visit, and the empty
// archetypes pile up. `vitrine doctor` calls this an archetype explosion.
#include "designs/relationships.hpp"

namespace study {

struct GroupedCollidedWith {
  static constexpr vitrine::ComponentOptions vitrine_options{.grouped = true};
};

vitrine::ComponentId install_i1(World& world, Schedule& schedule) {
  return relationships::install<GroupedCollidedWith>(world, schedule);
}

}  // namespace study
