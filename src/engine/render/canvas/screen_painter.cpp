#include "engine/render/canvas/screen_painter.hpp"

#include <vitrine/world.hpp>

#include "engine/render/canvas/menus.hpp"
#include "engine/render/canvas/packing.hpp"

namespace vitrine::canvas {
namespace {

Color with_opacity(Color color, float opacity) {
  color.a *= opacity;
  return color;
}

Color blend_towards(Color from, Color to, float part) {
  return {glm::mix(from.r, to.r, part), glm::mix(from.g, to.g, part), glm::mix(from.b, to.b, part),
          glm::mix(from.a, to.a, part)};
}

}  // namespace

void ScreenPainter::paint(World& world, const Viewpoint& viewpoint) {
  quads_.clear();
  batches_.clear();
  if (const auto* debug = std::as_const(world).try_resource<DebugDraw>()) {
    add_notes(*debug, viewpoint);
  }
  if (viewpoint.widgets) {
    layout_.update(world, viewpoint.size);
    const Entity focus = focused_button(world, layout_);
    for (const PlacedWidget& placed : layout_.widgets()) {
      add_widget(world, placed, placed.entity == focus);
    }
  }
  if (quads_.empty()) return;
  batch_new_quads(batches_.empty() ? textures_.sheet("").texture() : batches_.back().texture.id);
}

// Boxes read no texture, so they join whichever batch comes next.
void ScreenPainter::batch_new_quads(std::uint32_t texture) {
  const std::uint32_t first = batches_.empty() ? 0 : batches_.back().first + batches_.back().count;
  const auto count = static_cast<std::uint32_t>(quads_.size()) - first;
  if (count == 0) return;
  if (batches_.empty() || batches_.back().texture.id != texture) {
    batches_.push_back({{.id = texture}, first, 0});
  }
  batches_.back().count += count;
  for (const Quad& quad : std::span{quads_}.last(count))
    batches_.back().shadings |= shading_bit(quad);
}

void ScreenPainter::add_notes(const DebugDraw& debug, const Viewpoint& viewpoint) {
  constexpr float size = 14;
  const Mat4 to_clip = viewpoint.projection * viewpoint.view;
  const float downwards = viewpoint.projection[1][1] < 0 ? 1.0F : -1.0F;
  for (const DebugDraw::Note& note : debug.notes) {
    const Vec4 clip = to_clip * Vec4{note.at, 1};
    if (!(std::abs(clip.x) < clip.w * 1.5F && std::abs(clip.y) < clip.w * 1.5F)) continue;
    const Vec2 pixel = (Vec2{clip.x, clip.y * downwards} / clip.w + 1.0F) * 0.5F * viewpoint.size;
    const auto [font, texture] = textures_.font("");
    text_.lay_out(font, note.text, 0, Align::center);
    text_.append_quads({{pixel, 0}, {size, 0, 0}, {0, size, 0}, note.color, {0, 0, 0, 1}, {}},
                       quads_);
    batch_new_quads(texture);
  }
}

void ScreenPainter::add_widget(const World& world, const PlacedWidget& placed, bool focused) {
  if (const auto* panel = world.try_get<Panel>(placed.entity)) {
    if (panel->shadow > 0) {
      PlacedWidget below = placed;
      below.corner.y += panel->shadow / 3;
      add_box(below, {.color = {0, 0, 0, 0.7F}, .radius = panel->radius, .blur = panel->shadow});
    }
    const bool covers_all = placed.widget.anchor == Anchor::fill && placed.corner == Vec2{0};
    add_box(placed,
            covers_all ? BoxStyle{panel->color}
                       : BoxStyle{panel->color, panel->border, panel->border_width, panel->radius});
  }
  const auto* button = world.try_get<Button>(placed.entity);
  const float opacity = button == nullptr || button->enabled ? 1 : 0.35F;
  if (button != nullptr) add_button(*button, placed, focused);
  if (const auto* bar = world.try_get<Bar>(placed.entity)) add_bar(*bar, placed);
  if (const auto* image = world.try_get<Image>(placed.entity)) {
    const Sheet& sheet = textures_.sheet(image->image, image->columns, image->rows);
    Quad& quad = quads_.emplace_back(quad_over(placed));
    quad.color = pack(with_opacity(image->color, opacity));
    quad.style = pack_style(image_shading(image->pixelated));
    quad.texels = sheet.frame(image->frame);
    batch_new_quads(sheet.texture());
  }
  if (const auto* label = world.try_get<Label>(placed.entity)) add_label(*label, placed, opacity);
}

void ScreenPainter::add_button(const Button& button, const PlacedWidget& placed, bool focused) {
  if (!focused) {
    add_box(placed, {with_opacity(button.color, button.enabled ? 1 : 0.5F),
                     {1, 1, 1, 0.05F},
                     1,
                     button.radius});
    return;
  }
  add_box(placed,
          {.color = with_opacity(button.accent, 0.2F), .radius = button.radius, .blur = 10});
  add_box(placed,
          {blend_towards(button.color, button.accent, 0.07F), button.accent, 2.5F, button.radius});
}

void ScreenPainter::add_bar(const Bar& bar, const PlacedWidget& placed) {
  add_box(placed, {.color = bar.background, .radius = bar.radius});
  const float margin = std::min(2.0F, placed.size.y / 6);
  PlacedWidget filled = placed;
  filled.corner += margin;
  filled.size -= margin * 2;
  filled.size.x *= clamp_unit(bar.value);
  add_box(filled, {.color = bar.color, .radius = bar.radius - margin});
}

void ScreenPainter::add_label(const Label& label, const PlacedWidget& placed, float opacity) {
  if (!(label.size > 0)) return;
  const auto [font, texture] = textures_.font(layout_.font_of(label));
  text_.lay_out(font, label.text, placed.wrap / label.size, label.align);
  const float spare = placed.size.x - placed.text_margin.x * 2 - text_.size().x * label.size;
  const Vec2 center = placed.center() + Vec2{spare * (static_cast<float>(label.align) - 1) / 2, 0};
  const float em = label.size * layout_.scale();
  text_.append_quads({{center * layout_.scale(), 0},
                      {em, 0, 0},
                      {0, em, 0},
                      with_opacity(label.color, opacity),
                      label.outline,
                      placed.entity},
                     quads_);
  batch_new_quads(texture);
}

// On whole pixels, so that edges are sharp at any scale.
Quad ScreenPainter::quad_over(const PlacedWidget& placed) const {
  const Vec2 low = glm::round(placed.corner * layout_.scale());
  const Vec2 high = glm::round((placed.corner + placed.size) * layout_.scale());
  return {.center = {(low + high) * 0.5F, 0},
          .across = {high.x - low.x, 0, 0},
          .down = {0, high.y - low.y, 0},
          .entity = placed.entity};
}

void ScreenPainter::add_box(const PlacedWidget& placed, const BoxStyle& style) {
  Quad quad = quad_over(placed);
  if (!(quad.across.x > 0 && quad.down.y > 0)) return;
  const auto sixteenths = [&](float length) {
    return static_cast<std::uint16_t>(clamp_unit(length * layout_.scale() / 4000) * 64000);
  };
  quad.color = pack(style.color);
  quad.accent = pack(style.border);
  quad.style = pack_style(Shading::rounded_box);
  quad.texels = {sixteenths(style.radius), sixteenths(style.border_width), sixteenths(style.blur)};
  quad.across.x += static_cast<float>(quad.texels[2]) / 8;
  quad.down.y += static_cast<float>(quad.texels[2]) / 8;
  quads_.push_back(quad);
}

}  // namespace vitrine::canvas
