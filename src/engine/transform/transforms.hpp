#pragma once

#include <vitrine/schedule.hpp>

namespace vitrine::runtime {

// Adds "engine.transforms" to the phase "render", and "engine.previous_places" to "fixed_update".
// Call it before other systems join those phases.
void install_transforms(World& world, Schedule& schedule);

// Brings every GlobalTransform up to date, as "engine.transforms" does. Not inside a loop.
void update_transforms(World& world, float blend = 1);

}  // namespace vitrine::runtime
