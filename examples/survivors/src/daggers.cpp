#include <algorithm>

#include "game.hpp"

namespace survivors {
namespace {

Vec2 turned(Vec2 vector, float degrees) {
  const float cosine = std::cos(glm::radians(degrees));
  const float sine = std::sin(glm::radians(degrees));
  return {vector.x * cosine - vector.y * sine, vector.x * sine + vector.y * cosine};
}

void aim_dagger(World& world, Entity dagger, Vec2 direction) {
  auto& mover = world.get<Mover>(dagger);
  if (direction == Vec2{0}) direction = {1, 0};
  mover.velocity = direction_of(direction) * mover.speed;
  world.get<Transform>(dagger).rotation.z = glm::degrees(std::atan2(direction.y, direction.x));
}

Entity launch_dagger(World& world, std::string_view prefab, Vec2 from, Vec2 direction) {
  const Entity dagger = spawn_prefab(world, prefab, from);
  if (!world.has<Dagger, Mover, Transform>(dagger)) return {};
  aim_dagger(world, dagger, direction);
  return dagger;
}

void throw_daggers(World& world, Time time) {
  const Entity player = find_player(world);
  if (!player) return;
  float& reload = world.get<Player>(player).reload;
  reload -= time.delta;
  if (reload > 0) return;
  const Vec2 from = position_of(world, player);
  const Entity target = nearest_enemy(world, from);
  reload = target ? reload + world.resource<Rules>().cooldown : 0;
  if (!target) return;

  const Upgrades upgrades = world.resource<Upgrades>();
  const Vec2 aim = position_of(world, target) - from;
  const auto count = static_cast<float>(upgrades.extra + 1);
  const float spread = std::min(15 * count, 150.0F);
  for (int index = 0; index <= upgrades.extra; ++index) {
    const float angle = (static_cast<float>(index) - (count - 1) / 2) * spread / count;
    const Entity thrown = launch_dagger(world, "dagger", from, turned(aim, angle));
    if (!thrown) return;
    auto& dagger = world.get<Dagger>(thrown);
    dagger.hits_left += upgrades.pierce + upgrades.chain;
    dagger.bounces_left += upgrades.bounce;
    dagger.chains = upgrades.chain > 0;
    dagger.splits = upgrades.split > 0;
  }
  world.send(DaggersThrown{});
}

void hit_enemy(World& world, Entity entity, Entity enemy) {
  --world.get<Dagger>(entity).hits_left;
  const Dagger dagger = world.get<Dagger>(entity);
  const Vec2 velocity = world.get<Mover>(entity).velocity;
  const Vec2 at = position_of(world, enemy);
  world.get<Health>(enemy).points -= dagger.damage;
  world.relate<Struck>(entity, enemy);
  world.send(Damaged{enemy, at, dagger.damage});

  for (const float angle : {90.0F, -90.0F}) {
    if (!dagger.splits) break;
    const Entity shard = launch_dagger(world, "shard", at, turned(velocity, angle));
    if (shard) world.relate<Struck>(shard, enemy);
  }
  if (dagger.chains && dagger.hits_left > 0) {
    const Vec2 from = position_of(world, entity);
    const Entity next = nearest_enemy(
        world, from, [&](Entity candidate) { return !world.related<Struck>(entity, candidate); });
    if (next) aim_dagger(world, entity, position_of(world, next) - from);
  }
}

void hit_wall(World& world, Entity entity, Vec2 normal) {
  auto& dagger = world.get<Dagger>(entity);
  const Vec2 velocity = world.get<Mover>(entity).velocity;
  if (glm::dot(velocity, normal) >= 0) return;  // It is on its way out already.
  if (dagger.bounces_left > 0) {
    --dagger.bounces_left;
    aim_dagger(world, entity, glm::reflect(velocity, normal));
  } else {
    dagger.hits_left = 0;
  }
}

void strike(World& world) {
  // A copy, since a split spawns daggers and sets them up at once.
  std::vector<std::pair<Entity, Entity>> contacts;
  for (auto [dagger, contact] :
       world.query<Entity, Pair<const CollidedWith>, With<Dagger>, With<Mover>>()) {
    contacts.emplace_back(dagger, contact.target());
  }
  for (const auto& [dagger, other] : contacts) {
    if (world.get<Dagger>(dagger).hits_left <= 0) continue;
    if (world.has<Wall>(other)) {
      hit_wall(world, dagger, Vec2{world.relation<CollidedWith>(dagger, other)->normal});
    } else if (world.has<Enemy, Health>(other) && !world.related<Struck>(dagger, other)) {
      hit_enemy(world, dagger, other);
    }
  }
}

}  // namespace

Entity nearest_enemy(const World& world, Vec2 from, EntityTest matching) {
  const float range = world.resource<Rules>().range;
  const auto hit = world.resource<SpatialIndex>().nearest(
      {from, 0}, {.matching = std::move(matching), .layers = enemy_layer, .max_distance = range});
  return hit && glm::distance(position_of(world, hit->entity), from) <= range ? hit->entity
                                                                              : Entity{};
}

void add_throwing(Sequence& systems) { systems.then("throw_daggers", throw_daggers); }

void add_dagger_hits(Sequence& systems) {
  systems.then("strike", strike);
  systems.then("wear_out_daggers", [](Entity entity, Dagger& dagger, Time time, Commands commands) {
    dagger.life -= time.delta;
    if (dagger.life <= 0 || dagger.hits_left <= 0) commands.destroy(entity);
  });
}

}  // namespace survivors
