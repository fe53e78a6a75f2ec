#include "engine/host/editor_view_guides.hpp"

#include <vitrine/engine/collision.hpp>
#include <vitrine/engine/sound.hpp>
#include <vitrine/engine/sprites.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

#include <algorithm>
#include <array>
#include <numbers>
#include <unordered_set>

namespace vitrine::host {
namespace {

using editing::Marker;

constexpr Color camera_guide = Color::hex(0xFF9E26);
constexpr Color light_guide = Color::hex(0xFFD866, 0.9F);
constexpr Color solid_guide = Color::hex(0x3DDC84);
constexpr Color trigger_guide = Color::hex(0x45D4F0);

Marker::Kind marker_kind(const World& world, Entity entity) {
  if (world.has<Camera>(entity)) return Marker::Kind::camera;
  if (world.has<Sun>(entity) || world.has<PointLight>(entity) || world.has<SpotLight>(entity))
    return Marker::Kind::light;
  return world.has<Sound>(entity) ? Marker::Kind::sound : Marker::Kind::empty;
}

// Draws in an entity's own directions, but in the world's units.
class GuidePen {
 public:
  GuidePen(std::vector<render::OverlayLine>& lines, const GlobalTransform& place, float width)
      : lines_(lines), place_(place), width_(width) {}

  // `reach` is how far to draw what has no end.
  void camera(const Camera& camera, float aspect, float reach) {
    color_ = camera_guide;
    if (camera.projection == Projection::orthographic) {
      rectangle({0, 0, 0}, Vec2{aspect, 1} * camera.height / 2.0F);
      return;
    }
    const float depth = std::min(reach, camera.far_plane);
    const Vec2 half = Vec2{aspect, 1} * std::tan(glm::radians(camera.field_of_view) / 2) * depth;
    for (const Vec3 corner : rectangle({0, 0, -depth}, half)) line({0, 0, 0}, corner);
  }

  void sun(float reach) {
    color_ = light_guide;
    const float radius = reach / 12;
    circle({0, 0, 0}, 2, radius);
    for (const Vec2 side : sides) line({side * radius, 0}, {side * radius, -reach});
  }

  void point_light(const PointLight& light) {
    color_ = light_guide;
    for (int normal = 0; normal < 3; ++normal) circle({0, 0, 0}, normal, light.range);
  }

  void spot_light(const SpotLight& light) {
    color_ = light_guide;
    const float half_angle = glm::radians(light.angle) / 2;
    const float radius = std::sin(half_angle) * light.range;
    const float depth = std::cos(half_angle) * light.range;
    circle({0, 0, -depth}, 2, radius);
    for (const Vec2 side : sides) line({0, 0, 0}, {side * radius, -depth});
  }

  void collider(const Collider& collider) {
    color_ = collider.trigger ? trigger_guide : solid_guide;
    const Vec3 scale = place_.scale();
    const Vec3 center = collider.offset * scale;
    const Vec3 half = collider.size * scale / 2.0F;
    if (collider.shape == Shape::circle) {
      circle(center, 2, collider.radius * std::max(scale.x, scale.y));
    } else if (collider.shape == Shape::sphere) {
      const float radius = collider.radius * std::max({scale.x, scale.y, scale.z});
      for (int normal = 0; normal < 3; ++normal) circle(center, normal, radius);
    } else if (collider.shape == Shape::rectangle) {
      rectangle(center, Vec2{half});
    } else {
      const Vec3 depth{0, 0, half.z};
      rectangle(center + depth, Vec2{half});
      for (const Vec3 corner : rectangle(center - depth, Vec2{half}))
        line(corner, corner + depth * 2.0F);
    }
  }

 private:
  static constexpr std::array sides{Vec2{1, 0}, Vec2{0, 1}, Vec2{-1, 0}, Vec2{0, -1}};

  void line(Vec3 from, Vec3 to) {
    const Vec3 scale = glm::max(place_.scale(), 1e-9F);
    lines_.push_back({place_.point(from / scale), place_.point(to / scale), color_, width_});
  }

