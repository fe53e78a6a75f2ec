#pragma once

#include <vitrine/world.hpp>

#include <cstddef>

namespace vitrine::bench {

// Squares of that many, all in view. The cubes also all cast shadows.
void add_cubes(World& world, std::size_t count);
void add_sprites(World& world, std::size_t count);

// What a small game shows: a floor and two dozen shapes, by day or by the light of six lamps.
void add_yard(World& world);
void add_yard_at_night(World& world);

}  // namespace vitrine::bench
