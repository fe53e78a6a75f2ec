// Which system the calling thread is working for.
#pragma once

#include "game/ecs/world_state.hpp"

#include <string_view>
#include <utility>

namespace vitrine::detail::inline ecs {

// Null outside a Schedule. A system's conditions and its commands count as part of it.
[[nodiscard]] const BoundSystem* find_running_system(const WorldState& world);
// Its name, or nothing.
[[nodiscard]] std::string_view running_system(const WorldState& world);

// Names the system for as long as it lives. Each task has a name of its own.
class RunningSystem {
 public:
  RunningSystem(WorldState& world, const BoundSystem* system)
      : place_(world.parallel ? &place_in_task(world) : &world.running_system),
        outer_(std::exchange(*place_, system)) {}
  RunningSystem(const RunningSystem&) = delete;
  RunningSystem& operator=(const RunningSystem&) = delete;
  ~RunningSystem() { *place_ = outer_; }

 private:
  static const BoundSystem*& place_in_task(WorldState& world);

  const BoundSystem** place_;
  const BoundSystem* outer_;
};

}  // namespace vitrine::detail::inline ecs
