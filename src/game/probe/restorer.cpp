#include "game/probe/restorer.hpp"

#include "game/reflect/scratch_object.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/losses.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace vitrine::probing {
namespace {

using detail::Comeback;

// Only a World builds an object in place.
bool can_make_blank(const TypeInfo& type, const RollbackHints* world) {
  return detail::can_construct(type) && (detail::can_move(type) || world != nullptr);
}

bool holds_data(const SourceComponent& component) {
  return component.type && !component.type->empty;
}

// A group of tables stands for pairs of its relation.
Role role_to_edit(Role role) { return role == Role::group ? Role::relation : role; }

}  // namespace

std::vector<ComponentIndex> Restorer::entity_components() const {
  std::set<ComponentIndex> found;
  for (const Table& table : state_.tables) {
    if (!table.blocks.empty()) found.insert(table.components.begin(), table.components.end());
  }
  for (const Pool& pool : state_.pools) {
    if (!pool.blocks.empty() && !pool.blocks.front().entities.empty()) found.insert(pool.component);
  }
  return {found.begin(), found.end()};
}

std::vector<ComponentIndex> Restorer::relations() const {
  std::vector<ComponentIndex> found = entity_components();
  std::erase_if(found, [&](ComponentIndex component) {
    return role_to_edit(state_.schema->components[component].role) != Role::relation;
  });
  return found;
}

std::optional<ComponentIndex> Restorer::find(const wire::ComponentName& name) const {
  std::optional<ComponentIndex> found;
  const std::vector<SchemaComponent>& components = state_.schema->components;
  for (ComponentIndex index = 0; index < components.size(); ++index) {
    const SchemaComponent& component = components[index];
    if (component.name != name.name || role_to_edit(component.role) != role_to_edit(name.role)) {
      continue;
    }
    if (component.role != Role::group) {
      found = index;
    } else if (component.target == name.target && !is_listed_as_pairs(index)) {
      return index;
    }
  }
  return found;
}

std::optional<SourceComponent> Restorer::live(ComponentIndex component) const {
  const SchemaComponent& stored = state_.schema->components[component];
  return source_.find_component(stored.name, role_to_edit(stored.role));
}

const OldState::Values& Restorer::values_of(ComponentIndex component) const {
  static const OldState::Values plain;
  const auto found = values_.find(component);
  return found != values_.end() ? found->second : plain;
}

// A group has no values. Those of its pairs are in the relation's pool.
bool Restorer::is_listed_as_pairs(ComponentIndex group) const {
  const std::vector<SchemaComponent>& components = state_.schema->components;
  return components[group].role == Role::group &&
         std::ranges::any_of(state_.pools, [&](const Pool& pool) {
           const SchemaComponent& other = components[pool.component];
           return other.role == Role::relation && other.name == components[group].name;
         });
}

ComponentSlot Restorer::stored_slot(ComponentIndex component, std::uint64_t id, const Block& block,
                                    std::size_t row) const {
  return {block.entities.empty() ? Entity{} : block.entities[row], id,
          block.targets.empty() ? state_.schema->components[component].target : block.targets[row]};
}

Result<OldState::Values> Restorer::keep(ComponentIndex component) const {
  const SchemaComponent& stored = state_.schema->components[component];
  const std::optional<SourceComponent> found = live(component);
  if (!found) return Error{"the game cannot make a " + stored.name};
  if (!holds_data(*found) || is_listed_as_pairs(component)) return OldState::Values{};
  const TypeInfo& type = *found->type;
  OldState::Values values{detail::comeback_of(type)};
  std::string why;
  if (values.way != Comeback::record)
    why = hints_ ? hints_->why_left_alone(found->id) : detail::why_copies_go_stale(type);
  if (values.way == Comeback::part) why = detail::why_only_in_part(type);
  // Fields alone can be put back without a move.
  if (why.empty() && !detail::can_move(type)) why = "it cannot be moved";
  if ((values.way != Comeback::copy || !why.empty()) &&
      detail::has_loss(state_, component, detail::Loss::too_large))
    return Error{detail::loss_note(stored, detail::Loss::too_large)};
  if (!why.empty()) return OldState::Values{Comeback::part, {}, stored.name + ", because " + why};

  const auto reviver = detail::ValueReviver::make(*state_.schema, stored.type, type, values.way);
  if (!reviver) return reviver.error();
  if (values.way != Comeback::copy) return values;
  std::vector<const void*> objects;
  for (const Stretch& stretch : stretches(component)) {
    for (std::size_t row = 0; row < stretch.block->rows; ++row) {
      objects.push_back(source_.get(stored_slot(component, found->id, *stretch.block, row)));
      if (!objects.back()) return Error{"the game cannot reach a " + stored.name};
    }
  }
  const auto copies = std::make_shared<detail::ObjectCopies>(type, objects.size());
  for (const void* object : objects) copies->add(object);
  values.copies = copies;
  return values;
}

