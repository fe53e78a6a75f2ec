#include "game/ecs/foresight.hpp"

#include "game/ecs/deferral.hpp"
#include "game/ecs/schedule/task_runner.hpp"

namespace vitrine::detail::inline ecs {
namespace {

bool destroys_sources(const Component& relation) {
  return relation.options.on_target_death == OnTargetDeath::destroy_source;
}

bool bears_on_cycles(const Component& relation) {
  return relation.options.acyclic || destroys_sources(relation);
}

}  // namespace

// No slot is reused until the commands are applied, so an index is enough.
std::uint64_t Foresight::key_of(Note note, std::uint32_t relation, Entity entity) {
  return std::uint64_t{static_cast<std::uint8_t>(note)} << 60 | std::uint64_t{relation} << 32 |
         entity.index();
}

std::uint32_t Foresight::noted(Note note, std::uint32_t relation, Entity entity) {
  const std::uint32_t* value = notes_.find(key_of(note, relation, entity));
  return value != nullptr ? *value : 0;
}

void Foresight::write(Note note, std::uint32_t relation, Entity entity, std::uint32_t value) {
  const std::uint64_t key = key_of(note, relation, entity);
  if (std::exchange(notes_[key], value) == 0) keys_.push_back(key);
}

void Foresight::forget() {
  for (const std::uint64_t key : keys_) notes_.erase(key);
  keys_.clear();
  edges_.clear();
  searches_ = clears_ = 0;
  destroys_ = false;
}

// A source's list starts with an edge that has no target, and is newer than any unrelate_all that
// it has outlived.
template <class F>
void Foresight::for_each_target(const Component& relation, Entity source, F visit) {
  const std::uint32_t list = noted(Note::targets, relation.id, source);
  const std::uint32_t emptied = noted(Note::emptied, relation.id, {});
  if (list > emptied) {
    for (std::uint32_t at = edges_[list - 1].next; at != 0; at = edges_[at - 1].next)
      visit(edges_[at - 1].target);
  } else if (emptied == 0) {
    relation.pairs->for_each(relation.pairs->list(source, Side::source), Side::source,
                             [&](const Link& link) { visit(link.pair.target); });
  }
}

void Foresight::change_targets(const Component& relation, Entity source, Entity dropped,
                               Entity added) {
  std::uint32_t list = 0;
  const auto push = [&](Entity target) {
    edges_.push_back({target, list});
    list = static_cast<std::uint32_t>(edges_.size());
  };
  if (dropped) {
    for_each_target(relation, source, [&](Entity target) {
      if (target != dropped) push(target);
    });
  }
  if (added) {
    push(added);
    write(Note::targeted, relation.id, added, 1);
  }
  push({});
  write(Note::targets, relation.id, source, list);
}

template <class F>
bool Foresight::reaches(Entity start, const Component* relation, F is_goal) {
  ++searches_;
  const auto open = [&](Entity target) {
    if (noted(Note::visited, 0, target) == searches_) return;
    write(Note::visited, 0, target, searches_);
    open_.push_back(target);
  };
  for (open_.assign(1, start); !open_.empty();) {
    const Entity entity = open_.back();
    open_.pop_back();
    if (is_goal(entity)) return true;
    if (relation != nullptr) {
      if (!is_destroyed(entity)) for_each_target(*relation, entity, open);
      continue;
    }
    for (const Component* other : store_.registry.relations) {
      if (destroys_sources(*other)) for_each_target(*other, entity, open);
    }
  }
  return false;
}

bool Foresight::is_destroyed(Entity entity) {
  return destroys_ &&
         (noted(Note::destroyed, 0, entity) != 0 || noted(Note::born, 0, entity) != clears_);
}

bool Foresight::is_doomed(Entity entity) {
  return destroys_ && reaches(entity, nullptr, [&](Entity above) { return is_destroyed(above); });
}

bool Foresight::add_pair(const Component& relation, Entity source, Entity target) {
  if (is_doomed(source) || (target && is_doomed(target))) return false;
  // The first test keeps building a long chain linear.
  const bool may_close_cycle = source == target ||
                               relation.pairs->members(Side::target).contains(source.index()) ||
                               noted(Note::targeted, relation.id, source) != 0;
  if (target && relation.options.acyclic && may_close_cycle &&
      reaches(target, &relation, [&](Entity above) { return above == source; })) {
    return false;
  }
  change_targets(relation, source, relation.options.exclusive ? Entity{} : target, target);
  return true;
}

bool Foresight::take_in(const Command& command) {
  using enum Command::Kind;
  const Component* relation = command.component;
  for (const Entity entity : clears_ != 0 ? command.promised() : std::span<const Entity>{})
    write(Note::born, 0, entity, clears_);
  switch (command.kind) {
    case relate:
    case set_parent:
      return !bears_on_cycles(*relation) || add_pair(*relation, command.entity, command.target);
    case unrelate:
      if (bears_on_cycles(*relation) && !is_doomed(command.entity))
        change_targets(*relation, command.entity, command.target, {});
      break;
    case unrelate_all:
      edges_.emplace_back();
      write(Note::emptied, relation->id, {}, static_cast<std::uint32_t>(edges_.size()));
      break;
    case clone:
    case instantiate:
      if (is_doomed(command.entity)) {
        for (const Entity root : command.promised()) write(Note::destroyed, 0, root, 1);
      } else if (command.kind == clone) {
        const Component& child_of = resolve(store_, RelationKey<ChildOf>::key);
        Entity parent;
        for_each_target(child_of, command.entity, [&](Entity target) { parent = target; });
        change_targets(child_of, command.roots[0], {}, parent);
      }
      break;
    case destroy:
      write(Note::destroyed, 0, command.entity, 1);
      destroys_ = true;
      break;
    case clear:
      ++clears_;
      destroys_ = true;
      break;
    default:
      break;
  }
  return true;
}

bool last_pair_will_hold(WorldState& world) {
  if (!world.lifecycle.takes_every_command()) return false;
  if (world.sections.parallel()) world.tasks->wait_for_turn();
  const auto lock = world.sections.lock_if_parallel();
  Foresight& foresight = world.commands.foresight(world);
  bool holds = true;
  const auto take_in = [&](const Command& command) { holds = foresight.take_in(command); };
  world.commands.buffer().for_each_unforeseen(take_in);
  for (std::size_t task = 0; world.sections.parallel() && task <= world.tasks->current().number;
       ++task)
    world.tasks->task(task).commands.for_each_unforeseen(take_in);
  return holds;
}

}  // namespace vitrine::detail::inline ecs
