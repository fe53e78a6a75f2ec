// Queues structural changes while loops run, and applies them afterwards, with the outcome that the
// same calls would have had outside a loop.
//
// So what a command gives rise to, through an observer, goes before the next command. And a `set`
// that must be readable at once, but must not overtake the queue, does both: it swaps its value
// with the live one, is swapped back when the loop ends, and is then applied in its turn.
#pragma once

#include "game/ecs/storage/values.hpp"
#include "game/ecs/world_state.hpp"

#include <span>

namespace vitrine::detail::inline ecs {

// Applies every queued command, and those that they give rise to. Passes on the first exception.
void flush(WorldState& world);

inline void begin_hold(WorldState& world) {
  if (!world.sections.parallel()) [[likely]] {
    ++world.depth;
  }
}

VITRINE_INLINE void end_hold(WorldState& world) {
  VITRINE_ASSERT(world.depth != 0, "a Hold that ends has begun");
  if (!world.sections.parallel() && --world.depth == 0 && !world.commands.empty()) flush(world);
}

// Structural changes wait while one of these lives.
class Hold : Immovable {
 public:
  explicit Hold(WorldState& world) : world_(&world) { begin_hold(world); }
  VITRINE_INLINE ~Hold() noexcept(false) { end_hold(*world_); }

 private:
  WorldState* world_;
};

// Puts one command together. If a value's constructor throws, nothing is queued.
class CommandBuilder : Immovable {
 public:
  CommandBuilder(WorldState& world, const Command& header, std::size_t value_count = 0);
  ~CommandBuilder() { command_.destroy_values(); }

  void add_value(const TypeInfo& type, ValueSource source);
  // Takes the handle that the command will bring to life, or one for each of `roots`.
  Entity promise_entity();
  void promise_roots(std::span<Entity> roots);
  void promise_taken(std::span<const Entity> handles);
  // Null if the World takes no such command now.
  Command* queue();

 private:
  WorldState* world_;
  CommandBuffer* buffer_;
  Command command_;
};

void enqueue(WorldState& world, const Command& command);
void enqueue(WorldState& world, const Command& command, const TypeInfo& type, ValueSource source);

// `value` is the live one.
void overwrite_ahead_of_turn(WorldState& world, Component& component, Entity entity, void* value,
                             ValueSource source);

// Alive, or spawned by a command that is waiting.
[[nodiscard]] bool exists_or_promised(WorldState& world, Entity entity);
// Whether the entity exists or is promised. If not, the call is to be dropped.
[[nodiscard]] bool require_entity(WorldState& world, std::string_view call, std::string_view type,
                                  Entity entity);
// Reports the call if a loop is running.
[[nodiscard]] bool require_no_loop(WorldState& world, std::string_view call);

// Frees what the entity index no longer needs, if no handle is between being taken and placed.
inline void tidy_if_idle(WorldState& world) {
  if (world.idle()) world.index.tidy();
}

}  // namespace vitrine::detail::inline ecs
