// For source files only, so that SDL stays behind Window, Speakers and data_folder().
#pragma once

#define SDL_MAIN_HANDLED
#include <SDL.h>

namespace vitrine::runtime {

inline bool start_sdl(Uint32 parts) {
  SDL_SetMainReady();
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  return SDL_InitSubSystem(parts) == 0;
}

}  // namespace vitrine::runtime
