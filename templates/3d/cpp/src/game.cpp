// Gems. Change anything while `vitrine run` is playing it, and save.
#include <vitrine/engine.hpp>

#include <cmath>
#include <string>

using namespace vitrine;

struct Player {
  float push = 26;
  float drag = 3;
  float jump = 8;
  Vec3 velocity{0};
};

struct Gem {
  float spin = 120;  // degrees a second
};

struct Follow {
  Entity target;
  Vec3 offset{0, 7.5F, 13};
};

struct Spark {
  Vec3 velocity{0};
  float life = 1;
};

struct Score {
  int gems = 0;
  float seconds = 0;
};

namespace {

constexpr float island_radius = 9;
constexpr float ball_radius = 0.5F;
constexpr float gravity = 22;

bool stands_on_something(World& world, Entity entity) {
  for (const Entity other : world.targets<CollidedWith>(entity)) {
    const bool below = world.relation<CollidedWith>(entity, other)->normal.y > 0.7F;
    if (below && !world.has<Gem>(other)) return true;
  }
  return false;
}

void roll(World& world, Entity entity, Transform& transform, Player& player, Time time) {
  const Input& input = world.resource<Input>();
  const Vec2 stick = input.vector("move_x", "move_y");
  const Vec3 level{player.velocity.x, 0, player.velocity.z};
  player.velocity += (Vec3{stick.x, 0, -stick.y} * player.push - level * player.drag) * time.delta;
  player.velocity.y -= gravity * time.delta;

  Vec3& position = transform.position;
  position += player.velocity * time.delta;
  const bool over_land = std::hypot(position.x, position.z) < island_radius;
  const bool on_land = over_land && position.y <= ball_radius && position.y > 0;
  if (on_land) position.y = ball_radius;
  if (on_land || (player.velocity.y < 0 && stands_on_something(world, entity))) {
    player.velocity.y = input.pressed("jump") ? player.jump : 0;
  } else if (position.y < -6) {
    position = {0, 5, 3};
    player.velocity = Vec3{0};
  }

  if (const float angle = glm::length(level) * time.delta / ball_radius; angle > 1e-4F) {
    const Quat turn = glm::angleAxis(angle, direction_of(Vec3{level.z, 0, -level.x}));
    transform.rotation = angles_from_quat(turn * transform.orientation());
  }
}

void collect(World& world) {
  world.query<const Transform, const Material>().with<Gem>().each(
      [&](Entity gem, const Transform& transform, const Material& material) {
        for (const Entity other : world.targets<CollidedWith>(gem)) {
          if (!world.has<Player>(other)) continue;
          for (int count = 0; count < 20; ++count) {
            const Vec3 velocity = world.resource<Random>().on_sphere() * 3.0F + Vec3{0, 5, 0};
            world.spawn(Transform{.position = transform.position, .scale = Vec3{0.3F}},
                        Mesh{"assets/gem.obj"}, material, Spark{.velocity = velocity});
          }
          world.resource<Audio>().play("assets/gem.wav");
          ++world.resource<Score>().gems;
          world.destroy(gem);
        }
      });
}

void hover(Transform& transform, const Gem& gem, Time time) {
  transform.rotation.y += gem.spin * time.delta;
  const auto phase = static_cast<float>(time.elapsed) * 3 + transform.position.x;
  transform.position.y += std::cos(phase) * 0.4F * time.delta;
}

void fade(Entity entity, Transform& transform, Spark& spark, Commands commands, Time time) {
  spark.life -= time.delta * 1.3F;
  if (spark.life <= 0) commands.destroy(entity);
  spark.velocity.y -= gravity * 0.6F * time.delta;
  transform.position += spark.velocity * time.delta;
  transform.scale = Vec3{0.3F * spark.life};
}

void follow(World& world, Time time) {
  world.query<Transform, const Follow>().each([&](Transform& camera, const Follow& follow) {
    if (!world.alive(follow.target)) return;
    const Vec3 target = global_transform(world, follow.target).position() * Vec3{0.5F, 0, 0.5F};
    camera.position += (target + follow.offset - camera.position) * (3 * time.delta);
  });
}

void set_label(World& world, std::string_view name, std::string text) {
  if (Label* label = world.try_get<Label>(world.find(name))) label->text = std::move(text);
}

void keep_score(World& world, Time time) {
  Score& score = world.resource<Score>();
  const auto left = static_cast<int>(world.query<const Gem>().count());
  if (left > 0) score.seconds += time.delta;
  set_label(world, "Score", std::to_string(score.gems) + " / " + std::to_string(score.gems + left));
  set_label(world, "Time", std::to_string(static_cast<int>(score.seconds)) + " s");
  if (left > 0) return;

  set_label(world, "Hint", "You have them all! Space plays again");
  if (world.resource<Input>().pressed("jump")) {
    score = Score{};
    world.resource<App>().load_scene(world.resource<App>().scene);
  }
}

}  // namespace

VITRINE_GAME(game) {
  game.world().set_resource(Score{});
  Schedule& schedule = game.schedule();
  schedule.add("roll", roll).in("fixed_update");
  schedule.add("collect", collect).in("fixed_update").after("roll");
  schedule.add("hover", hover);
  schedule.add("fade", fade).after("hover");
  schedule.add("follow", follow).after("fade");
  schedule.add("keep_score", keep_score).after("follow");
}
