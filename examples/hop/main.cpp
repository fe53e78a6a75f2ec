// A game in one file, with no project: a ball that rolls and hops, with a moon as its child.
// `hop SCRIPT` plays 120 frames of scripted input headless instead, and prints where the ball ends.
#include <vitrine/engine.hpp>

#include <cstdio>

using namespace vitrine;

struct Ball {
  float speed = 5;
  float rise = 0;
};

static void set_up(World& world) {
  Transform eye{.position = {0, 5, 9}};
  eye.look_at({0, 1, 0});
  world.spawn(eye, Camera{});
  world.spawn(Transform{.position = {0, -0.5F, 0}, .scale = {16, 1, 16}}, Mesh{"plane"},
              Material{.color = Color::hex(0x7BA05B)});
  const Entity ball = world.spawn(Transform{}, Interpolated{}, Ball{}, Mesh{"sphere"},
                                  Material{.color = Color::hex(0xE8603C)});
  const Entity moon =
      world.spawn(Transform{.position = {1, 0.3F, 0}, .scale = Vec3{0.3F}}, Mesh{"sphere"});
  world.set_parent(moon, ball);
}

static void roll(Transform& transform, Ball& ball, Res<const Input> input, Time time) {
  if (input->pressed("jump") && transform.position.y == 0) ball.rise = 7;
  ball.rise -= 20 * time.delta;
  transform.position += Vec3{input->value("move") * ball.speed, ball.rise, 0} * time.delta;
  if (transform.position.y <= 0) transform.position.y = ball.rise = 0;
  transform.rotation.y += 180 * time.delta;
}

int main(int argc, char** argv) {
  EngineOptions options{.title = "Hop"};
  if (argc > 1) options = {.display = Display::headless, .input_script = argv[1], .frames = 120};

  Engine game{options};
  const Probe probe{game.world()};
  Status status = game.input().bind("jump", {"key:Space", "pad:a"});
  if (status) status = game.input().bind("move", {"key:D", "-key:A", "pad:left_x"});
  game.schedule().add("set up", set_up).in("startup");
  game.schedule().add("roll", roll).in("fixed_update");
  if (status) status = game.run();
  if (!status) std::fprintf(stderr, "%s\n", status.error().message.c_str());

  game.world().query<const Transform>().with<Ball>().each([](const Transform& ball) {
    std::printf("the ball is at %.2f, %.2f\n", ball.position.x, ball.position.y);
  });
  return status ? 0 : 1;
}
