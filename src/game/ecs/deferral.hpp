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
  if (!world.parallel) ++world.depth;
}

VITRINE_INLINE void end_hold(WorldState& world) {
  if (!world.parallel && --world.depth == 0 && !world.commands.empty()) flush(world);
}

// Structural changes wait while one of these lives.
class Hold {
 public:
  explicit Hold(WorldState& world) : world_(&world) { begin_hold(world); }
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  VITRINE_INLINE ~Hold() noexcept(false) { end_hold(*world_); }

 private:
  WorldState* world_;
};

// Inside a Hold, makes overwrites and events wait as well.
class Isolation {
 public:
  explicit Isolation(WorldState& world) : world_(&world) {
    if (!world.parallel) ++world.isolation;
  }
  Isolation(const Isolation&) = delete;
  Isolation& operator=(const Isolation&) = delete;
  ~Isolation() {
    if (!world_->parallel) --world_->isolation;
  }

 private:
  WorldState* world_;
};

// An Isolation during which constructors and destructors may run on rows that are not whole.
class RowChange {
 public:
  explicit RowChange(WorldState& world)
      : isolation_(world), world_(&world), outer_(std::exchange(world.moving_rows, true)) {}
  ~RowChange() { world_->moving_rows = outer_; }

 private:
  Isolation isolation_;
  WorldState* world_;
  bool outer_;
};

// An Isolation around code that threads may run. It must not be made by a task.
class ThreadedSection {
 public:
  ThreadedSection(WorldState& world, bool has_commands)
      : isolation_(world),
        world_(&world),
        outer_threaded_(std::exchange(world.threaded, true)),
        outer_undeclared_(
            std::exchange(world.commands_undeclared, world.commands_undeclared || !has_commands)) {}
  ~ThreadedSection() {
    world_->threaded = outer_threaded_;
    world_->commands_undeclared = outer_undeclared_;
  }

 private:
  Isolation isolation_;
  WorldState* world_;
  bool outer_threaded_;
  bool outer_undeclared_;
};

// Puts one command together. If a value's constructor throws, nothing is queued.
class CommandBuilder {
 public:
  CommandBuilder(WorldState& world, const Command& header, std::size_t value_count = 0);
  CommandBuilder(const CommandBuilder&) = delete;
  CommandBuilder& operator=(const CommandBuilder&) = delete;
  ~CommandBuilder() { command_.destroy_values(); }

  void add_value(const TypeInfo& type, ValueSource source);
  // Takes the handle that the command will bring to life, or one for each of `roots`.
  Entity promise_entity();
  void promise_roots(std::span<Entity> roots);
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

[[nodiscard]] std::span<const Entity> promised_by(const Command& command);
[[nodiscard]] std::vector<Entity> promised_handles(const WorldState& world);
// Alive, or spawned by a command that is waiting.
[[nodiscard]] bool exists_or_promised(WorldState& world, Entity entity);
// Whether the entity exists or is promised. If not, the call is to be dropped.
[[nodiscard]] bool require_entity(WorldState& world, std::string_view call, std::string_view type,
                                  Entity entity);
// Reports the call if a loop is running.
[[nodiscard]] bool require_no_loop(WorldState& world, std::string_view call);

// Frees what the entity index no longer needs, if no handle is between being taken and placed.
inline void tidy_if_idle(WorldState& world) {
  if (world.depth == 0 && !world.flushing) world.index.tidy();
}

}  // namespace vitrine::detail::inline ecs
