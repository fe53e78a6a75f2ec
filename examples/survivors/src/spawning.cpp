// Walls from the map's tiles, and enemies from just outside the view.
#include <algorithm>

#include "game.hpp"

namespace survivors {
namespace {

void build_walls(World& world) {
  for (auto [solid, map, place] : world.query<SolidTiles, const TileMap, const Transform>()) {
    if (std::exchange(solid.built, true)) continue;
    for (const TileBox& box : merge_solid_tiles(map, solid.first)) {
      const Vec2 size = Vec2{box.width, box.height} * map.tile_size;
      const Vec2 center = Vec2{place.position} + Vec2{box.x, box.y} * map.tile_size + size * 0.5F;
      world.spawn(Wall{}, Transform{.position = {center, 0}},
                  Collider{.shape = Shape::rectangle,
                           .is_static = true,
                           .size = {size, 1},
                           .layer = wall_layer,
                           .report = 0});
    }
  }
}

// Beyond the map's edge counts as a wall.
bool is_open_ground(World& world, Vec2 point) {
  for (auto [solid, map, place] : world.query<const SolidTiles, const TileMap, const Transform>()) {
    const glm::ivec2 tile{glm::floor((point - Vec2{place.position}) / map.tile_size)};
    if (!map.contains(tile.x, tile.y) || map.at(tile.x, tile.y) >= solid.first) return false;
  }
  return true;
}

Vec2 point_outside_view(World& world, bool horizontal_edge) {
  Vec2 center{0};
  Vec2 half{world.resource<Rules>().spawn_margin};
  for (auto [rig] : world.query<const Transform, With<CameraRig>>()) center = Vec2{rig.position};
  for (auto [camera] : world.query<const Camera>()) {
    const Vec2 screen = world.resource<Screen>().size();
    half += screen * (camera.height / screen.y / 2);
    break;
  }
  const glm::ivec2 low{glm::round(center - half)};
  const glm::ivec2 high{glm::round(center + half)};
  const int along = horizontal_edge ? 0 : 1;
  auto& random = world.resource<Random>();
  glm::ivec2 point = random.chance(0.5F) ? low : high;
  point[along] = random.integer(low[along], high[along]);
  return Vec2{point};
}

// They differ only in looks: each level brings a new row of the sheet into the mix.
void dress_enemy(World& world, Entity enemy) {
  auto* sprite = world.try_get<Sprite>(enemy);
  auto* animation = world.try_get<SpriteAnimation>(enemy);
  if (sprite == nullptr || animation == nullptr) return;
  auto& random = world.resource<Random>();
  const int row = random.integer(0, std::clamp(world.resource<Run>().level, 0, sprite->rows - 1));
  animation->first = row * sprite->columns;
  animation->last = animation->first + sprite->columns - 1;
  animation->time = random.value();
}

void spawn_enemies(World& world, Time time) {
  if (!find_player(world)) return;
  auto& horde = world.resource<Horde>();
  const float interval = std::max(horde.interval, 0.001F);
  for (horde.waited += time.delta; horde.waited >= interval; horde.waited -= interval) {
    const Vec2 point = point_outside_view(world, horde.horizontal_edge);
    horde.horizontal_edge = !horde.horizontal_edge;
    if (is_open_ground(world, point)) dress_enemy(world, spawn_prefab(world, "enemy", point));
  }
}

}  // namespace

std::vector<TileBox> merge_solid_tiles(const TileMap& map, int first_solid) {
  TileMap left = map;
  const auto is_solid = [&](int x, int y) { return left.at(x, y) >= std::max(first_solid, 0); };
  const auto has_row_above = [&](const TileBox& box) {
    for (int x = box.x; x < box.x + box.width; ++x) {
      if (!is_solid(x, box.y + box.height)) return false;
    }
    return true;
  };
  std::vector<TileBox> boxes;
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width; ++x) {
      if (!is_solid(x, y)) continue;
      TileBox box{x, y, 1, 1};
      while (is_solid(x + box.width, y)) ++box.width;
      while (has_row_above(box)) ++box.height;
      for (int tile = 0; tile < box.width * box.height; ++tile) {
        left.set(x + tile % box.width, y + tile / box.width, TileMap::empty);
      }
      boxes.push_back(box);
    }
  }
  return boxes;
}

void add_spawning(Sequence& systems) {
  systems.then("build_walls", build_walls);
  systems.then("spawn_enemies", spawn_enemies);
}

}  // namespace survivors
