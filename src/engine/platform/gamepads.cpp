#include "engine/platform/gamepads.hpp"

#include "engine/platform/sdl.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::runtime {

static_assert(SDL_CONTROLLER_BUTTON_DPAD_RIGHT + 1 == first_stick_axis &&
              SDL_CONTROLLER_AXIS_TRIGGERLEFT == first_trigger - first_stick_axis);

Gamepads::Gamepads() : supported_(start_sdl(SDL_INIT_GAMECONTROLLER)) { ids_.fill(unplugged); }

Gamepads::~Gamepads() {
  for (const SDL_JoystickID id : ids_) {
    if (id != unplugged) SDL_GameControllerClose(SDL_GameControllerFromInstanceID(id));
  }
  if (supported_) SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

// From 1; 0 if it is not one of ours.
int Gamepads::number_of(std::int32_t id) const {
  const auto found = std::find(ids_.begin(), ids_.end(), id);
  return id != unplugged && found != ids_.end() ? static_cast<int>(found - ids_.begin()) + 1 : 0;
}

// A pad keeps its number while it is plugged in, and a new one takes the first that is free.
void Gamepads::open_new_ones(Input& input) {
  for (int device = 0; device < SDL_NumJoysticks(); ++device) {
    const SDL_JoystickID id = SDL_JoystickGetDeviceInstanceID(device);
    const auto free = std::find(ids_.begin(), ids_.end(), unplugged);
    if (free == ids_.end() || number_of(id) != 0) continue;
    if (!SDL_IsGameController(device) || SDL_GameControllerOpen(device) == nullptr) continue;
    *free = id;
    input.inject_pad(number_of(id), true);
  }
}

void Gamepads::take(const SDL_Event& event, Input& input) {
  if (event.type < SDL_CONTROLLERAXISMOTION || event.type > SDL_CONTROLLERDEVICEREMOVED) return;
  if (event.type == SDL_CONTROLLERDEVICEADDED) return open_new_ones(input);
  const int pad = number_of(event.cdevice.which);
  if (pad == 0) return;
  if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
    SDL_GameControllerClose(
        SDL_GameControllerFromInstanceID(std::exchange(ids_[pad - 1], unplugged)));
    input.inject_pad(pad, false);
    open_new_ones(input);
  } else if (event.type == SDL_CONTROLLERAXISMOTION) {
    const int axis = event.caxis.axis;
    const bool upright = axis == SDL_CONTROLLER_AXIS_LEFTY || axis == SDL_CONTROLLER_AXIS_RIGHTY;
    pass_on(input, pad_control(pad, first_stick_axis + axis),
            static_cast<float>(event.caxis.value) / (upright ? -32767.0F : 32767.0F));
  } else if (event.cbutton.button < first_stick_axis) {
    pass_on(input, pad_control(pad, event.cbutton.button), event.cbutton.state);
  }
}

void Gamepads::poll(Input& input, bool focused) {
  for (SDL_Event event; supported_ && SDL_PollEvent(&event) != 0;) {
    const bool comes_or_goes =
        event.type == SDL_CONTROLLERDEVICEADDED || event.type == SDL_CONTROLLERDEVICEREMOVED;
    if (focused || comes_or_goes) take(event, input);
  }
}

}  // namespace vitrine::runtime
