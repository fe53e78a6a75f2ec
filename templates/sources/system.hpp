#pragma once

#include <vitrine/engine.hpp>

// It runs for each entity that has the components among its parameters.
inline void add_new_name(vitrine::Engine& game) {
  game.schedule().add("new_name", []([[maybe_unused]] vitrine::Transform& transform,
                                     [[maybe_unused]] vitrine::Time time) {
    // transform.rotation.y += 90 * time.delta;
  });
}
