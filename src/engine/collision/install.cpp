#include "engine/collision/install.hpp"

#include "engine/collision/solver.hpp"

#include <memory>

namespace vitrine::collision {
namespace {

template <class T>
T& resource_or_default(World& world) {
  if (world.try_resource<T>() == nullptr) world.set_resource(T{});
  return world.resource<T>();
}

}  // namespace

void install(World& world, Schedule& schedule, const InstallOptions& options) {
  resource_or_default<CollisionSettings>(world);
  resource_or_default<CollisionStats>(world);
  resource_or_default<SpatialIndex>(world).refresh(world);

  const auto refresh = [](World& running) {
    resource_or_default<CollisionSettings>(running);
    resource_or_default<SpatialIndex>(running).refresh(running);
  };
  schedule.add("engine.spatial_index", refresh).in("fixed_update");
  schedule.add("engine.spatial_index.frame", refresh).in("update");

  const auto collide = [solver = std::make_shared<Solver>(options.executor, options.instruction_set,
                                                          options.warn)](World& running) {
    const CollisionSettings settings = resource_or_default<CollisionSettings>(running);
    const CollisionStats stats = solver->step(running, settings);
    resource_or_default<CollisionStats>(running) = stats;
  };
  const System system = schedule.add("engine.collision", collide).in(options.phase);
  if (options.when) system.when([when = options.when] { return when(); });
}

}  // namespace vitrine::collision
