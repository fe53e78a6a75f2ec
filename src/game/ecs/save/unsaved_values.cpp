#include "game/ecs/save/unsaved_values.hpp"

#include "base/lists.hpp"
#include "game/ecs/operations.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {

UnsavedValues::UnsavedValues(WorldState& world, const Snapshot& snapshot, SaveReader& reader,
                             const Progress* progress, bool same_entities)
    : world_(world),
      reader_(reader),
      first_table_(snapshot.tables.data()),
      shows_unsaved_(progress != nullptr && progress->shows_unsaved),
      same_entities_(same_entities) {
  for (std::size_t at = 0; progress != nullptr && at < progress->blanks.size(); ++at) {
    const Progress::Blank& blank = progress->blanks[at];
    Component* component = find_named(world, blank.component, Role::component);
    if (component != nullptr && is_blank_on_load(*component) && !is_listed(*component))
      blanks_.emplace_back(component, blank.tables);
  }
  if (shows_unsaved_ || !same_entities || world.entities.alive == 0) return;
  world.registry.for_each([&](Component& component) {
    if (component.keeps_bases() && !is_listed(component)) unlisted_.push_back(&component);
  });
}

bool UnsavedValues::is_listed(const Component& component) const {
  return component.options.saved || shows_unsaved_ || reader_.knows(component) ||
         std::ranges::any_of(blanks_, [&](const auto& blank) { return blank.first == &component; });
}

std::vector<Component*> UnsavedValues::blank_in(const Table& table) const {
  std::vector<Component*> blank;
  for (const auto& [component, tables] : blanks_) {
    if (std::ranges::binary_search(tables, &table - first_table_)) blank.push_back(component);
  }
  return blank;
}

std::vector<Component*> UnsavedValues::carried_into(const Table& table) const {
  std::vector<Component*> carried = unlisted_;
  for (const ComponentIndex index : table.components) {
    Component* component = reader_.component(index);
    if (same_entities_ && component != nullptr && component->in_table &&
        !reader_.replaces(*component) && !can_construct(*component->type)) {
      carried.push_back(component);
    }
  }
  return carried;
}

UnsavedValues::Column& UnsavedValues::column_for(const Component& component) {
  Column* known = first_with(columns_, &Column::component, &component);
  return known != nullptr ? *known : columns_.emplace_back(world_.allocator, component);
}

void UnsavedValues::set_aside(const Chunk& chunk, std::size_t column) {
  const Component& component = *chunk.archetype->columns[column].component;
  if (!same_entities_) return destroy_values(*component.type, chunk.columns[column], chunk.count);
  Column& kept = column_for(component);
  for (std::uint32_t row = 0; row < chunk.count; ++row) {
    relocate(*component.type, kept.values[chunk.entities[row].bits()] = kept.pool.take(),
             cell(chunk, column, row));
  }
}

void UnsavedValues::put_back(const Component& component, Entity entity, void* target) {
  FlatMap<void*>& kept = column_for(component).values;
  void** value = kept.find(entity.bits());
  if (value == nullptr) return ValueSource::fresh().construct(*component.type, target);
  relocate(*component.type, target, *value);
  kept.erase(entity.bits());
}

void UnsavedValues::set_pairs_aside(Component& relation) {
  Pairs& kept = pairs_.emplace_back(Pairs{&relation});
  for (const Link* link : relation.pairs->in_order(relation.options.exclusive)) {
    kept.in_order.emplace_back(link->source, link->pair.target);
    if (relation.size != 0) kept.data[kept.in_order.back()] = link->pair.data;
  }
  relation.pairs->clear();
}

void UnsavedValues::put_back_pair(Component& relation, Entity source, Entity target) {
  if (relation.options.symmetric && relation.pairs->find(source, target) != no_link) return;
  const Pairs& kept = *first_with(pairs_, &Pairs::relation, &relation);
  const auto data = kept.data.find({source, target});
  const bool has_data = same_entities_ && data != kept.data.end() && can_move(*relation.type);
  const ValueSource value = has_data ? ValueSource::moved(data->second) : ValueSource::fresh();
  if (value.possible(*relation.type)) reader_.load_pair(relation, source, target, value);
}

void UnsavedValues::finish() {
  for (Column& kept : columns_) {
    kept.values.for_each(
        [&](std::uint64_t, void* value) { destroy_values(*kept.component->type, value); });
  }
  for (const Pairs& kept : pairs_) {
    Component& relation = *kept.relation;
    if (same_entities_ && !is_listed(relation)) {
      for (const auto& [source, target] : kept.in_order) {
        if (world_.alive(source) && world_.alive(target)) put_back_pair(relation, source, target);
      }
    }
    for (const auto& [ends, data] : kept.data) {
      if (relation.options.symmetric && ends.second < ends.first) continue;
      destroy_values(*relation.type, data);
      relation.pairs->values().give_back(data);
    }
  }
}

}  // namespace vitrine::detail::inline ecs
