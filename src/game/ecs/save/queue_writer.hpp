#pragma once

#include "game/ecs/save/queued_commands.hpp"
#include "game/ecs/world_state.hpp"

#include <vitrine/snapshot_writer.hpp>

#include <map>
#include <span>

namespace vitrine::detail::inline ecs {

// Adds the waiting commands to a snapshot that is being written.
class QueueWriter {
 public:
  // `declared` has the writer's components so far. No row may have been written yet.
  QueueWriter(WorldState& world, SnapshotWriter& writer, std::span<const Component* const> declared,
              bool for_save);

  // Why the snapshot could not be restored; or nothing.
  [[nodiscard]] const std::string& obstacle() const { return queue_.obstacle; }
  // Whether the obstacle will still be there once the commands have taken effect.
  [[nodiscard]] bool has_unsaveable_value() const { return has_unsaveable_value_; }
  void write() const;

 private:
  struct Values {
    ComponentIndex pool;
    std::vector<const void*> objects;
  };

  void add(const Command& command, bool is_ahead);
  std::optional<StoredQueue::Part> part_for(Component& component, const void* value);
  ComponentIndex pool_with(Component& component, ComponentIndex index, const void* value);

  SnapshotWriter& writer_;
  std::span<const Component* const> declared_;
  bool for_save_;
  bool has_unsaveable_value_ = false;
  StoredQueue queue_;
  std::map<ComponentIndex, Values> values_;  // by component
};

}  // namespace vitrine::detail::inline ecs