bool Restorer::can_add(ComponentIndex component) const {
  const std::optional<SourceComponent> found = live(component);
  return found &&
         (values_of(component).way != Comeback::part || can_make_blank(*found->type, hints_));
}

std::vector<Restorer::Stretch> Restorer::stretches(ComponentIndex component) const {
  std::vector<Stretch> found;
  for (const detail::BlockRun& run : detail::block_runs(state_)) {
    const auto place = std::ranges::find(run.components, component);
    if (place == run.components.end()) continue;
    const auto column = static_cast<std::size_t>(place - run.components.begin());
    for (const Block& block : run.blocks) found.push_back({&block, &block.columns[column]});
  }
  return found;
}

Status Restorer::put(const ComponentSlot& slot, const TypeInfo* type, void* object) {
  if (!source_.has(slot)) return source_.add(slot, object);
  void* present = object ? source_.get(slot) : nullptr;
  if (!present) return {};
  if (type->trivial) {
    std::memcpy(present, object, type->size);
  } else {
    if (type->operations.destroy) type->operations.destroy(*type, present, 1);
    type->operations.move(*type, present, object);
  }
  source_.changed(slot);
  return {};
}

Status Restorer::put_part(const ComponentSlot& slot, const TypeInfo& type,
                          const detail::ValueReviver& reviver, const Column& column,
                          std::size_t row) {
  if (!source_.has(slot)) {
    if (!can_make_blank(type, hints_)) return {};
    if (detail::can_move(type)) {
      const reflect::ScratchObject object(
          type, [&](void* memory) { reviver.construct(column, row, 1, nullptr, memory, shared_); });
      return source_.add(slot, object.get());
    }
    if (Status added = source_.add(slot, nullptr); !added) return added;
  }
  if (void* present = source_.get(slot)) {
    reviver.overlay(column, row, present, shared_);
    source_.changed(slot);
  }
  return {};
}

Status Restorer::restore(ComponentIndex component, const Filter& wanted) {
  const SchemaComponent& stored = state_.schema->components[component];
  const std::optional<SourceComponent> target = live(component);
  if (!target) return Error{"the game cannot make a " + stored.name};
  const OldState::Values& values = values_of(component);
  std::optional<detail::ValueReviver> reviver;
  if (holds_data(*target)) {
    if (is_listed_as_pairs(component)) return {};
    auto made = detail::ValueReviver::make(*state_.schema, stored.type, *target->type, values.way);
    if (!made) return made.error();
    reviver = *std::move(made);
  }

  Status outcome;
  bool falls_short = false;
  std::size_t next = 0;
  for (const auto [block, column] : stretches(component)) {
    if (Status fits = reviver ? reviver->check(*column, block->rows) : Status{}; !fits) return fits;
    for (std::size_t row = 0; row < block->rows; ++row, ++next) {
      ComponentSlot slot = stored_slot(component, target->id, *block, row);
      slot.entity = handles_.current(slot.entity);
      slot.target = handles_.current(slot.target);
      if (!wanted(slot.entity, slot.target)) continue;
      if (slot.entity && !source_.alive(slot.entity)) continue;
      if (slot.target && !source_.alive(slot.target)) continue;
      Status status;
      if (!reviver) {
        status = put(slot, target->type, nullptr);
      } else if (values.way == Comeback::part) {
        falls_short = true;
        status = put_part(slot, *target->type, *reviver, *column, row);
      } else {
        const void* copy = values.copies ? values.copies->at(next) : nullptr;
        const reflect::ScratchObject object(*target->type, [&, from = column](void* memory) {
          reviver->construct(*from, row, 1, copy, memory, shared_);
        });
        status = put(slot, target->type, object.get());
      }
      if (!status) outcome = status;
    }
  }
  if (falls_short) shortfalls_.push_back(values.shortfall);
  return outcome;
}

}  // namespace vitrine::probing
