#include "engine/render/lighting.hpp"

#include <vitrine/engine/log.hpp>
#include <vitrine/world.hpp>

#include <algorithm>
#include <string>
#include <vector>

#include "engine/render/colors.hpp"

namespace vitrine::render {
namespace {

struct Sphere {
  Vec3 center;
  float radius;
};

// What a cascade covers. Its radius does not depend on where the camera is or looks, so that the
// shadows' edges hold still as it moves.
Sphere cascade_sphere(const Viewpoint& view, float distance, std::uint32_t steps_from_widest) {
  const Vec3 ahead = geometry::forward_of(view);
  if (geometry::is_flat(view)) {
    const float to_floor = std::abs(ahead.y) > 0.1F ? -view.position.y / ahead.y : 0;
    const float shrink = std::pow(0.65F, static_cast<float>(steps_from_widest));
    return {view.position + ahead * to_floor,
            glm::length(geometry::half_extent(view)) * 1.6F * shrink};
  }
  const float reach = distance * std::pow(0.4F, static_cast<float>(steps_from_widest));
  return {view.position + ahead * reach * 0.48F, reach * 0.62F};
}

void fit_shadows(Lighting& lighting, const Viewpoint& view, float distance,
                 const ShadowSettings& settings) {
  const Vec3 along = -Vec3{lighting.block.to_sun};
  const Vec3 up = std::abs(along.y) < 0.999F ? Vec3{0, 1, 0} : Vec3{0, 0, -1};
  const Vec3 right = glm::normalize(glm::cross(along, up));
  const Vec3 down = glm::cross(along, right);

  const Sphere widest = cascade_sphere(view, distance, 0);
  const float depth = widest.radius * 6;
  const Vec4 depth_row = Vec4{along, -glm::dot(along, widest.center)} / depth + Vec4{0, 0, 0, 0.5F};
  const Vec4 last_row{0, 0, 0, 1};
  lighting.block.to_light =
      glm::transpose(Mat4{Vec4{right, 0}, Vec4{down, 0}, depth_row, last_row});

  lighting.cascades = settings.cascades;
  for (std::uint32_t index = 0; index < settings.cascades; ++index) {
    const Sphere sphere = cascade_sphere(view, distance, settings.cascades - 1 - index);
    const float texel = 2 * sphere.radius / static_cast<float>(settings.side);
    const Vec2 exact{glm::dot(right, sphere.center), glm::dot(down, sphere.center)};
    const Vec2 center = glm::round(exact / texel) * texel;
    lighting.block.cascades[index] = {center, 0.5F / sphere.radius, texel};
    lighting.to_cascade[index] =
        glm::transpose(Mat4{Vec4{right, -center.x} / sphere.radius,
                            Vec4{down, -center.y} / sphere.radius, depth_row, last_row});
  }
  geometry::Frustum casters = geometry::frustum_of(lighting.to_cascade[settings.cascades - 1]);
  casters.back() = last_row;  // However near the sun a thing is, its shadow arrives.
  lighting.casters = casters;
}

struct PlacedLamp {
  Lamp lamp;
  float range;
  float distance;
};

void mark_tiles(FrameBlock& block, const geometry::ScreenArea& area, std::size_t lamp) {
  const Vec2 tiles{tile_columns, tile_rows};
  const glm::ivec2 first{area.min * tiles};
  const glm::ivec2 last{glm::min(area.max * tiles, tiles - 1.0F)};
  for (int row = first.y; row <= last.y; ++row) {
    for (int column = first.x; column <= last.x; ++column) {
      const int tile = row * tile_columns + column;
      block.tiles[static_cast<std::size_t>(tile)][lamp / 32] |= 1U << (lamp % 32);
    }
  }
}

void warn_of_dark_lamps(const World& world) {
  const auto* log = world.try_resource<Log>();
  if (log == nullptr) return;
  log->write_once({LogLevel::warning, LogSource::engine,
                   "more than " + std::to_string(max_lamps) +
                       " point and spot lights reach into the view, so the farthest stay dark; "
                       "use fewer, or shorten their range"});
}

void gather_lamps(Lighting& lighting, World& world, const Viewpoint& view) {
  const Mat4 to_clip = view.world_to_clip();
  const geometry::Frustum frustum = geometry::frustum_of(to_clip);
  std::vector<PlacedLamp> found;
  const auto add = [&](const auto& light, Vec3 at, float cone_scale, Vec4 direction) {
    if (!(light.range > 0 && light.intensity > 0) || !geometry::touches(frustum, at, light.range))
      return;
    const Lamp lamp{{at, 1 / (light.range * light.range)},
                    {linear_light(light.color) * light.intensity, cone_scale},
                    direction};
    found.push_back({lamp, light.range, glm::distance(at, view.position) - light.range});
  };
  for (auto [light, at] : world.query<const PointLight, const GlobalTransform, Without<Hidden>>()) {
    add(light, at.position(), 0, {0, 0, 0, 1});
  }
  for (auto [light, at] : world.query<const SpotLight, const GlobalTransform, Without<Hidden>>()) {
    const float half_angle = glm::radians(light.angle) / 2;
    const float outer = std::cos(half_angle);
    const float scale = 1 / std::max(std::cos(half_angle * (1 - light.softness)) - outer, 1e-4F);
    add(light, at.position(), scale, {at.forward(), -outer * scale});
  }

  if (found.size() > max_lamps) warn_of_dark_lamps(world);
  const std::size_t count = std::min(found.size(), max_lamps);
  std::partial_sort(found.begin(), found.begin() + static_cast<std::ptrdiff_t>(count), found.end(),
                    [](const auto& a, const auto& b) { return a.distance < b.distance; });
  for (std::size_t index = 0; index < count; ++index) {
    const PlacedLamp& placed = found[index];
    const Vec3 at{placed.lamp.position};
    lighting.block.lamps[index] = placed.lamp;
    mark_tiles(lighting.block, geometry::area_of(to_clip, {at - placed.range, at + placed.range}),
               index);
  }
  lighting.lamps = static_cast<std::uint32_t>(count);
}

struct PlacedSun {
  Sun sun;
  Vec3 to_sun = glm::normalize(Vec3{-0.45F, 0.8F, 0.4F});
};

PlacedSun brightest_sun(World& world) {
  PlacedSun best;
  if (world.query<>().any_of<Sun, PointLight, SpotLight>().empty()) return best;
  best.sun.intensity = 0;
  for (auto [sun, at] : world.query<const Sun, const GlobalTransform, Without<Hidden>>()) {
    if (sun.intensity > best.sun.intensity && at.forward() != Vec3{0}) best = {sun, -at.forward()};
  }
  return best;
}

}  // namespace

Lighting gather_lighting(World& world, const Viewpoint& view, const ShadowSettings& shadows) {
  Environment air;
  for (auto [found] : world.query<const Environment, Without<Hidden>>()) air = found;
  const auto [sun, to_sun] = brightest_sun(world);

  Lighting lighting;
  FrameBlock& block = lighting.block;
  const Vec2 half = geometry::half_extent(view);
  block.eye =
      geometry::is_flat(view) ? Vec4{-geometry::forward_of(view), 0} : Vec4{view.position, 1};
  block.view_right = {view.rotation * Vec3{half.x, 0, 0}, 0};
  block.view_down = {view.rotation * Vec3{0, -half.y, 0}, 0};
  block.view_ahead = {geometry::forward_of(view), 0};
  block.to_sun = {to_sun, std::clamp(sun.shadow_strength, 0.0F, 1.0F)};
  block.sun_color = {linear_light(sun.color) * sun.intensity, air.exposure};
  block.ambient = {linear_light(air.ambient), geometry::is_flat(view) ? 0 : air.fog};
  block.sky = as_vector(air.sky);
  block.horizon = as_vector(air.horizon);
  block.ground = as_vector(air.ground);
  block.size = {view.size, shadows.side, 0};

  if (shadows.cascades > 0 && sun.intensity > 0 && sun.shadow_strength > 0) {
    fit_shadows(lighting, view, std::max(sun.shadow_distance, 0.1F), shadows);
  }
  gather_lamps(lighting, world, view);
  return lighting;
}

}  // namespace vitrine::render
