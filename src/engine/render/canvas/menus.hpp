// Moves the focus and presses Buttons. All that it remembers is in the World, so it rewinds.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "engine/platform/unstepped.hpp"
#include "engine/render/canvas/widget_layout.hpp"

namespace vitrine::canvas {

// What the player did in this frame.
struct MenuControls {
  Vec2 mouse{-1, -1};  // In screen pixels.
  bool mouse_moved = false;
  bool clicked = false;
  Vec2 step{0, 0};  // With y down.
  bool next = false;
  bool accepted = false;
  std::function<bool(std::string_view shortcut)> pressed;
};

struct PressedButtons {
  std::vector<Entity> buttons;

  void add(const PressedButtons& later) {
    buttons.insert(buttons.end(), later.buttons.begin(), later.buttons.end());
  }
};

// A resource, which exists only from a press until a frame and a step of each clock have seen it.
struct ButtonPresses {
  Entity in_frame;
  runtime::Unstepped<PressedButtons> unstepped;
};

// While time stands still, fixed steps will not hear of a press: see Input::skip_steps.
void operate_menus(World& world, const WidgetLayout& layout, const MenuControls& controls,
                   bool time_passes);
// These set Button::pressed to what the next fixed step, or the rest of the frame, is to see.
void show_presses_to_step(World& world, std::size_t clock);
void show_presses_after_steps(World& world, std::size_t clock);

// That of the front Menu, or else the Button under the mouse, or none.
[[nodiscard]] Entity focused_button(const World& world, const WidgetLayout& layout);

}  // namespace vitrine::canvas
