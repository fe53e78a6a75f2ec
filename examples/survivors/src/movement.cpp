#include <algorithm>

#include "game.hpp"

namespace survivors {

void add_movement(Sequence& systems) {
  systems.then("steer_player", [](Query<Mover, With<Player>> players, Res<const Input> input,
                                  Res<const Bot> bot) {
    const Vec2 heading = bot->playing ? bot->heading : input->vector("move_x", "move_y");
    for (auto [mover] : players) mover.desired = heading * mover.speed;
  });

  systems.then("steer_enemies", [](Query<Mover, const Enemy, const Transform> enemies,
                                   Query<const Transform, With<Player>> players) {
    std::optional<Vec2> prey;
    for (auto [player] : players) prey = Vec2{player.position};
    enemies.par_each([prey](Mover& mover, const Enemy& enemy, const Transform& transform) {
      const Vec2 gap = prey ? *prey - Vec2{transform.position} : Vec2{0};
      const bool arrived = glm::length(gap) < enemy.stop_distance;
      mover.desired = arrived ? Vec2{0} : direction_of(gap) * mover.speed;
    });
  });

  systems.then("move", [](Transform& transform, Mover& mover, Time time) {
    mover.velocity += (mover.desired - mover.velocity) * mover.agility;
    if (glm::length(mover.velocity) < 0.001F) mover.velocity = Vec2{0};
    transform.position += Vec3{mover.velocity * time.delta, 0};
  });
}

void add_camera(Sequence& systems) {
  systems.then("follow_player", [](World& world, Time time) {
    const Entity player = find_player(world);
    if (!player) return;
    for (auto [transform, rig] : world.query<Transform, const CameraRig>()) {
      const Vec2 gap = position_of(world, player) - Vec2{transform.position};
      transform.position += Vec3{gap * std::min(rig.catch_up * time.delta, 1.0F), 0};
    }
  });
}

}  // namespace survivors
