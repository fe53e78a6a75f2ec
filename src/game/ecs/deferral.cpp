#include "game/ecs/deferral.hpp"

#include "game/ecs/attempt.hpp"
#include "game/ecs/foresight.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/query/change_follower.hpp"
#include "game/ecs/schedule/task_runner.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

bool orders_overwrites(const WorldState& world, const Command& command) {
  using enum Command::Kind;
  if (world.isolation != 0 || world.last_observer != 0) return true;
  switch (command.kind) {
    case spawn:
    case set:
    case add:
    case set_parent:
      return false;
    case destroy:
    case clear:
    case relate:
    case unrelate:
    case unrelate_all:
      return world.has_destructors;
    default:
      return true;
  }
}

// While observers hear of a restore, they may change only what no save holds.
bool takes(const WorldState& world, const Command& command) {
  if (world.ignoring_commands) return false;
  return !world.restoring || (command.component != nullptr && !command.component->options.saved);
}

void swap_values(WorldState& world, const TypeInfo& type, void* first, void* second) {
  if (type.trivial) {
    auto* bytes = static_cast<std::byte*>(first);
    std::swap_ranges(bytes, bytes + stored_size(type), static_cast<std::byte*>(second));
    return;
  }
  const RowChange change{world};
  void* aside = world.commands.allocate(type.size, type.alignment);
  relocate(type, aside, first);
  relocate(type, first, second);
  relocate(type, second, aside);
}

// Each command gets what its value had become by the time of the next, writes through references
// included.
void take_overwrites_back(WorldState& world) {
  ++world.depth;
  for (; !world.overwrites.empty(); world.overwrites.pop_back()) {
    Command& command = *world.overwrites.back();
    if (void* value = value_of(world, *command.component, command.entity)) {
      swap_values(world, *command.component->type, value, command.values[0]);
    } else {
      command.kind = Command::Kind::nothing;
    }
  }
  --world.depth;
}

// Null once there is none.
Command* next_command(WorldState& world) {
  if (!world.commands.empty()) {
    take_overwrites_back(world);
    world.commands.move_in_front_of(world.unapplied);
    world.order_matters = false;
    if (world.foresight) world.foresight->forget();
  }
  return world.unapplied != nullptr ? std::exchange(world.unapplied, world.unapplied->next)
                                    : nullptr;
}

void mark_promised(WorldState& world, Entity entity) {
  world.promised.insert(entity.index());
  world.promised_generations.ensure(entity.index()) = entity.generation();
}

// Whether it was applied, cut short or discarded.
void finish_command(WorldState& world, Command& command) {
  for (const Entity entity : promised_by(command)) world.promised.erase(entity.index());
  give_back_unplaced(world, promised_by(command));
  ++world.depth;  // The values' destructors may queue more.
  command.destroy_values();
  --world.depth;
}

// A command for an entity that an earlier command destroyed is passed over.
void apply_command(WorldState& world, Command& command) {
  using enum Command::Kind;
  Component* component = command.component;
  const Entity entity = command.entity;
  const bool alive =
      world.alive(entity) || (component != nullptr && component->role == Role::resource);
  switch (command.kind) {
    case spawn:
      spawn_now(world, *command.signature, command.values, entity);
      break;
    case destroy:
      world.owner->destroy(entity);
      break;
    case clear:
      clear_now(world);
      break;
    case set:
    case overwrite:
      if (alive) set_now(world, *component, entity, ValueSource::moved(command.values[0]));
      break;
    case add:
      if (alive && value_of(world, *component, entity) == nullptr)
        set_now(world, *component, entity, ValueSource::fresh());
      break;
    case remove:
      if (alive) remove_now(world, *component, entity);
      break;
    case edit:
      if (alive) command.edit(*world.owner, entity, command.values[0]);
      break;
    case bulk:
      apply_bulk_change(command);
      break;
    case relate:
      if (alive && world.alive(command.target)) {
        relate_now(world, *component, entity, command.target,
                   ValueSource::moved(command.values[0]));
      }
      break;
    case unrelate:
      unrelate_now(world, *component, entity, command.target);
      break;
    case unrelate_all:
      unrelate_all_now(world, *component);
      break;
    case set_parent:
      if (alive && (!command.target || world.alive(command.target))) {
        set_parent_now(world, entity, command.target, command.number);
      }
      break;
    case instantiate:
      if (alive)
        instantiate_now(world, entity, *command.signature, command.values, promised_by(command));
      break;
    case clone:
      if (alive) clone_now(world, entity, command.roots[0]);
      break;
    case send:
      send_event(world, *component, command.values[0]);
      break;
    case nothing:
      break;
  }
}

void apply_commands(WorldState& world) {
  while (Command* command = next_command(world)) {
    const Cleanup done{[&] { finish_command(world, *command); }};
    apply_command(world, *command);
  }
}

// Commands are left only where an exception has passed through code that was built without them.
void end_flush(WorldState& world) {
  while (Command* command = next_command(world)) finish_command(world, *command);
  world.commands.rewind();
  if (world.tasks) world.tasks->rewind();
  world.flushing = false;
  world.index.tidy();
}

}  // namespace

