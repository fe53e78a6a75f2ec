#include "engine/render/canvas/world_painter.hpp"

#include <vitrine/engine/graphics.hpp>
#include <vitrine/engine/sprites.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

#include <algorithm>

#include "engine/render/canvas/packing.hpp"

namespace vitrine::canvas {
namespace {

// A quad's group is its texture and one of these, so that at equal depth text covers sprites, and
// sprites cover tiles.
constexpr std::uint32_t sprite_group = 0x4000;
constexpr std::uint32_t text_group = 0x8000;
constexpr std::uint32_t texture_bits = 0x3FFF;

constexpr std::array<float, 2> signs{1, -1};

template <class T>
auto shown(World& world) {
  return world.query<const T, const GlobalTransform, Without<Hidden>>();
}

Mat4 sides_of(const Mat4& to_clip) {
  const Mat4 rows = glm::transpose(to_clip);
  return glm::transpose(
      Mat4{rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]});
}

class ViewSides {
 public:
  explicit ViewSides(const Mat4& sides) : x_(sides[0]), y_(sides[1]), z_(sides[2]), w_(sides[3]) {}

  // Tests the box round the quad. False if any of it is NaN.
  [[nodiscard]] bool reached_by(Lanes center, Lanes across, Lanes down) const {
    const Lanes half = (across.absolute() + down.absolute()) * Lanes{0.5F};
    return (x_ * center.spread<0>() + y_ * center.spread<1>() + (z_ * center.spread<2>() + w_) +
            (x_.absolute() * half.spread<0>() + y_.absolute() * half.spread<1>() +
             z_.absolute() * half.spread<2>()))
        .none_negative();
  }

 private:
  Lanes x_, y_, z_, w_;
};

Lanes lanes_of(Vec3 vector) { return {vector.x, vector.y, vector.z, 0}; }

struct Axes {
  Vec3 right;
  Vec3 up;
};

// Keeps the entity's scale, and as much of its roll as shows from the front.
Axes facing(const Mat4& camera_axes, const GlobalTransform& place) {
  const Vec3 right{camera_axes[0]};
  const Vec3 up{camera_axes[1]};
  const Vec3 scale = place.scale();
  const float sine = scale.x > 0 ? place.y.x / scale.x : 0;
  const float cosine = std::copysign(std::sqrt(std::max(1 - sine * sine, 0.0F)), place.y.y);
  return {(right * cosine + up * sine) * scale.x, (up * cosine - right * sine) * scale.y};
}

struct TileRange {
  glm::ivec2 first{0};
  glm::ivec2 end{0};
};

// Cuts the map's outline by each side of the view, and takes the bounds of what is left.
TileRange tiles_in_view(const Mat4& sides, Vec3 origin, const Axes& step, Vec2 count) {
  const Vec4 at_origin = sides * Vec4{origin, 1};
  const Vec4 per_column = sides * Vec4{step.right, 0};
  const Vec4 per_row = sides * Vec4{step.up, 0};
  std::vector<Vec2> outline{{0, 0}, {count.x, 0}, count, {0, count.y}};
  std::vector<Vec2> cut;
  for (int side = 0; side < 4; ++side) {
    const auto inside = [&](Vec2 tile) {
      return at_origin[side] + per_column[side] * tile.x + per_row[side] * tile.y;
    };
    cut.clear();
    for (std::size_t corner = 0; corner < outline.size(); ++corner) {
      const Vec2 from = outline[corner];
      const Vec2 to = outline[(corner + 1) % outline.size()];
      if (inside(from) >= 0) cut.push_back(from);
      if ((inside(from) >= 0) != (inside(to) >= 0)) {
        cut.push_back(glm::mix(from, to, clamp_unit(inside(from) / (inside(from) - inside(to)))));
      }
    }
    outline.swap(cut);
  }
  if (outline.empty()) return {};
  Vec2 low = count;
  Vec2 high{0};
  for (const Vec2 corner : outline) {
    low = glm::min(low, corner);
    high = glm::max(high, corner);
  }
  return {glm::ivec2{glm::floor(low)}, glm::ivec2{glm::ceil(high)}};
}

}  // namespace

