#include "ecs/deferral.hpp"

#include "ecs/operations.hpp"
#include "ecs/task_runner.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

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

bool reads_values(const Command& command) {
  using enum Command::Kind;
  return command.kind == clone || command.kind == instantiate || command.kind == edit_instances;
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

void forget_removal(WorldState& world, const Command& command) {
  const std::uint64_t key = removal_key(command.entity, *command.component);
  std::uint32_t* waiting = world.waiting_removals.find(key);
  if (waiting != nullptr && --*waiting == 0) world.waiting_removals.erase(key);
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
      if (alive) set_now(world, *component, entity, ValueSource::moved(command.values[0]));
      break;
    case add:
      if (alive && value_of(world, *component, entity) == nullptr)
        set_now(world, *component, entity, ValueSource::fresh());
      break;
    case remove:
      forget_removal(world, command);
      if (alive) remove_now(world, *component, entity);
      break;
    case edit_instances:
      if (alive) command.edit(*world.owner, entity, command.values[0]);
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
  }
}

}  // namespace

void flush(WorldState& world) {
  // What a command gives rise to joins the end of the queue, so chains need no stack.
  if (world.flushing) return;
  world.flushing = true;
  ++world.disturbances;
  const Cleanup finish{[&] { discard_commands(world); }};
  while (!world.commands.empty()) {
    Command& command = world.commands.pop();
    const Cleanup done{[&] { finish_command(world, command); }};
    apply_command(world, command);
  }
}

void discard_commands(WorldState& world) {
  while (!world.commands.empty()) finish_command(world, world.commands.pop());
  if (!world.waiting_removals.empty()) world.waiting_removals.clear();
  world.commands.rewind();
  if (world.tasks) world.tasks->rewind();
  world.overwrites_wait = false;
  world.flushing = false;
  world.index.tidy();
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
  if (world_->ignoring_commands) return {};
  if (world_->parallel) world_->tasks->wait_for_turn();
  command_.entity = world_->index.take();
  mark_promised(*world_, command_.entity);
  return command_.entity;
}

void CommandBuilder::promise_roots(std::span<Entity> roots) {
  if (world_->ignoring_commands) return;
  if (world_->parallel) world_->tasks->wait_for_turn();
  command_.roots = buffer_->allocate_array<Entity>(roots.size());
  command_.number = roots.size();
  world_->index.take(roots);
  std::uninitialized_copy(roots.begin(), roots.end(), command_.roots);
  for (const Entity root : roots) mark_promised(*world_, root);
}

void CommandBuilder::queue() {
  if (world_->ignoring_commands) return;
  buffer_->push(command_);
  command_.value_count = 0;
  if (!world_->parallel && (world_->isolation != 0 || reads_values(command_)))
    world_->overwrites_wait = true;
}

void enqueue(WorldState& world, const Command& command) { CommandBuilder{world, command}.queue(); }

void enqueue(WorldState& world, const Command& command, const TypeInfo& type, ValueSource source) {
  CommandBuilder builder{world, command, 1};
  builder.add_value(type, source);
  builder.queue();
}

std::vector<Entity> promised_handles(const WorldState& world) {
  std::vector<Entity> handles;
  for (const Command* command = world.commands.first(); command != nullptr;
       command = command->next) {
    const std::span<const Entity> promised = promised_by(*command);
    handles.insert(handles.end(), promised.begin(), promised.end());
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
  if (!world.ignoring_commands) report_dead_entity(world, call, type, entity);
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
