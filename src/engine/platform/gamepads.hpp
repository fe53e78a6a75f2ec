// The gamepads that are plugged in, as a source of Input. Main thread only.
#pragma once

#include <vitrine/engine/input.hpp>

#include <array>
#include <cstdint>

union SDL_Event;

namespace vitrine::runtime {

// Where SDL has no support for them, there are none.
class Gamepads {
 public:
  Gamepads();
  Gamepads(const Gamepads&) = delete;
  Gamepads& operator=(const Gamepads&) = delete;
  ~Gamepads();

  // Ignores an event that is not a gamepad's.
  void take(const SDL_Event& event, Input& input);
  // For a process with no Window to do it. Without the focus, pads only come and go.
  void poll(Input& input, bool focused);

 private:
  static constexpr std::int32_t unplugged = -1;

  [[nodiscard]] int number_of(std::int32_t id) const;
  void open_new_ones(Input& input);

  bool supported_;
  std::array<std::int32_t, Input::max_pads> ids_;  // SDL's
};

}  // namespace vitrine::runtime
