#pragma once

#include <vitrine/snapshot.hpp>

namespace vitrine::test {

// A small game with every kind of component, named "village", at frame 120:
//
//   #0    "hero"   Position {0, 0}   Health 100/100  Team Blue  Inventory [sword 1, apple 5]
//   #1    "orc"    Position {10, 5}  Health 5/40     Team Red   Inventory []     Aim #0
//   #2             Position {20, 5}  Health 40/40    Team Red   Inventory [apple 2]  Aim #9 (dead)
//   #3v2           Position {-5, 8}  Velocity {1, 0}  Frozen  tag(47)
//   #4             Position {nan, 1} Velocity {0, inf}  Frozen  tag(47)
//   #5    "sword"  Name "Orc Slayer"  int 7     in the group Faction(#0)
//   #6    "gem"    Name "ruby"        int 200   in the group Faction(#0)
//   #7             no components
//
// Burning {2.5} on #2 and {0.5} on #3v2, and tag(boss) on #1, are sparse. #6 and #5, in that order,
// are children of #0, and #7 is a child of #5. #1 Likes #0 (3) and #2 (9); #2 Likes the dead #9
// (1). There is a resource Clock {12.5} and two Hit events.
[[nodiscard]] Snapshot village_snapshot();

// The values that are hard to show and to export, and the types that are hard to describe.
//
//   #0 to #7    double:      nan, -0.0, 1e-9, inf, -inf, -1.5, 1e300, 0.1
//   #10 to #13  Id.value:    2^64 - 1, 2^64 - 2, 2^53 + 1, 0
//   #20 to #29  std::string: a"b, a NUL b, caf E9, <b>, %n, =1+1, -5, two lines, empty, héllo
//   #30, #31    Everything:  each kind of field, filled in and left empty
//
// It also has an attachment, a note, and a name that is not UTF-8.
[[nodiscard]] Snapshot odd_snapshot();

}  // namespace vitrine::test
