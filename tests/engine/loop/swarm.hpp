// A small game that uses input, random numbers, time, the hierarchy, collision and sound.
#pragma once

#include <vitrine/engine.hpp>

#include <gtest/gtest.h>

namespace vitrine::test {

struct Bee {
  Vec3 velocity{0};
};

struct Hive {
  double last_swarm = 0;
};

inline constexpr std::string_view swarm_script =
    "vitrine input 1\n2 key:D down\n5 key:Space tap\n20 key:Space tap\n25 key:D up\n";

inline void add_swarm(Engine& game, std::size_t bees) {
  EXPECT_TRUE(game.input().bind("swarm", {"key:Space"}));
  EXPECT_TRUE(game.input().bind("wind", {"key:D", "-key:A"}));
  const auto hatch = [](World& world, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      Random& random = world.resource<Random>();
      const Transform place{.position = random.in_sphere() * 20.0F};
      const Entity bee =
          world.spawn(place, Bee{random.on_sphere()}, Collider{}, Mesh{}, Interpolated{});
      if (i % 8 == 0) world.set_parent(world.spawn(Transform{}, Sprite{}), bee);
    }
  };
  const auto set_up = [=](World& world) {
    world.set_resource(Hive{});
    world.spawn(Transform{}, Camera{}, Listener{}, Sound{});
    hatch(world, bees);
  };
  const auto swarm = [=](World& world, Time time) {
    if (!world.resource<Input>().pressed("swarm")) return;
    world.resource<Hive>().last_swarm = time.elapsed;
    world.resource<Audio>().play("");
    hatch(world, 10);
  };
  const auto fly = [](Transform& transform, const Bee& bee, Res<const Input> input, Time time) {
    transform.position += (bee.velocity + Vec3{input->value("wind"), 0, 0}) * time.delta;
    transform.rotation.y = static_cast<float>(time.elapsed);
  };
  game.schedule().add("set up", set_up).in("startup");
  game.schedule().add("swarm", swarm).in("fixed_update");
  game.schedule().add("fly", fly).in("fixed_update");
}

}  // namespace vitrine::test