std::size_t WorldPainter::begin(World& world, const Viewpoint& viewpoint) {
  sides_ = sides_of(viewpoint.projection * viewpoint.view);
  camera_axes_ = glm::transpose(viewpoint.view);
  staged_.clear();
  marked_ = 0;
  any_smooth_ = any_pixelated_ = false;
  add_tile_maps(world);
  add_texts(world);
  return staged_.size() + shown<Sprite>(world).count();
}

void WorldPainter::mark_new_quads(float nearness, std::uint32_t group) {
  keys_.resize(std::max(keys_.size(), staged_.size()));
  groups_.resize(keys_.size());
  for (; marked_ < staged_.size(); ++marked_) {
    keys_[marked_] = depth_key(nearness);
    groups_[marked_] = static_cast<std::uint16_t>(group);
  }
}

void WorldPainter::add_tile_maps(World& world) {
  constexpr float overlap = 1.0005F;  // Rounding would otherwise open cracks between tiles.
  for (const Entity entity : shown<TileMap>(world).entities()) {
    const TileMap& map = world.get<const TileMap>(entity);
    const GlobalTransform& place = world.get<const GlobalTransform>(entity);
    const Axes step{place.axis(0) * map.tile_size.x, place.axis(1) * map.tile_size.y};
    const Vec2 count{map.width, map.height()};
    const TileRange range = tiles_in_view(sides_, place.position(), step, count);
    const Sheet& sheet = textures_.sheet(map.image, map.columns, map.rows);
    (map.pixelated ? any_pixelated_ : any_smooth_) = true;
    Quad quad{.color = pack(map.color),
              .across = step.right * overlap,
              .down = step.up * -overlap,
              .style = pack_style(image_shading(map.pixelated)),
              .entity = entity};
    for (int y = range.first.y; y < range.end.y; ++y) {
      for (int x = range.first.x; x < range.end.x; ++x) {
        const int tile = map.at(x, y);
        if (tile < 0) continue;
        quad.center = place.position() + step.right * (static_cast<float>(x) + 0.5F) +
                      step.up * (static_cast<float>(y) + 0.5F);
        quad.texels = sheet.frame(tile);
        staged_.push_back(quad);
      }
    }
    // By its farthest corner, so that a map seen at an angle lies behind what stands on it.
    const Vec3 back{camera_axes_[2]};
    mark_new_quads(glm::dot(back, place.position()) +
                       std::min(glm::dot(back, step.right * count.x), 0.0F) +
                       std::min(glm::dot(back, step.up * count.y), 0.0F),
                   sheet.texture());
  }
}

void WorldPainter::add_texts(World& world) {
  for (const Entity entity : shown<Text>(world).entities()) {
    const Text& text = world.get<const Text>(entity);
    const GlobalTransform& place = world.get<const GlobalTransform>(entity);
    if (!(text.size > 0)) continue;
    const auto [font, texture] = textures_.font(text.font);
    text_.lay_out(font, text.text, text.wrap / text.size, text.align);

    const Axes axes =
        text.billboard ? facing(camera_axes_, place) : Axes{place.axis(0), place.axis(1)};
    const Vec3 across = axes.right * text.size;
    const Vec3 down = axes.up * -text.size;
    const Vec2 size = text_.size();
    const Vec3 center =
        place.position() + across * (size.x * (1 - static_cast<float>(text.align)) / 2);
    if (!ViewSides{sides_}.reached_by(lanes_of(center), lanes_of(across * size.x),
                                      lanes_of(down * size.y)))
      continue;
    text_.append_quads({center, across, down, text.color, text.outline, entity}, staged_);
    mark_new_quads(glm::dot(Vec3{camera_axes_[2]}, place.position()), text_group | texture);
  }
}

