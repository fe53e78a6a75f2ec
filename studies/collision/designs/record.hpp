#pragma once

#include "world_simulation.hpp"

namespace study {

// A contact, kept so that it can be resolved after all have been found.
struct Record {
  Entity a;
  Entity b;
  Touch touch;
};

// Pushes by the stored overlap, and tells whether the contact is significant.
inline bool resolve_record(World& world, const Rules& rules, const Record& record) {
  const Body& a = world.get<const Body>(record.a);
  const Body& b = world.get<const Body>(record.b);
  push_apart(rules, record.touch, world.get<Position>(record.a).at, a,
             world.get<Position>(record.b).at, b);
  return is_significant(rules, a, b);
}

}  // namespace study
