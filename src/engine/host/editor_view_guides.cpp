#include "engine/host/editor_view_guides.hpp"

#include <vitrine/engine/collision.hpp>
#include <vitrine/engine/debug_draw.hpp>
#include <vitrine/engine/sound.hpp>
#include <vitrine/engine/sprites.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

#include <algorithm>
#include <array>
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

// These draw in an entity's own directions, but in the world's units. `reach` is how far to draw
// what has no end.
constexpr std::array rim{Vec2{1, 0}, Vec2{0, 1}, Vec2{-1, 0}, Vec2{0, -1}};

void draw_camera(DebugDraw& pen, const Camera& camera, float aspect, float reach) {
  if (camera.projection == Projection::orthographic)
    return pen.rectangle({0, 0, 0}, Vec2{aspect, 1} * camera.height, camera_guide);
  const float depth = std::min(reach, camera.far_plane);
  const Vec2 half = Vec2{aspect, 1} * std::tan(glm::radians(camera.field_of_view) / 2) * depth;
  pen.rectangle({0, 0, -depth}, half * 2.0F, camera_guide);
  for (const Vec2 corner : {Vec2{-1, -1}, Vec2{-1, 1}, Vec2{1, -1}, Vec2{1, 1}})
    pen.line({0, 0, 0}, {corner * half, -depth}, camera_guide);
}

void draw_sun(DebugDraw& pen, float reach) {
  const float radius = reach / 12;
  pen.circle({0, 0, 0}, radius, light_guide);
  for (const Vec2 side : rim) pen.line({side * radius, 0}, {side * radius, -reach}, light_guide);
}

void draw_spot_light(DebugDraw& pen, const SpotLight& light) {
  const float half_angle = glm::radians(light.angle) / 2;
  const float radius = std::sin(half_angle) * light.range;
  const float depth = std::cos(half_angle) * light.range;
  pen.circle({0, 0, -depth}, radius, light_guide);
  for (const Vec2 side : rim) pen.line({0, 0, 0}, {side * radius, -depth}, light_guide);
}

void draw_collider(DebugDraw& pen, const Collider& collider, Vec3 scale) {
  const Color color = collider.trigger ? trigger_guide : solid_guide;
  const Vec3 center = collider.offset * scale;
  if (collider.shape == Shape::circle) {
    pen.circle(center, collider.radius * std::max(scale.x, scale.y), color);
  } else if (collider.shape == Shape::sphere) {
    pen.sphere(center, collider.radius * std::max({scale.x, scale.y, scale.z}), color);
  } else if (collider.shape == Shape::rectangle) {
    pen.rectangle(center, Vec2{collider.size * scale}, color);
  } else {
    pen.box(center, collider.size * scale, color);
  }
}

}  // namespace

std::vector<Entity> shapes_in(World& world) {
  return world.query<>().any_of<Mesh, Sprite, TileMap, Text>().entities();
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
  std::ranges::partial_sort(markers, markers.begin() + static_cast<std::ptrdiff_t>(count), {},
                            rank);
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
    const Vec3 scale = glm::max(place->scale(), 1e-9F);
    DebugDraw pen;
    if (const auto* camera = world.try_get<Camera>(entity))
      draw_camera(pen, *camera, aspect, reach);
    if (world.has<Sun>(entity)) draw_sun(pen, reach);
    if (const auto* light = world.try_get<PointLight>(entity))
      pen.sphere({0, 0, 0}, light->range, light_guide);
    if (const auto* light = world.try_get<SpotLight>(entity)) draw_spot_light(pen, *light);
    if (const auto* collider = world.try_get<Collider>(entity))
      draw_collider(pen, *collider, scale);
    for (const DebugDraw::Line& line : pen.lines) {
      lines.push_back({place->point(line.from / scale), place->point(line.to / scale), line.color,
                       1.5F * settings.pixel_ratio});
    }
    if (lines.size() > most_lines) break;
  }
  return lines;
}

}  // namespace vitrine::host
