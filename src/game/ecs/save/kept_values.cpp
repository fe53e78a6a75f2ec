#include "game/ecs/save/kept_values.hpp"

#include "base/checksum.hpp"
#include "base/lists.hpp"
#include "game/ecs/save/queued_commands.hpp"

#include <map>

namespace vitrine::detail::inline ecs {
namespace {

// Calls visit(entity, target, value) for each value, in the order of a snapshot.
template <class F>
void for_each_value(const WorldState& world, const Component& component, F visit) {
  if (component.pairs) {
    for (const Link* link : component.pairs->in_order(component.options.exclusive))
      visit(link->source, link->pair.target, link->pair.data);
  } else if (const EventQueue* queue = component.events.get()) {
    for (std::uint64_t number = queue->first(); number < queue->end(); ++number)
      visit(Entity{}, Entity{}, queue->at(number));
  } else if (component.role == Role::resource) {
    if (component.has_resource) visit(Entity{}, Entity{}, component.resource);
  } else {
    for_each_holder(world, component,
                    [&](Entity entity, const void* value) { visit(entity, Entity{}, value); });
  }
}

void copy_values(const WorldState& world, KeptValues::Column& column) {
  const Component& component = *column.component;
  std::size_t count = 0;
  for_each_value(world, component, [&](Entity, Entity, const void*) { ++count; });
  if (count == 0) return;
  column.copies = std::make_unique<ObjectCopies>(*component.type, count);
  for_each_value(world, component, [&](Entity entity, Entity target, const void* value) {
    column.copies->add(value);
    column.owners = hash_owner(column.owners, entity, target);
  });
}

std::vector<const void*> values_of(const WorldState& world, const Component& component) {
  std::vector<const void*> values;
  for_each_value(world, component,
                 [&](Entity, Entity, const void* value) { values.push_back(value); });
  return values;
}

using QueuedValues = std::map<const Component*, std::vector<const void*>>;

QueuedValues queued_values(const WorldState& world) {
  QueuedValues values;
  world.commands.for_each_waiting([&](const Command& command, bool) {
    for_each_part(command, [&](const Component& component, const void* value) {
      if (value != nullptr) values[&component].push_back(value);
    });
  });
  return values;
}

void copy_queued_values(std::span<const void* const> values, KeptValues::Column& column) {
  if (values.empty()) return;
  column.queued = std::make_unique<ObjectCopies>(*column.component->type, values.size());
  for (const void* value : values) column.queued->add(value);
}

const Component::Returns& returns_of(Component& component) {
  if (!component.returns) {
    const bool is_known = component.size != 0 && !component.from_save;
    const Comeback way = is_known ? detail::comeback_of(*component.type) : Comeback::record;
    component.returns = {
        way, is_known ? why_copies_go_stale(*component.type) : "",
        is_known && value::Arrangement::matters_to(*component.type, way == Comeback::copy)};
  }
  return *component.returns;
}

}  // namespace

const KeptValues::Column* KeptValues::find(const Component& component) const {
  return first_with(columns, &Column::component, &component);
}

void KeptValues::order_tables(const WorldState& world) const {
  for (const auto& [component, arrangement] : arrangements)
    arrangement.order_tables(*component->type, values_of(world, *component));
}

std::shared_ptr<const KeptValues> keep_values(WorldState& world) {
  std::shared_ptr<KeptValues> kept;
  for (Component* component : world.registry.in_name_order()) {
    const ComponentOptions& options = component->options;
    if (component->role == Role::tag || component->role == Role::group) continue;
    if (returns_of(*component).is_arranged && why_left_alone(*component).empty()) {
      if (!kept) kept = std::make_shared<KeptValues>();
      kept->arrangements.emplace_back(
          component, value::Arrangement(*component->type, values_of(world, *component)));
    }
    if (options.saved ? comeback_of(*component) == Comeback::record : options.rolled_back == false)
      continue;
    if (!kept) kept = std::make_shared<KeptValues>();
    kept->columns.push_back({component, nullptr});
  }
  QueuedValues queued = queued_values(world);
  // Afterwards, since a copy constructor may use a type that is new to the World.
  for (std::size_t at = 0; kept && at < kept->columns.size(); ++at) {
    Component& component = *kept->columns[at].component;
    if (comeback_of(component) != Comeback::copy || !why_left_alone(component).empty()) continue;
    copy_values(world, kept->columns[at]);
    copy_queued_values(queued[&component], kept->columns[at]);
  }
  return kept;
}

std::uint64_t hash_owner(std::uint64_t hash, Entity entity, Entity target) {
  return hash_step(hash_step(hash, entity.bits()), target.bits());
}

Comeback comeback_of(Component& component) { return returns_of(component).way; }

std::string_view why_left_alone(Component& component) {
  if (const std::optional<bool> chosen = component.options.rolled_back)
    return *chosen ? "" : "it has rolled_back = false";
  const Component::Returns& returns = returns_of(component);
  if (!returns.stale.empty()) return returns.stale;
  // A type with a copy constructor of its own looks after what it owns.
  const bool is_bare = component.type->trivial || returns.way == Comeback::bytes;
  if (!is_bare || !component.is_observed_at(Moment::removed)) return "";
  return "its on_remove observer may free what it refers to (if not, set rolled_back = true)";
}

}  // namespace vitrine::detail::inline ecs
