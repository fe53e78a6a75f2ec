// Works out what the queued commands will make of the hierarchy and the other acyclic relations, so
// that set_parent inside a loop can say whether it will succeed. It reads the queue only when
// asked, and lays what it finds over the live pairs. What observers will do is beyond it.
#pragma once

#include "game/ecs/storage/command_buffer.hpp"
#include "game/ecs/storage/entity_store.hpp"

#include <cstdint>
#include <vector>

namespace vitrine::detail::inline ecs {

struct WorldState;

class Foresight {
 public:
  explicit Foresight(EntityStore& store) : store_(store) {}

  // Returns false for a pair that will be refused or dropped.
  bool take_in(const Command& command);
  // For when the commands start to be applied.
  void forget();

 private:
  enum class Note : std::uint8_t { targets, targeted, destroyed, born, emptied, visited };

  struct Edge {
    Entity target;
    std::uint32_t next;  // From 1.
  };

  [[nodiscard]] static std::uint64_t key_of(Note note, std::uint32_t relation, Entity entity);
  [[nodiscard]] std::uint32_t noted(Note note, std::uint32_t relation, Entity entity);
  void write(Note note, std::uint32_t relation, Entity entity, std::uint32_t value);

  template <class F>
  void for_each_target(const Component& relation, Entity source, F visit);
  // Drops the source's pair to `dropped`, or all its pairs; then adds one to `added`, if given.
  void change_targets(const Component& relation, Entity source, Entity dropped, Entity added);
  // Goes from source to target, along `relation` or else along those that destroy their sources.
  template <class F>
  [[nodiscard]] bool reaches(Entity start, const Component* relation, F is_goal);
  [[nodiscard]] bool is_destroyed(Entity entity);
  [[nodiscard]] bool is_doomed(Entity entity);
  bool add_pair(const Component& relation, Entity source, Entity target);

  EntityStore& store_;
  FlatMap<std::uint32_t> notes_;
  std::vector<std::uint64_t> keys_;
  std::vector<Edge> edges_;
  std::vector<Entity> open_;
  std::uint32_t searches_ = 0;
  std::uint32_t clears_ = 0;
  bool destroys_ = false;
};

// Of the relate or set_parent that the calling thread has just queued.
[[nodiscard]] bool last_pair_will_hold(WorldState& world);

}  // namespace vitrine::detail::inline ecs
