// The interface on the screen. A widget is an entity with any of these components, placed within
// its parent, or within the screen if it has none. Hidden hides it together with its children.
//
// Lengths are pixels of a screen of Interface::design_size, and y goes down.
#pragma once

#include <vitrine/engine/math.hpp>
#include <vitrine/engine/sprites.hpp>
#include <vitrine/entity.hpp>
#include <vitrine/reflect.hpp>

#include <cstdint>
#include <string>

namespace vitrine {

enum class Anchor : std::uint8_t {
  top_left,
  top,
  top_right,
  left,
  center,
  right,
  bottom_left,
  bottom,
  bottom_right,
  fill,
};

// Where a widget goes. Without one, it is centred and as large as its content.
struct Widget {
  Anchor anchor = Anchor::center;
  Vec2 offset{0, 0};
  Vec2 size{0, 0};
  int order = 0;
};

inline void vitrine_describe(Description<Widget>& type) {
  type.hints(&Widget::anchor, {.tooltip = "The point that it shares with its parent"});
  type.hints(&Widget::offset, {.unit = "px", .tooltip = "Right and down from the anchor"});
  type.hints(&Widget::size, {.unit = "px", .tooltip = "0 fits the content"});
  type.hints(&Widget::order, {.tooltip = "Among siblings, a larger one comes later and in front"});
}

enum class Flow : std::uint8_t { column, row };

// Lines up the children. Across the flow, each keeps to its anchor.
struct Layout {
  Flow flow = Flow::column;
  float gap = 12;
  float padding = 0;
};

inline void vitrine_describe(Description<Layout>& type) {
  type.hints(&Layout::gap, {.unit = "px"});
  type.hints(&Layout::padding, {.unit = "px"});
}

struct Panel {
  Color color{0.08F, 0.09F, 0.13F, 0.92F};
  Color border{1, 1, 1, 0.12F};
  float border_width = 1;
  float radius = 12;
  float shadow = 0;
};

inline void vitrine_describe(Description<Panel>& type) {
  type.hints(&Panel::border_width, {.min = 0, .max = 64, .unit = "px"});
  type.hints(&Panel::radius, {.min = 0, .max = 256, .unit = "px"});
  type.hints(&Panel::shadow, {.min = 0, .max = 128, .unit = "px"});
}

// UTF-8 text. It wraps if its Widget has a width.
struct Label {
  std::string text{};
  std::string font{};  // Empty for Interface::font.
  float size = 24;
  Color color{1, 1, 1, 1};
  Color outline{0, 0, 0, 0};
  Align align = Align::center;
};

inline void vitrine_describe(Description<Label>& type) {
  type.hints(&Label::font, {.tooltip = "A TTF file; empty for the Interface's font"});
  type.hints(&Label::size, {.min = 1, .max = 512, .unit = "px"});
}

struct Bar {
  float value = 1;
  Color color{0.36F, 0.78F, 0.47F, 1};
  Color background{0, 0, 0, 0.6F};
  float radius = 6;
};

inline void vitrine_describe(Description<Bar>& type) {
  type.hints(&Bar::value, {.min = 0, .max = 1, .tooltip = "How full it is"});
  type.hints(&Bar::radius, {.min = 0, .max = 256, .unit = "px"});
}

// A picture, or one frame of a sheet, as in Sprite.
struct Image {
  std::string image{};
  Color color{1, 1, 1, 1};
  int columns = 1;
  int rows = 1;
  int frame = 0;
  bool pixelated = false;
};

inline void vitrine_describe(Description<Image>& type) {
  type.hints(&Image::columns, {.min = 1, .max = 4096});
  type.hints(&Image::rows, {.min = 1, .max = 4096});
}

// Sends ButtonPressed. Its face is a Label on the same entity, or its children.
struct Button {
  std::string action{};
  std::string shortcut{};
  Color color{0.17F, 0.19F, 0.27F, 1};
  Color accent{0.42F, 0.62F, 1, 1};
  float radius = 10;
  bool enabled = true;
  bool pressed = false;
};

inline void vitrine_describe(Description<Button>& type) {
  type.hints(&Button::action, {.tooltip = "Any name; it comes back in ButtonPressed"});
  type.hints(&Button::shortcut, {.tooltip = "An input action or binding that also presses it"});
  type.hints(&Button::accent, {.tooltip = "Marks it while it has the focus"});
  type.hints(&Button::radius, {.min = 0, .max = 256, .unit = "px"});
  type.hints(&Button::pressed, {.tooltip = "True for one frame", .read_only = true});
}

struct ButtonPressed {
  Entity button;
  std::string action;
};

// Lets keyboard and pad move among the Buttons below this entity. While it shows, Buttons behind it
// do not respond.
struct Menu {
  Entity focus;  // By default, its first Button.
};

// A resource. The interface is scaled so that `design_size` just fits the screen.
struct Interface {
  Vec2 design_size{1280, 720};
  std::string font{};
  Entity
      hovered{};  // The Button or Panel under the mouse: a click there is not meant for the world.
};

inline void vitrine_describe(Description<Interface>& type) {
  type.hints(&Interface::design_size, {.unit = "px", .tooltip = "0, 0 turns scaling off"});
  type.hints(&Interface::font, {.tooltip = "A TTF file; empty for the built-in font"});
  type.hints(&Interface::hovered, {.read_only = true});
}

}  // namespace vitrine
