#include "game/ecs/deferral.hpp"

#include "base/attempt.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/save/snapshot_tools.hpp"
#include "game/ecs/schedule/task_runner.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

bool orders_overwrites(const WorldState& world, const Command& command) {
  using enum Command::Kind;
  if (world.sections.isolated() || world.observers.ever_added()) return true;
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
      return world.registry.has_destructors();
    default:
      return true;
  }
}

// While observers hear of a restore, they may change only what no save holds.
bool takes(const Lifecycle& lifecycle, const Command& command) {
  return lifecycle.takes_every_command() ||
         (!lifecycle.takes_no_command() && command.component != nullptr &&
          !command.component->options.saved);
}

void swap_values(WorldState& world, const TypeInfo& type, void* first, void* second) {
  if (type.trivial) {
    auto* bytes = static_cast<std::byte*>(first);
    std::swap_ranges(bytes, bytes + stored_size(type), static_cast<std::byte*>(second));
    return;
  }
  const auto change = world.sections.change_rows();
  void* aside = world.commands.buffer().allocate(type.size, type.alignment);
  relocate(type, aside, first);
  relocate(type, first, second);
  relocate(type, second, aside);
}

// The command gets what its value had become by the time of the next, writes through references
// included.
void take_overwrite_back(WorldState& world, Command& command) {
  ++world.depth;
  if (void* value = value_of(world, *command.component, command.entity)) {
    swap_values(world, *command.component->type, value, command.values[0]);
  } else {
    command.kind = Command::Kind::nothing;
  }
  --world.depth;
}

Command* next_command(WorldState& world) {
  return world.commands.next([&](Command& command) { take_overwrite_back(world, command); });
}

// Whether it was applied, cut short or discarded.
void finish_command(WorldState& world, Command& command) {
  for (const Entity entity : command.promised()) world.commands.end_promise(entity);
  give_back_unplaced(world, command.promised());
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
      spawn_now(world, *command.recipe, command.values, entity);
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
        instantiate_now(world, entity, *command.recipe, command.values, command.promised());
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
  world.commands.end_flush();
  if (world.tasks) world.tasks->rewind();
  world.index.tidy();
}

// Returns the first exception.
std::exception_ptr apply_all_commands(WorldState& world) {
  world.commands.begin_flush();
  world.trace.disturb();
  const Cleanup finish{[&] { end_flush(world); }};
  std::exception_ptr first;
  while (const std::exception_ptr failure = attempt([&] { apply_commands(world); })) {
    if (!first && std::uncaught_exceptions() == 0) {
      first = failure;
    } else {
      world.audience.warn(
          {"a queued change threw while another exception was under way, so "
           "this one is dropped: ",
           message_of(failure)});
    }
  }
  return first;
}

}  // namespace

void flush(WorldState& world) {
  VITRINE_ASSERT(world.depth == 0 && !world.sections.isolated(), "commands wait for every loop");
  // The flush that is running will find the new commands, so chains need no stack.
  if (world.commands.flushing()) return;
  const std::exception_ptr failure = apply_all_commands(world);
  if (world.snapshot_tools) complete_early_captures(world);
  if (failure) std::rethrow_exception(failure);
}

CommandBuilder::CommandBuilder(WorldState& world, const Command& header, std::size_t value_count)
    : world_(&world),
      buffer_(world.sections.parallel() ? &world.tasks->current().commands
                                        : &world.commands.buffer()),
      command_(header) {
  if (world.sections.forbids_commands() ||
      (world.sections.parallel() && !world.tasks->current().may_spawn)) {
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
  if (!takes(world_->lifecycle, command_)) return {};
  if (world_->sections.parallel()) world_->tasks->wait_for_turn();
  command_.entity = world_->index.take();
  world_->commands.promise(command_.entity);
  return command_.entity;
}

void CommandBuilder::promise_roots(std::span<Entity> roots) {
  if (!takes(world_->lifecycle, command_)) return;
  if (world_->sections.parallel()) world_->tasks->wait_for_turn();
  world_->index.take(roots);
  promise_taken(roots);
}

void CommandBuilder::promise_taken(std::span<const Entity> handles) {
  if (command_.kind != Command::Kind::spawn) {
    command_.roots = buffer_->allocate_array<Entity>(handles.size());
    command_.number = handles.size();
    std::uninitialized_copy(handles.begin(), handles.end(), command_.roots);
  }
  for (const Entity entity : handles) world_->commands.promise(entity);
}

Command* CommandBuilder::queue() {
  if (!takes(world_->lifecycle, command_)) return nullptr;
  Command& queued = buffer_->push(command_);
  command_.value_count = 0;
  world_->edits.note_command(queued.component);
  if (!world_->sections.parallel() && orders_overwrites(*world_, queued))
    world_->commands.keep_order();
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
  world.commands.note_overwrite(*command);
  swap_values(world, *component.type, value, command->values[0]);
}

std::vector<Entity> CommandQueue::promised_handles() const {
  std::vector<Entity> handles;
  for_each_waiting([&](const Command& command, bool) {
    handles.insert(handles.end(), command.promised().begin(), command.promised().end());
  });
  return handles;
}

bool CommandQueue::validate() const {
  if (empty() && (order_matters_ || !overwrites_.empty())) return false;
  const std::vector<Entity> handles = promised_handles();
  std::size_t slots = 0;
  promised_.for_each([&](std::uint32_t) { ++slots; });
  // The command that is being applied is in no list.
  return std::ranges::all_of(handles, [&](Entity entity) { return is_promised(entity); }) &&
         (flushing_ || (unapplied_ == nullptr && slots == handles.size()));
}

bool exists_or_promised(WorldState& world, Entity entity) {
  if (world.alive(entity)) return true;
  if (world.depth == 0 || (world.sections.parallel() && !world.tasks->wait_for_turn()))
    return false;
  return world.commands.is_promised(entity);
}

bool require_entity(WorldState& world, std::string_view call, std::string_view type,
                    Entity entity) {
  if (exists_or_promised(world, entity)) return true;
  // A queued change would be dropped in silence had the entity died a moment later.
  if ((world.depth == 0 || !entity) && world.lifecycle.takes_every_command()) {
    report_refusal(world, {call, "<", type, ">: entity ", to_string(entity),
                           " is not alive, so nothing was done"});
  }
  return false;
}

bool require_no_loop(WorldState& world, std::string_view call) {
  if (world.idle()) return true;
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