std::size_t WorldPainter::write_sprites(World& world, std::span<Quad> quads, std::size_t count) {
  shown<Sprite>(world).each_chunk([&](std::span<const Entity> entities,
                                      std::span<const Sprite> sprites,
                                      std::span<const GlobalTransform> places) {
    // Copies, which the compiler knows that the writes below cannot change.
    const ViewSides sides{sides_};
    const Vec3 back{camera_axes_[2]};
    Quad* const output = quads.data();
    std::uint32_t* const keys = keys_.data();
    std::uint16_t* const groups = groups_.data();
    std::size_t next = count;
    std::size_t pixelated = 0;
    for (std::size_t row = 0; row < sprites.size(); ++row) {
      const Sprite& sprite = sprites[row];
      const GlobalTransform& place = places[row];
      auto [right, up, forward, position] =
          Lanes::columns(Lanes{place.x}, Lanes{place.y}, Lanes{place.z});
      if (sprite.billboard) [[unlikely]] {
        const Axes axes = facing(camera_axes_, place);
        right = lanes_of(axes.right);
        up = lanes_of(axes.up);
      }
      const Lanes across = right * Lanes{sprite.size.x * signs[sprite.flip_x]};
      const Lanes down = up * Lanes{sprite.size.y * signs[!sprite.flip_y]};
      const Lanes center =
          position + across * Lanes{0.5F - sprite.pivot.x} + down * Lanes{sprite.pivot.y - 0.5F};
      if (!sides.reached_by(center, across, down)) continue;

      // Each vector's store spills into the field after it, which is therefore written later.
      Quad& quad = output[next];
      center.store(&quad.center);
      across.store(&quad.across);
      down.store(&quad.down);
      quad.color = pack(sprite.color);
      quad.accent = 0;
      quad.style = pack_style(image_shading(sprite.pixelated), sprite.flash, sprite.glow);
      quad.entity = entities[row];
      keys[next] = depth_key(glm::dot(back, place.position()));
      pixelated += sprite.pixelated ? 1 : 0;
      const Sheet& sheet = textures_.sheet(sprite.image, sprite.columns, sprite.rows);
      quad.texels = sheet.frame(sprite.frame);
      groups[next++] = static_cast<std::uint16_t>(sprite_group | sheet.texture());
    }
    any_pixelated_ |= pixelated != 0;
    any_smooth_ |= pixelated != next - count;
    count = next;
  });
  return count;
}

void WorldPainter::finish(World& world, std::span<Quad> quads, DrawList& list) {
  keys_.resize(std::max(keys_.size(), quads.size()));
  groups_.resize(keys_.size());
  std::copy(staged_.begin(), staged_.end(), quads.begin());
  const std::size_t count = write_sprites(world, quads, staged_.size());
  depth_order_.sort({keys_.data(), count}, {groups_.data(), count}, list.order);

  const auto bit = [](Shading shading, bool used = true) {
    return used ? 1U << static_cast<int>(shading) : 0;
  };
  const unsigned images =
      bit(Shading::smooth, any_smooth_) | bit(Shading::pixelated, any_pixelated_);
  list.world.clear();
  for (auto first = list.order.begin(); first != list.order.end();) {
    const std::uint32_t texture = groups_[*first] & texture_bits;
    const auto end = std::find_if(first, list.order.end(), [&](std::uint32_t quad) {
      return (groups_[quad] & texture_bits) != texture;
    });
    list.world.push_back(
        {{.id = texture},
         static_cast<std::uint32_t>(first - list.order.begin()),
         static_cast<std::uint32_t>(end - first),
         static_cast<std::uint8_t>(groups_[*first] >= text_group ? bit(Shading::glyph) : images)});
    first = end;
  }
}

}  // namespace vitrine::canvas
