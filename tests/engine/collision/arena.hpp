#pragma once

#include "engine/collision/install.hpp"

#include <vitrine/engine/transform.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace vitrine::collision {

// A World with collision and nothing else.
struct Arena {
  explicit Arena(const CollisionSettings& settings = {.push = 1, .passes = 1},
                 InstallOptions options = {}) {
    options.phase = "fixed_update";
    world.set_resource(settings);
    install(world, schedule, options);
  }

  Entity add(Vec3 position, const Collider& collider = {}) {
    return world.spawn(Transform{.position = position}, collider);
  }
  void step() { schedule.run_phase(world, "fixed_update", 1.0 / 60); }
  Vec3& position(Entity entity) { return world.get<Transform>(entity).position; }
  const SpatialIndex& index() {
    world.resource<SpatialIndex>().refresh(world);
    return world.resource<SpatialIndex>();
  }

  World world;
  Schedule schedule;
};

inline auto is_at(float x, float y, float z) {
  using testing::Field, testing::FloatNear;
  return testing::AllOf(Field("x", &Vec3::x, FloatNear(x, 1e-4F)),
                        Field("y", &Vec3::y, FloatNear(y, 1e-4F)),
                        Field("z", &Vec3::z, FloatNear(z, 1e-4F)));
}

}  // namespace vitrine::collision
