#pragma once

#include <vitrine/engine.hpp>

// Scenes, scripts and the editor see each field.
struct NewName {
  float value = 1;
};

inline void add_new_name(vitrine::Engine& game) { game.component<NewName>(); }
