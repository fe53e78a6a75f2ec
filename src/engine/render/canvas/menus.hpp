// Moves the focus and presses Buttons. All that it remembers is in the World, so it rewinds.
#pragma once

#include <functional>
#include <string_view>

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

void operate_menus(World& world, const WidgetLayout& layout, const MenuControls& controls);

// That of the front Menu, or else the Button under the mouse, or none.
[[nodiscard]] Entity focused_button(const World& world, const WidgetLayout& layout);

}  // namespace vitrine::canvas