void flush(WorldState& world) {
  // The flush that is running will find the new commands, so chains need no stack.
  if (world.flushing) return;
  world.flushing = true;
  ++world.disturbances;
  const Cleanup finish{[&] { end_flush(world); }};
  std::exception_ptr first;
  while (const std::exception_ptr failure = attempt([&] { apply_commands(world); })) {
    if (!first && std::uncaught_exceptions() == 0) {
      first = failure;
    } else {
      report_warning(world, {"a queued change threw while another exception was under way, so "
                             "this one is dropped: ",
                             message_of(failure)});
    }
  }
  if (first) std::rethrow_exception(first);
}

CommandBuilder::CommandBuilder(WorldState& world, const Command& header, std::size_t value_count)
    : world_(&world),
      buffer_(world.parallel ? &world.tasks->current().commands : &world.commands),
      command_(header) {
  if (world.commands_undeclared || (world.parallel && !world.tasks->current().may_spawn)) {
    fail_misuse(world, {"a parallel system that changes the World's structure must take "
                        "vitrine::Commands"});
  }
  if (value_count == 0) return;
  command_.values = buffer_->allocate_array<void*>(value_count);
  command_.types = buffer_->allocate_array<const TypeInfo*>(value_count);
}

void CommandBuilder::add_value(const TypeInfo& type, ValueSource source) {
  void* value = buffer_->allocate(type.size, type.alignment);
  source.construct(type, value);
  command_.values[command_.value_count] = value;
  command_.types[command_.value_count++] = &type;
}

Entity CommandBuilder::promise_entity() {
  if (!takes(*world_, command_)) return {};
  if (world_->parallel) world_->tasks->wait_for_turn();
  command_.entity = world_->index.take();
  mark_promised(*world_, command_.entity);
  return command_.entity;
}

void CommandBuilder::promise_roots(std::span<Entity> roots) {
  if (!takes(*world_, command_)) return;
  if (world_->parallel) world_->tasks->wait_for_turn();
  command_.roots = buffer_->allocate_array<Entity>(roots.size());
  command_.number = roots.size();
  world_->index.take(roots);
  std::uninitialized_copy(roots.begin(), roots.end(), command_.roots);
  for (const Entity root : roots) mark_promised(*world_, root);
}

Command* CommandBuilder::queue() {
  if (!takes(*world_, command_)) return nullptr;
  Command& queued = buffer_->push(command_);
  command_.value_count = 0;
  note_command(*world_, queued.component);
  if (!world_->parallel && orders_overwrites(*world_, queued)) world_->order_matters = true;
  return &queued;
}

void enqueue(WorldState& world, const Command& command) { CommandBuilder{world, command}.queue(); }

void enqueue(WorldState& world, const Command& command, const TypeInfo& type, ValueSource source) {
  CommandBuilder builder{world, command, 1};
  builder.add_value(type, source);
  builder.queue();
}

void overwrite_ahead_of_turn(WorldState& world, Component& component, Entity entity, void* value,
                             ValueSource source) {
  CommandBuilder builder{
      world, {.kind = Command::Kind::overwrite, .entity = entity, .component = &component}, 1};
  builder.add_value(*component.type, source);
  Command* command = builder.queue();
  if (command == nullptr) return;
  world.overwrites.push_back(command);
  swap_values(world, *component.type, value, command->values[0]);
}

std::span<const Entity> promised_by(const Command& command) {
  switch (command.kind) {
    case Command::Kind::spawn:
      return {&command.entity, 1};
    case Command::Kind::instantiate:
    case Command::Kind::clone:
      return {command.roots, command.number};
    default:
      return {};
  }
}

std::vector<Entity> promised_handles(const WorldState& world) {
  std::vector<Entity> handles;
  for (const Command* command :
       {world.commands.first(), static_cast<const Command*>(world.unapplied)}) {
    for (; command != nullptr; command = command->next) {
      const std::span<const Entity> promised = promised_by(*command);
      handles.insert(handles.end(), promised.begin(), promised.end());
    }
  }
  return handles;
}

bool exists_or_promised(WorldState& world, Entity entity) {
  if (world.alive(entity)) return true;
  if (world.depth == 0 || (world.parallel && !world.tasks->wait_for_turn())) return false;
  return world.promised.contains(entity.index()) &&
         world.promised_generations[entity.index()] == entity.generation();
}

bool require_entity(WorldState& world, std::string_view call, std::string_view type,
                    Entity entity) {
  if (exists_or_promised(world, entity)) return true;
  // A queued change would be dropped in silence had the entity died a moment later.
  if ((world.depth == 0 || !entity) && !world.ignoring_commands && !world.restoring) {
    report_refusal(world, {call, "<", type, ">: entity ", to_string(entity),
                           " is not alive, so nothing was done"});
  }
  return false;
}

bool require_no_loop(WorldState& world, std::string_view call) {
  if (world.depth == 0 && !world.flushing) return true;
  report_misuse(world, {call,
                        " cannot be called inside a loop, a system's body, an observer or a "
                        "component's destructor"});
  return false;
}

DeferScope::DeferScope(Core& core) : core_(&core) { begin_hold(state_of(core)); }

DeferScope::~DeferScope() noexcept(false) {
  if (core_ != nullptr) end_hold(state_of(*core_));
}

}  // namespace vitrine::detail::inline ecs

bool vitrine::World::exists(Entity entity) const {
  return detail::exists_or_promised(detail::state_of(*core_), entity);
}
