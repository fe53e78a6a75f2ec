// Numbers and names for everything that a player can press or push.
#pragma once

#include <vitrine/engine/input.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace vitrine::runtime {

// Keys come first, by their USB usage: a key's name says where it is on a US keyboard. Then come
// the mouse, "pad" (any of them), and "pad1" to "pad4".
using Control = int;

enum MouseControl : Control {
  mouse_left = 232,
  mouse_middle,
  mouse_right,
  mouse_back,
  mouse_forward,
  wheel_up,
  wheel_down,
  first_pad_control,
};

// The parts of a pad: 15 buttons, the sticks' four axes, two triggers, and each axis's two halves.
inline constexpr int first_stick_axis = 15;
inline constexpr int first_trigger = 19;
inline constexpr int first_half_axis = 21;
inline constexpr int pad_parts = 29;

// Pad 0 stands for any.
constexpr Control pad_control(int pad, int part) {
  return first_pad_control + pad * pad_parts + part;
}
inline constexpr int control_count = pad_control(Input::max_pads + 1, 0);

// Empty for a key that has none.
[[nodiscard]] const std::string& control_name(Control control);
// Case does not matter.
[[nodiscard]] std::optional<Control> find_control(std::string_view name);
// Says that `name` is no control, and what would be.
[[nodiscard]] std::string unknown_control(std::string_view name);
// Likewise for what is neither a control nor one of `actions`.
[[nodiscard]] std::string unknown_name(std::string_view name,
                                       const std::vector<std::string>& actions);

}  // namespace vitrine::runtime
