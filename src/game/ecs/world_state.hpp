// The parts of a World. Each keeps its own state. An operation that needs several of them is a free
// function, one subject to a file.
#pragma once

#include "game/ecs/command_queue.hpp"
#include "game/ecs/doom_list.hpp"
#include "game/ecs/misuse.hpp"
#include "game/ecs/modes.hpp"
#include "game/ecs/observers.hpp"
#include "game/ecs/query/followers.hpp"
#include "game/ecs/schedule/schedules.hpp"
#include "game/ecs/spawn_recipes.hpp"

namespace vitrine::detail::inline ecs {

class NameIndex;
struct QueryCache;
struct SnapshotTools;
class PendingInput;
class TaskRunner;

struct WorldState : EntityStore {
  WorldState(World& world, const WorldOptions& options);
  ~WorldState();

  // No loop is running, and no command is being applied.
  [[nodiscard]] bool idle() const { return depth == 0 && !commands.flushing(); }
  // False in the midst of a change, as in a component's destructor.
  [[nodiscard]] bool rows_are_whole() const {
    return !sections.moving_rows() && !lifecycle.silent();
  }

  World* owner;
  std::uint64_t frame = 0;
  const InstructionSet instruction_set;
  Executor* const executor;

  Lifecycle lifecycle;
  Sections sections;
  CommandQueue commands{allocator};
  Observers observers;
  Audience audience;
  SpawnRecipes recipes;
  DoomList doomed;
  EditWatches edits{key_index};
  Followers followers{*this};
  Schedules schedules;
  SystemTrace trace;
  OpenScopes scopes;
  std::unique_ptr<QueryCache> queries;
  std::shared_ptr<PendingInput> pending_input;  // Only in an Engine.
  // These are made at first use.
  std::unique_ptr<TaskRunner> tasks;
  std::unique_ptr<NameIndex> names;
  std::unique_ptr<SnapshotTools> snapshot_tools;
};

inline WorldState& state_of(Core& core) { return static_cast<WorldState&>(core); }

inline void publish_key(WorldState& world, const Key& key, void* object) {
  if (world.sections.parallel()) return world.key_index.put_later(key, object);
  world.key_index.put(key, object);
}

}  // namespace vitrine::detail::inline ecs
