#include "game/probe/restorer.hpp"

#include "game/reflect/scratch_object.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/value_loader.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace vitrine::probing {
namespace {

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
    } else if (component.target == name.target) {
      return index;
    }
  }
  return found;
}

std::optional<SourceComponent> Restorer::live(ComponentIndex component) const {
  const SchemaComponent& stored = state_.schema->components[component];
  return source_.find_component(stored.name, role_to_edit(stored.role));
}

Status Restorer::check(ComponentIndex component) const {
  const SchemaComponent& stored = state_.schema->components[component];
  const std::optional<SourceComponent> found = live(component);
  if (!found) return Error{"the game cannot make a " + stored.name};
  if (!holds_data(*found)) return {};
  if (const auto reason = detail::why_not_loadable(*found->type)) return Error{*reason};
  if (!found->type->trivial && !found->type->operations.move) {
    return Error{stored.name + " cannot be moved"};
  }
  const auto loader = detail::ValueLoader::make(*state_.schema, stored.type, *found->type);
  if (!loader) return loader.error();
  return {};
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

Status Restorer::restore(ComponentIndex component, const Filter& wanted) {
  Status outcome = check(component);
  if (!outcome) return outcome;
  const SchemaComponent& stored = state_.schema->components[component];
  const SourceComponent target = *live(component);
  std::optional<detail::ValueLoader> loader;
  if (holds_data(target)) {
    loader = *detail::ValueLoader::make(*state_.schema, stored.type, *target.type);
  }

  for (const Stretch& stretch : stretches(component)) {
    const Block& block = *stretch.block;
    if (Status fits = loader ? loader->check(*stretch.column, block.rows) : Status{}; !fits) {
      return fits;
    }
    for (std::size_t row = 0; row < block.rows; ++row) {
      const ComponentSlot slot{
          block.entities.empty() ? Entity{} : handles_.current(block.entities[row]), target.id,
          handles_.current(block.targets.empty() ? stored.target : block.targets[row])};
      if (!wanted(slot.entity, slot.target)) continue;
      if (slot.entity && !source_.alive(slot.entity)) continue;
      if (slot.target && !source_.alive(slot.target)) continue;
      std::optional<reflect::ScratchObject> object;
      if (loader) {
        object.emplace(*target.type, [&](void* memory) {
          loader->construct(*stretch.column, row, 1, memory, shared_);
        });
      }
      if (Status status = put(slot, target.type, object ? object->get() : nullptr); !status) {
        outcome = status;
      }
    }
  }
  return outcome;
}

}  // namespace vitrine::probing
