#include "engine/render/canvas/widget_layout.hpp"

#include <vitrine/engine/graphics.hpp>
#include <vitrine/world.hpp>

#include <algorithm>

namespace vitrine::canvas {
namespace {

constexpr int deepest_widget = 64;

template <class... Parts>
struct AnyPart {
  static bool on(const World& world, Entity entity) { return (world.has<Parts>(entity) || ...); }
  static auto query(World& world) { return world.query<>().any_of<Parts...>(); }
};
using WidgetParts = AnyPart<Widget, Layout, Panel, Label, Bar, Image, Button, Menu>;

bool is_put_away(const World& world, Entity entity) {
  return world.has<Hidden>(entity) || world.has<Disabled>(entity) || world.has<Prefab>(entity);
}

bool is_shown_root(const World& world, Entity entity) {
  if (WidgetParts::on(world, world.parent(entity))) return false;
  for (; entity; entity = world.parent(entity)) {
    if (is_put_away(world, entity)) return false;
  }
  return true;
}

Widget widget_of(const World& world, Entity entity) {
  const auto* widget = world.try_get<Widget>(entity);
  return widget != nullptr ? *widget : Widget{};
}

void sort_by_order(const World& world, std::vector<Entity>& siblings) {
  std::ranges::stable_sort(siblings, {}, [&](Entity one) { return widget_of(world, one).order; });
}

// From (0, 0) for the top left to (1, 1) for the bottom right.
Vec2 anchor_point(Anchor anchor) {
  const int index = static_cast<int>(anchor < Anchor::fill ? anchor : Anchor::center);
  return Vec2{glm::ivec2{index % 3, index / 3}} * 0.5F;
}

Vec2 given_or(Vec2 given, Vec2 fallback) {
  return {given.x > 0 ? given.x : fallback.x, given.y > 0 ? given.y : fallback.y};
}

}  // namespace

void WidgetLayout::update(World& world, Vec2 screen) {
  widgets_.clear();
  std::vector<Entity> roots = WidgetParts::query(world).entities();
  if (roots.empty()) return;

  const Interface* found = std::as_const(world).try_resource<Interface>();
  const Interface settings = found != nullptr ? *found : Interface{};
  default_font_ = settings.font;
  const Vec2 ratio = screen / given_or(settings.design_size, screen);
  scale_ = std::min(ratio.x, ratio.y);
  if (!(scale_ > 0)) scale_ = 1;

  std::erase_if(roots, [&](Entity entity) { return !is_shown_root(world, entity); });
  std::sort(roots.begin(), roots.end(), [](Entity a, Entity b) { return a.index() < b.index(); });
  sort_by_order(world, roots);
  for (const Entity root : roots) {
    const std::size_t index = widgets_.size();
    measure(world, root, screen.x / scale_, 0);
    place(world, index, {0, 0}, screen / scale_);
  }
}

Vec2 WidgetLayout::measure_face(const World& world, PlacedWidget& placed, float room) {
  Vec2 size{0};
  if (world.has<Bar>(placed.entity)) size = {200, 16};
  if (const auto* image = world.try_get<Image>(placed.entity)) {
    const assets::Image& sheet = *library_.image(image->image).value;
    const Vec2 frame = Vec2{sheet.width, sheet.height} /
                       Vec2{std::max(image->columns, 1), std::max(image->rows, 1)};
    // One given side keeps the picture's shape.
    const Vec2 zoom = placed.widget.size / frame;
    size = frame * (zoom.x > 0 ? zoom.x : zoom.y > 0 ? zoom.y : 1);
  }
  const auto* label = world.try_get<Label>(placed.entity);
  if (label == nullptr || !(label->size > 0)) return size;
  if (world.has<Button>(placed.entity)) {
    placed.text_margin = {28, 11};
  } else if (world.has<Panel>(placed.entity)) {
    placed.text_margin = {14, 7};
  }
  placed.wrap = std::max(room - 2 * placed.text_margin.x, label->size);
  text_.lay_out(*library_.font(font_of(*label)).value, label->text, placed.wrap / label->size,
                label->align);
  return glm::max(size, text_.size() * label->size + placed.text_margin * 2.0F);
}

void WidgetLayout::measure(const World& world, Entity entity, float room, int depth) {
  const std::size_t index = widgets_.size();
  const Widget widget = widget_of(world, entity);
  if (widget.size.x > 0) room = widget.size.x;
  const Vec2 face = measure_face(world, widgets_.emplace_back(PlacedWidget{entity, widget}), room);

  std::vector<Entity> children;
  for (const Entity child : world.children(entity)) {
    if (depth < deepest_widget && WidgetParts::on(world, child) && !is_put_away(world, child)) {
      children.push_back(child);
    }
  }
  sort_by_order(world, children);

  const auto* layout = world.try_get<Layout>(entity);
  const float padding = layout != nullptr ? layout->padding * 2 : 0;
  Vec2 content{0};
  for (const Entity child : children) {
    Vec2 start{0};
    if (layout != nullptr && child != children.front()) {
      const int along = layout->flow == Flow::row ? 0 : 1;
      start[along] = content[along] + layout->gap;
    }
    const std::size_t child_index = widgets_.size();
    measure(world, child, room - padding - start.x, depth + 1);
    content = glm::max(content, start + widgets_[child_index].size);
  }
  widgets_[index].size = given_or(widget.size, glm::max(face, content + padding));
  widgets_[index].end = widgets_.size();
}

// Within the rectangle at `corner`.
void WidgetLayout::place(const World& world, std::size_t index, Vec2 corner, Vec2 size) {
  PlacedWidget& placed = widgets_[index];
  if (placed.widget.anchor == Anchor::fill) placed.size = given_or(placed.widget.size, size);
  placed.corner =
      corner + (size - placed.size) * anchor_point(placed.widget.anchor) + placed.widget.offset;

  const auto* layout = world.try_get<Layout>(placed.entity);
  if (layout == nullptr) {
    for (std::size_t child = index + 1; child < placed.end; child = widgets_[child].end) {
      place(world, child, placed.corner, placed.size);
    }
    return;
  }

  const int along = layout->flow == Flow::row ? 0 : 1;
  const int across = 1 - along;
  Vec2 next = placed.corner + layout->padding;
  Vec2 slot = placed.size - layout->padding * 2;
  float spare = slot[along] + layout->gap;
  float button_breadth = 0;
  float fillers = 0;
  const auto fills = [&](const PlacedWidget& child) {
    return child.widget.anchor == Anchor::fill && !(child.widget.size[along] > 0);
  };
  for (std::size_t at = index + 1; at < placed.end; at = widgets_[at].end) {
    const PlacedWidget& child = widgets_[at];
    spare -= child.size[along] + layout->gap;
    if (fills(child)) ++fillers;
    if (world.has<Button>(child.entity))
      button_breadth = std::max(button_breadth, child.size[across]);
  }
  for (std::size_t at = index + 1; at < placed.end; at = widgets_[at].end) {
    PlacedWidget& child = widgets_[at];
    if (world.has<Button>(child.entity) && !(child.widget.size[across] > 0)) {
      child.size[across] = button_breadth;
    }
    slot[along] = child.size[along] + (fills(child) ? std::max(spare, 0.0F) / fillers : 0);
    place(world, at, next, slot);
    next[along] += slot[along] + layout->gap;
  }
}

}  // namespace vitrine::canvas
