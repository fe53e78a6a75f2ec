// I2: the systems of I1, with the pairs stored outside the archetypes.
//
// A contact now moves no entity and makes no archetype, so the loops run over two long tables. The
// number of tests still grows with the square of the number of bodies.
#include "designs/relationships.hpp"

namespace study {

vitrine::ComponentId install_i2(World& world, Schedule& schedule) {
  return relationships::install<CollidedWith>(world, schedule);
}

}  // namespace study
