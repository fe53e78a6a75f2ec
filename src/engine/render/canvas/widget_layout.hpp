// Works out where each widget is: first how large it wants to be, from the leaves up, and then its
// place, from the roots down. Drawing and menus share it, so a click lands on what is drawn.
#pragma once

#include <vitrine/engine/widgets.hpp>

#include <span>
#include <string_view>
#include <vector>

#include "engine/assets/library.hpp"
#include "engine/render/canvas/text_block.hpp"

namespace vitrine {
class World;
}

namespace vitrine::canvas {

// In the Interface's design pixels.
struct PlacedWidget {
  Entity entity;
  Widget widget;
  Vec2 corner{0};
  Vec2 size{0};
  Vec2 text_margin{0};
  float wrap = 0;       // The widest that its Label may be.
  std::size_t end = 0;  // One past its last descendant.

  [[nodiscard]] Vec2 center() const { return corner + size * 0.5F; }
  [[nodiscard]] bool contains(Vec2 point) const {
    return point.x >= corner.x && point.y >= corner.y && point.x < corner.x + size.x &&
           point.y < corner.y + size.y;
  }
};

class WidgetLayout {
 public:
  explicit WidgetLayout(assets::Library& library) : library_(library) {}

  void update(World& world, Vec2 screen);

  // Those that show, from back to front. Each is followed by its descendants.
  [[nodiscard]] std::span<const PlacedWidget> widgets() const { return widgets_; }
  // Screen pixels for each design pixel.
  [[nodiscard]] float scale() const { return scale_; }
  [[nodiscard]] std::string_view font_of(const Label& label) const {
    return label.font.empty() ? default_font_ : label.font;
  }

 private:
  void measure(const World& world, Entity entity, float room, int depth);
  [[nodiscard]] Vec2 measure_face(const World& world, PlacedWidget& placed, float room);
  void place(const World& world, std::size_t index, Vec2 corner, Vec2 size);

  assets::Library& library_;
  std::vector<PlacedWidget> widgets_;
  std::string default_font_;
  TextBlock text_;
  float scale_ = 1;
};

}  // namespace vitrine::canvas
