// A hero patrols, orcs chase him, and a turret shoots them. Five bugs are planted here, and
// docs/tutorial-five-bugs.md finds each. Every run is the same.
#pragma once

#include <vitrine/ecs.hpp>

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};
struct Health {
  int hp, max;
};
struct Turret {
  vitrine::Entity target;
};
struct Spark {
  int glow;
};
struct Hero {};
struct Orc {};
struct Crate {};

// Spawns the level, and returns the systems that play it.
vitrine::Schedule start_game(vitrine::World& world, bool fixed);
