#include "game/ecs/schedule/running_system.hpp"

#include "game/ecs/schedule/bound_system.hpp"
#include "game/ecs/schedule/task_runner.hpp"

namespace vitrine::detail::inline ecs {

const BoundSystem* find_running_system(const WorldState& world) {
  const Task* task = world.parallel ? world.tasks->find_current() : nullptr;
  return task != nullptr && task->system != nullptr ? task->system : world.running_system;
}

std::string_view running_system(const WorldState& world) {
  const BoundSystem* system = find_running_system(world);
  return system != nullptr ? system->definition->name : std::string_view{};
}

const BoundSystem*& RunningSystem::place_in_task(WorldState& world) {
  return world.tasks->current().system;
}

}  // namespace vitrine::detail::inline ecs