  std::array<Vec3, 4> rectangle(Vec3 center, Vec2 half) {
    const Vec3 across{half.x, 0, 0};
    const Vec3 up{0, half.y, 0};
    const std::array corners{center - across - up, center + across - up, center + across + up,
                             center - across + up};
    for (std::size_t at = 0; at < 4; ++at) line(corners[at], corners[(at + 1) % 4]);
    return corners;
  }

  void circle(Vec3 center, int normal, float radius) {
    constexpr int pieces = 48;
    const auto point = [&](int piece) {
      const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(piece) / pieces;
      Vec3 at = center;
      at[(normal + 1) % 3] += std::cos(angle) * radius;
      at[(normal + 2) % 3] += std::sin(angle) * radius;
      return at;
    };
    for (int piece = 0; piece < pieces; ++piece) line(point(piece), point(piece + 1));
  }

  std::vector<render::OverlayLine>& lines_;
  GlobalTransform place_;
  float width_;
  Color color_;
};

}  // namespace

std::vector<Entity> shapes_in(World& world) {
  std::vector<Entity> found;
  for (auto [entity] : world.query<Entity>().any_of<Mesh, Sprite, TileMap, Text>())
    found.push_back(entity);
  return found;
}

std::vector<Marker> markers_in(World& world, const Viewpoint& view) {
  constexpr std::size_t most = 300;
  const Mat4 to_clip = view.world_to_clip();
  std::vector<Marker> markers;
  for (auto [entity, place] : world.query<Entity, const GlobalTransform, Without<Mesh>,
                                          Without<Sprite>, Without<TileMap>, Without<Text>>()) {
    const Vec4 clip = to_clip * Vec4{place.position(), 1};
    if (!(std::max({std::abs(clip.x), std::abs(clip.y), clip.z}) <= clip.w)) continue;
    const Marker::Kind kind = marker_kind(world, entity);
    // A group shows by its members.
    if (kind != Marker::Kind::empty || world.children(entity).empty())
      markers.push_back({entity, place.position(), kind});
  }
  const auto rank = [&](const Marker& marker) {
    return std::pair{marker.kind, glm::distance(marker.position, view.position)};
  };
  const std::size_t count = std::min(markers.size(), most);
  std::partial_sort(markers.begin(), markers.begin() + static_cast<std::ptrdiff_t>(count),
                    markers.end(),
                    [&](const Marker& a, const Marker& b) { return rank(a) < rank(b); });
  markers.resize(count);
  return markers;
}

std::vector<Entity> with_descendants(const World& world, std::span<const Entity> entities) {
  std::vector<Entity> family;
  std::unordered_set<Entity> seen;
  const auto add = [&](Entity entity) {
    if (world.alive(entity) && seen.insert(entity).second) family.push_back(entity);
  };
  std::for_each(entities.begin(), entities.end(), add);
  for (std::size_t at = 0; at < family.size(); ++at) {
    for (const Entity child : world.children(family[at])) add(child);
  }
  return family;
}

std::vector<render::OverlayLine> guides_for(const World& world, std::span<const Entity> entities,
                                            const editing::ViewSettings& settings, float aspect) {
  constexpr std::size_t most_lines = 20'000;
  const Viewpoint& view = settings.view;
  std::vector<render::OverlayLine> lines;
  for (const Entity entity : entities) {
    const auto* place = world.try_get<GlobalTransform>(entity);
    if (place == nullptr) continue;
    const float reach = view.camera.projection == Projection::orthographic
                            ? view.camera.height / 4
                            : glm::distance(view.position, place->position()) / 4;
    GuidePen pen(lines, *place, 1.5F * settings.pixel_ratio);
    if (const auto* camera = world.try_get<Camera>(entity)) pen.camera(*camera, aspect, reach);
    if (world.has<Sun>(entity)) pen.sun(reach);
    if (const auto* light = world.try_get<PointLight>(entity)) pen.point_light(*light);
    if (const auto* light = world.try_get<SpotLight>(entity)) pen.spot_light(*light);
    if (const auto* collider = world.try_get<Collider>(entity)) pen.collider(*collider);
    if (lines.size() > most_lines) break;
  }
  return lines;
}

}  // namespace vitrine::host
