#include "scenes.hpp"

#include <vitrine/engine/graphics.hpp>
#include <vitrine/engine/sprites.hpp>
#include <vitrine/engine/transform.hpp>

#include <array>

namespace vitrine::bench {
namespace {

constexpr std::array palette{Color::hex(0xEF6461), Color::hex(0xF6AE2D), Color::hex(0x54C6A4),
                             Color::hex(0x4D9DE0), Color::hex(0x9B7EDE)};

GlobalTransform placed(const Transform& transform) { return GlobalTransform::of(transform); }

// From -1 to 1.
Vec2 place_in_square(std::size_t index, std::size_t count) {
  const auto side = static_cast<std::size_t>(std::ceil(std::sqrt(count)));
  const std::size_t row = index / side;
  return (Vec2{index % side, row} + 0.5F) * 2.0F / static_cast<float>(side) - 1.0F;
}

}  // namespace

void add_cubes(World& world, std::size_t count) {
  world.spawn(Camera{}, placed({.position = {0, 24, 22}, .rotation = {-50, 0, 0}}));
  const float size = 14 / std::sqrt(static_cast<float>(count));
  for (std::size_t index = 0; index < count; ++index) {
    const Vec2 at = place_in_square(index, count) * 12.0F;
    world.spawn(Mesh{}, Material{.color = palette[index % palette.size()]},
                placed({.position = {at.x, 0, at.y}, .scale = Vec3{size}}));
  }
}

void add_sprites(World& world, std::size_t count) {
  const float size = 9 / std::sqrt(static_cast<float>(count));
  for (std::size_t index = 0; index < count; ++index) {
    world.spawn(
        Sprite{.image = "circle", .size = Vec2{size}, .color = palette[index % palette.size()]},
        placed({.position = {place_in_square(index, count) * 4.9F, 0}}));
  }
}

void add_yard(World& world) {
  world.spawn(Camera{}, placed({.position = {5.5F, 4.2F, 10.5F}, .rotation = {-17, 27, 0}}));
  world.spawn(Mesh{"plane"},
              Material{.color = Color::hex(0xB9BDC4), .roughness = 0.9F, .casts_shadow = false},
              placed({.scale = Vec3{1000}}));
  const std::array shapes{"cube", "sphere", "cone", "torus", "cylinder", "sphere", "cube"};
  for (std::size_t index = 0; index < 25; ++index) {
    const Vec2 at = place_in_square(index, 25) * 6.0F;
    Material material{.color = palette[index * 3 % 7 % palette.size()], .roughness = 0.4F};
    if (index % 7 == 5)
      material = {.color = Color::hex(0xFFD98A), .metallic = 1, .roughness = 0.25F};
    if (index == 21) material = {.texture = "checker"};
    if (index == 22) material = {.color = Color::hex(0x9BD8FF, 0.5F), .roughness = 0.1F};
    const float turn = static_cast<float>(index) * 37;
    world.spawn(Mesh{shapes[index % shapes.size()]}, material,
                placed({.position = {at.x, 0.6F, at.y},
                        .rotation = {index % 7 == 3 ? 90 : 0, turn, 0},
                        .scale = Vec3{1.2F}}));
  }
}

void add_yard_at_night(World& world) {
  add_yard(world);
  world.spawn(Environment{.sky = Color::hex(0x070B1E),
                          .horizon = Color::hex(0x27304F),
                          .ambient = Color::hex(0x2E3858),
                          .fog = 0.02F});
  world.spawn(Sun{.color = Color::hex(0x9FB4FF), .intensity = 0.1F},
              placed({.rotation = {-40, -50, 0}}));
  world.spawn(SpotLight{.intensity = 1.5F, .angle = 40, .softness = 0.6F},
              placed({.position = {2.4F, 5, 4.8F}, .rotation = {-90, 0, 0}}));
  for (std::size_t index = 0; index < palette.size(); ++index) {
    const float angle = static_cast<float>(index) * 1.257F + 1.9F;
    const Color color = palette[index];
    world.spawn(PointLight{.color = color, .intensity = 3, .range = 4}, Mesh{"sphere"},
                Material{.emissive = color, .glow = 4, .casts_shadow = false},
                placed({.position = Vec3{std::cos(angle), 0.35F, std::sin(angle)} * 4.0F,
                        .scale = Vec3{0.2F}}));
  }
}

}  // namespace vitrine::bench
