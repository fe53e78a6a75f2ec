// Everything that a World owns. The operations on it are free functions, one subject to a file.
#pragma once

#include "game/ecs/library_pins.hpp"
#include "game/ecs/misuse.hpp"
#include "game/ecs/storage/allocator.hpp"
#include "game/ecs/storage/archetype_graph.hpp"
#include "game/ecs/storage/command_buffer.hpp"
#include "game/ecs/storage/component_registry.hpp"
#include "game/ecs/storage/entity_index.hpp"
#include "game/ecs/storage/key_index.hpp"
#include "game/ecs/storage/tables.hpp"
#include "game/snapshot/progress.hpp"

#include <vitrine/world.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <forward_list>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

namespace vitrine::detail::inline ecs {

class BoundSchedule;
class BoundSystem;
class Followers;
class Foresight;
class NameIndex;
struct QueryCache;
struct SnapshotTools;
struct Task;
class TaskRunner;

// An object for each new entity to have a copy of.
struct Prototype {
  Component* component;
  const void* value;
};

// A SpawnPlan, and what the slow path needs besides.
struct SpawnRecipe : SpawnPlan {
  const Signature* signature = nullptr;
  Archetype* archetype = nullptr;  // Null until first needed, and again after a shrink.
  std::vector<Component*> components;
  std::vector<std::uint32_t> column_numbers;
  std::vector<void*> targets;  // Where the values of the spawn in progress go.
};

struct UnclaimedClocks {
  Progress::Clocks saved;
  bool lent = false;  // To a Schedule whose systems are not quite the same.
};

struct WorldState : Core {
  WorldState(World& world, const WorldOptions& options);
  WorldState(const WorldState&) = delete;
  WorldState& operator=(const WorldState&) = delete;
  ~WorldState();

  [[nodiscard]] Chunk* chunk_of(Entity entity) const {
    return entities.chunk_of(entity, entities.record_of(entity));
  }
  [[nodiscard]] bool alive(Entity entity) const { return chunk_of(entity) != nullptr; }

  // Tasks are running on several threads. They leave `depth` and all structure alone.
  bool parallel = false;
  // While above 0 even overwrites and events wait, so that threads cannot change the outcome.
  std::uint32_t isolation = 0;
  // Set for code that threads may run, even where one thread does, so that what it may do does not
  // depend on their number.
  bool threaded = false;
  bool commands_undeclared = false;  // That code is a system that did not ask for Commands.
  bool moving_rows = false;          // Some rows are half built or half destroyed.
  bool flushing = false;
  RecentMove recent_destroy;
  bool has_side_storage = false;  // There is a sparse set or a relation for destroy to look at.
  bool has_destructors = false;   // Of components: they may change the World.
  bool has_resting = false;       // Some change filter waits for an entity to change archetype.
  std::uint32_t edit_watches = 0;
  std::atomic<bool> edited = false;  // What a save holds, during such a watch.
  std::atomic<bool> built = false;   // Any component.
  InstructionSet instruction_set;
  World* owner;
  Executor* executor;

  LibraryPins pins;  // First, so that code stays loaded while the rest is destroyed.
  std::unique_ptr<SnapshotTools> snapshot_tools;  // Owns the types of components from saves.
  std::forward_list<RuntimeType> defined_types;   // Newest first: a type ends before its parts.
  Allocator allocator;
  KeyIndex key_index{keys};
  EntityIndex index{entities, allocator};
  ComponentRegistry registry{allocator};
  ArchetypeGraph graph;
  Tables tables{entities, index, key_index, allocator};
  std::vector<std::unique_ptr<SpawnRecipe>> recipes;

  CommandBuffer commands{allocator};
  // The slots of the handles whose spawn is waiting, and their generations.
  IndexSet promised;
  PagedArray<std::uint32_t, 8> promised_generations{allocator};
  Command* unapplied = nullptr;  // During a flush, those that are older than `commands`.
  // A queued command may read, remove or write a value, so later overwrites have to take their
  // turn.
  bool order_matters = false;
  std::vector<Command*> overwrites;
  const void* leaving_value = nullptr;  // Observers are hearing that it is about to be removed.
  std::unique_ptr<Foresight> foresight;

