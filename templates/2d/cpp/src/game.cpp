// Bricks. Change anything while `vitrine run` is playing it, and save.
#include <vitrine/engine.hpp>

#include <algorithm>
#include <string>

using namespace vitrine;

struct Paddle {
  float speed = 16;
  float reach = 7.9F;  // how far from the middle it may go
};

struct Ball {
  Vec2 velocity{0};  // Zero while it waits on the paddle.
  float speed = 9;
};

struct Brick {
  int points = 10;
};

struct Spark {
  Vec2 velocity{0};
  float life = 1;
};

struct Score {
  int points = 0;
  int lives = 3;
  int level = 1;
};

namespace {

void steer(Transform& transform, const Paddle& paddle, Res<const Input> input, Time time) {
  const float x = transform.position.x + input->value("move_x") * paddle.speed * time.delta;
  transform.position.x = std::clamp(x, -paddle.reach, paddle.reach);
}

void shatter(World& world, Entity brick) {
  const Vec3 place = global_transform(world, brick).position();
  const Color color = world.get<const Sprite>(brick).color;
  for (int count = 0; count < 14; ++count) {
    const Vec2 velocity = world.resource<Random>().in_circle() * 6.0F;
    world.spawn(Transform{.position = place + Vec3{0, 0, 1}}, Spark{.velocity = velocity},
                Sprite{.image = "circle", .size = {0.2F, 0.2F}, .color = color, .glow = 0.5F});
  }
  world.resource<Score>().points += world.get<const Brick>(brick).points;
  world.resource<Audio>().play("assets/break.wav");
  world.destroy(brick);
}

void bounce(World& world, Entity entity, Ball& ball, Vec3 position) {
  for (const Entity other : world.targets<CollidedWith>(entity)) {
    const Vec2 normal{world.relation<CollidedWith>(entity, other)->normal};
    if (glm::dot(ball.velocity, normal) >= 0) continue;
    if (world.has<Paddle>(other)) {
      // The further from the paddle's middle, the flatter it leaves.
      ball.velocity = {position.x - world.get<const Transform>(other).position.x, 1.2F};
    } else {
      ball.velocity = glm::reflect(ball.velocity, normal);
    }
    if (world.has<Brick>(other)) {
      shatter(world, other);
    } else {
      world.resource<Audio>().play("assets/bounce.wav");
    }
  }
}

void move_ball(World& world, Time time) {
  Score& score = world.resource<Score>();
  const Vec3 paddle = global_transform(world, world.find("Paddle")).position();
  world.query<Transform, Ball>().each([&](Entity entity, Transform& transform, Ball& ball) {
    if (ball.velocity == Vec2{0}) {
      transform.position = paddle + Vec3{0, 0.5F, 0.5F};
      if (score.lives > 0 && world.resource<Input>().pressed("serve")) ball.velocity = {0.5F, 1};
      return;
    }
    bounce(world, entity, ball, transform.position);
    ball.velocity = direction_of(ball.velocity);
    // It must never go from wall to wall for ever.
    if (std::abs(ball.velocity.y) < 0.25F) ball.velocity.y = ball.velocity.y < 0 ? -0.25F : 0.25F;
    const float speed = ball.speed + static_cast<float>(score.level);
    transform.position += Vec3{ball.velocity * speed * time.delta, 0};
    world.spawn(
        Transform{.position = transform.position - Vec3{0, 0, 0.1F}}, Spark{.life = 0.4F},
        Sprite{.image = "glow", .size = {1.4F, 1.4F}, .color = Color::hex(0x6FD8FF), .glow = 1});
    if (transform.position.y < -7) {
      ball.velocity = Vec2{0};
      --score.lives;
    }
  });
}

void fade(Entity entity, Transform& transform, Sprite& sprite, Spark& spark, Commands commands,
          Time time) {
  spark.life -= time.delta * 1.4F;
  if (spark.life <= 0) commands.destroy(entity);
  transform.position += Vec3{spark.velocity * time.delta, 0};
  transform.scale = Vec3{0.3F + spark.life};
  sprite.color.a = std::max(spark.life, 0.0F);
}

void next_round(Query<const Brick> bricks, Res<Score> score, Res<App> app, Res<const Input> input) {
  if (bricks.empty()) {
    ++score->level;
    app->load_scene(app->scene);
  } else if (score->lives == 0 && input->pressed("serve")) {
    *score = Score{};
    app->load_scene(app->scene);
  }
}

void set_label(World& world, std::string_view name, std::string text) {
  if (Label* label = world.try_get<Label>(world.find(name))) label->text = std::move(text);
}

void show_score(World& world) {
  const Score& score = world.resource<Score>();
  std::string hearts;
  for (int life = 0; life < score.lives; ++life) hearts += " ♥";
  std::string hint;
  for (const auto [ball] : world.query<const Ball>()) {
    if (ball.velocity == Vec2{0}) hint = "← → to move, Space to serve";
  }
  set_label(world, "Points", std::to_string(score.points));
  set_label(world, "Level", "Level " + std::to_string(score.level));
  set_label(world, "Lives", hearts);
  set_label(world, "Hint", score.lives == 0 ? "Game over. Space starts again" : hint);
}

}  // namespace

VITRINE_GAME(game) {
  game.world().set_resource(Score{});
  Schedule& schedule = game.schedule();
  schedule.add("steer", steer).in("fixed_update");
  schedule.add("move_ball", move_ball).in("fixed_update").after("steer");
  schedule.add("fade", fade);
  schedule.add("next_round", next_round);
  schedule.add("show_score", show_score).after("next_round");
}
