#pragma once

#include "game/ecs/save/queued_commands.hpp"
#include "game/ecs/save/save_reader.hpp"
#include "game/ecs/save/saved_slots.hpp"

#include <map>
#include <optional>

namespace vitrine::detail::inline ecs {

// Empty if the snapshot has none. It fails if the snapshot could not hold it.
[[nodiscard]] Result<StoredQueue> read_queue(const Snapshot& snapshot);

// Queues the commands of a snapshot again.
class QueueReader : Immovable {
 public:
  QueueReader(WorldState& world, const Snapshot& snapshot, SaveReader& reader)
      : world_(world), snapshot_(snapshot), reader_(reader) {}

  // Before the restore. It finds all that could go wrong.
  Status open(const SavedSlots& slots);
  // After it. The commands take effect, and observers hear of them as of any change.
  void apply();

 private:
  struct Values {
    const Component* component = nullptr;
    std::vector<std::pair<const Column*, std::size_t>> rows;
    std::optional<ValueReviver> reviver;
    const ObjectCopies* copies = nullptr;
    std::size_t next = 0;
  };

  Status open(const StoredQueue::Entry& entry);
  Result<Component*> find(const StoredQueue::Part& part, Command::Kind kind);
  Status open_pool(ComponentIndex pool, Component& component, Values& values);
  void enqueue_again(const StoredQueue::Entry& entry, std::span<Component* const> components);

  WorldState& world_;
  const Snapshot& snapshot_;
  SaveReader& reader_;
  StoredQueue queue_;
  std::vector<Component*> components_;       // One for each part; null if it is left out.
  std::map<ComponentIndex, Values> values_;  // by pool
  std::vector<Entity> promised_;
};

}  // namespace vitrine::detail::inline ecs
