// Makes the quads of the widgets, and of DebugDraw's notes.
#pragma once

#include <vitrine/engine/debug_draw.hpp>

#include <vector>

#include "engine/render/canvas/canvas.hpp"
#include "engine/render/canvas/texture_set.hpp"
#include "engine/render/canvas/widget_layout.hpp"

namespace vitrine::canvas {

class ScreenPainter {
 public:
  ScreenPainter(assets::Library& library, TextureSet& textures)
      : textures_(textures), layout_(library) {}

  void paint(World& world, const Viewpoint& viewpoint);

  [[nodiscard]] const std::vector<Quad>& quads() const { return quads_; }
  // They have only their texture's id.
  [[nodiscard]] const std::vector<Batch>& batches() const { return batches_; }

 private:
  // In design pixels.
  struct BoxStyle {
    Color color;
    Color border{0, 0, 0, 0};
    float border_width = 0;
    float radius = 0;
    float blur = 0;
  };

  void add_notes(const DebugDraw& debug, const Viewpoint& viewpoint);
  void add_widget(const World& world, const PlacedWidget& placed, bool focused);
  void add_button(const Button& button, const PlacedWidget& placed, bool focused);
  void add_bar(const Bar& bar, const PlacedWidget& placed);
  void add_label(const Label& label, const PlacedWidget& placed, float opacity);
  void add_box(const PlacedWidget& placed, const BoxStyle& style);
  [[nodiscard]] Quad quad_over(const PlacedWidget& placed) const;
  void batch_new_quads(std::uint32_t texture);

  TextureSet& textures_;
  WidgetLayout layout_;
  TextBlock text_;
  std::vector<Quad> quads_;
  std::vector<Batch> batches_;
};

}  // namespace vitrine::canvas