  // Guards what tasks may add to: types and queries.
  std::recursive_mutex mutex;
  // Keys that tasks met, which go into the table once no task is reading it.
  std::vector<std::pair<const Key*, void*>> waiting_keys;
  std::unique_ptr<Followers> followers;
  IndexSet resting;
  std::unique_ptr<QueryCache> queries;
  std::unique_ptr<TaskRunner> tasks;
  std::unique_ptr<NameIndex> names;
  std::vector<BoundSchedule*> bindings;
  std::vector<UnclaimedClocks> unclaimed_clocks;  // From a restore, for Schedules yet to run.

  // Kept for their capacity, so that a steady frame allocates nothing.
  std::vector<Entity> doomed;
  std::vector<std::pair<Entity, bool>> doomed_path;
  IndexSet doomed_indices;
  IndexSet listed_indices;
  std::vector<Chunk*> loose_chunks;
  std::vector<Entity> handles;
  std::vector<Prototype> prototypes;
  std::vector<Component*> component_list;
  std::vector<Archetype*> archetype_list;

  std::uint64_t frame = 0;
  std::uint64_t last_observer = 0;
  bool observing = false;
  bool has_removed_observers = false;
  // While the contents are being replaced or destroyed, what destructors ask for no longer applies.
  bool ignoring_commands = false;
  bool silent = false;     // Observers hear nothing of rows that are being rebuilt.
  bool restoring = false;  // What they hear is the outcome of a restore.
  WorldListener* listener = nullptr;
  // For a listener that follows systems: the one whose run has just ended, and a count that grows
  // whenever a Schedule lets anything change the World that no system's signature shows.
  const BoundSystem* last_system = nullptr;
  std::uint64_t disturbances = 0;
  const BoundSystem* running_system = nullptr;
  void (*on_misuse)(std::string_view);
  std::function<void(std::string_view)> on_warning;
};

inline WorldState& state_of(Core& core) { return static_cast<WorldState&>(core); }

// Locks the World's mutex if other threads may want it.
inline std::unique_lock<std::recursive_mutex> lock_if_parallel(WorldState& world) {
  return world.parallel ? std::unique_lock{world.mutex} : std::unique_lock<std::recursive_mutex>{};
}

inline void publish_key(WorldState& world, const Key& key, void* object) {
  if (!world.parallel) return world.key_index.put(key, object);
  const std::pair<const Key*, void*> entry{&key, object};
  auto& waiting = world.waiting_keys;
  if (std::find(waiting.begin(), waiting.end(), entry) == waiting.end()) waiting.push_back(entry);
}

// The value of a living entity's component, or null. It counts as neither a read nor a write.
inline void* value_in(const Component& component, const Chunk& chunk, std::uint32_t row) {
  if (component.keeps_bases()) {
    std::byte* base = chunk.id < component.bases.size() ? component.bases[chunk.id] : nullptr;
    return base != nullptr ? base + std::size_t{row} * component.size : nullptr;
  }
  if (component.sparse) return component.sparse->find(chunk.entities[row].index());
  return component.in_table && chunk.archetype->has(component) ? tag_column : nullptr;
}

// The same for any handle. For a resource, the handle is ignored.
inline void* value_of(const WorldState& world, const Component& component, Entity entity) {
  if (component.role == Role::resource)
    return component.has_resource ? component.resource : nullptr;
  const Record record = world.entities.record_of(entity);
  const Chunk* chunk = world.entities.chunk_of(entity, record);
  if (chunk == nullptr) return nullptr;
  return component.sparse ? component.sparse->find(entity.index())
                          : value_in(component, *chunk, record.row());
}

}  // namespace vitrine::detail::inline ecs
