// For source files only, so that SDL stays behind Window, Gamepads, Speakers and data_folder().
#pragma once

#include <vitrine/engine/input.hpp>

#include "engine/platform/controls.hpp"

#define SDL_MAIN_HANDLED
#include <SDL.h>

namespace vitrine::runtime {

inline bool start_sdl(Uint32 parts) {
  SDL_SetMainReady();
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  return SDL_InitSubSystem(parts) == 0;
}

// Controls with no name are of no use to a game.
inline void pass_on(Input& input, Control control, float value) {
  static_cast<void>(input.inject(control_name(control), value));
}

}  // namespace vitrine::runtime
