#include "game.hpp"

namespace survivors {

Entity spawn_prefab(World& world, std::string_view name, Vec2 at) {
  const Result<Entity> made = instantiate(world, "prefabs/" + std::string{name} + ".prefab");
  if (!made) {
    world.resource<Log>().error(made.error().message);
    return {};
  }
  if (auto* transform = world.try_get<Transform>(*made)) {
    transform->position = {at, transform->position.z};
  }
  return *made;
}

Entity find_player(World& world) {
  for (const auto [entity] : world.query<Entity, With<Player>, With<Transform>, With<Health>>()) {
    return entity;
  }
  return {};
}

}  // namespace survivors

VITRINE_GAME(game) {
  using namespace survivors;
  game.component<Player, Enemy, Health, Mover, Dagger, SolidTiles, Wall, CameraRig>();
  World& world = game.world();
  world.set_resource(Run{});
  world.set_resource(Horde{});
  world.set_resource(Upgrades{});
  world.set_resource(Rules{});
  world.set_resource(Bot{});

  game.schedule().set_parallel(true);  // All of the game's state is in the World.
  Sequence before_steps{game, "pre_update", "engine.menus"};
  add_bot_choices(before_steps);
  add_buttons(before_steps);

  Sequence before_collision{game, "fixed_update"};
  add_spawning(before_collision);
  add_bot_steering(before_collision);
  add_throwing(before_collision);
  add_movement(before_collision);

  Sequence after_collision{game, "physics", "engine.collision"};
  add_dagger_hits(after_collision);
  add_life_and_death(after_collision);

  Sequence after_steps{game, "update"};
  add_camera(after_steps);
  add_effects(game, after_steps);
  add_developer_tools(game, before_steps, after_steps);
  add_screens(game, after_steps);
}
