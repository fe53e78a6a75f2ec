#include "game/ecs/save/restorer.hpp"

#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"

#include <algorithm>
#include <cstring>

namespace vitrine::detail::inline ecs {

Restorer::Restorer(WorldState& world, const Snapshot& snapshot, SaveReader& reader,
                   const Options& options)
    : world_(world),
      snapshot_(snapshot),
      reader_(reader),
      options_(options),
      unsaved_(world, snapshot, reader, options.progress, options.same_entities) {
  for (const Table& table : snapshot.tables) plan(table);
}

// Cuts each block where its entities differ in what they carry along.
void Restorer::plan(const Table& table) {
  const std::vector<Component*> possible = unsaved_.carried_into(table);
  const std::vector<Component*> blank = unsaved_.blank_in(table);
  std::vector<Component*> carried = blank;
  std::vector<Component*> next;
  for (const Block& block : table.blocks) {
    std::uint32_t first = 0;
    for (std::uint32_t row = 0; !possible.empty() && row < block.rows; ++row) {
      next = blank;
      std::ranges::copy_if(possible, std::back_inserter(next), [&](const Component* component) {
        return value_of(world_, *component, block.entities[row]) != nullptr;
      });
      if (next == carried) continue;
      if (row != first) add_piece(table, block, carried, std::exchange(first, row), row);
      carried.swap(next);
    }
    add_piece(table, block, carried, first, block.rows);
  }
}

void Restorer::add_piece(const Table& table, const Block& block,
                         std::span<Component* const> carried, std::uint32_t first,
                         std::uint32_t end) {
  Archetype& archetype = reader_.archetype_of(table, true, carried);
  Target* target = target_of(archetype);
  if (target == nullptr) {
    target = &targets_.emplace_back(Target{&archetype});
    by_archetype_[reinterpret_cast<std::uintptr_t>(&archetype)] = target;
  }
  target->pieces.push_back({reader_.rows_of(table, block, archetype), first, end});
  target->rows += end - first;
}

Restorer::Target* Restorer::target_of(const Archetype& archetype) {
  Target** target = by_archetype_.find(reinterpret_cast<std::uintptr_t>(&archetype));
  return target != nullptr ? *target : nullptr;
}

IndexSet Restorer::keepers_of(const Component& component) const {
  IndexSet keepers;
  if (!component.options.saved && !options_.same_entities) return keepers;
  const auto add = [&](const Block& block) {
    for (const Entity entity : block.entities) {
      if (world_.alive(entity)) keepers.insert(entity.index());
    }
  };
  const bool listed = unsaved_.is_listed(component);
  const auto is_it = [&](ComponentIndex index) { return reader_.component(index) == &component; };
  for (const Table& table : snapshot_.tables) {
    if (!listed || std::any_of(table.components.begin(), table.components.end(), is_it) ||
        std::ranges::count(unsaved_.blank_in(table), &component) != 0)
      std::for_each(table.blocks.begin(), table.blocks.end(), add);
  }
  for (const Pool& pool : snapshot_.pools) {
    if (is_it(pool.component)) std::for_each(pool.blocks.begin(), pool.blocks.end(), add);
  }
  return keepers;
}

IndexSet Restorer::losers_of_unsaved() const {
  IndexSet losers;
  world_.registry.for_each([&](const Component& component) {
    if (component.role != Role::component || component.options.saved ||
        is_blank_on_load(component)) {
      return;
    }
    const IndexSet keepers = keepers_of(component);
    for_each_holder(world_, component, [&](Entity entity, const void*) {
      if (!keepers.contains(entity.index())) losers.insert(entity.index());
    });
  });
  return losers;
}

void Restorer::apply(const SavedSlots& slots) noexcept {
  VITRINE_ASSERT(world_.depth != 0, "a restore runs under a Hold");
  const auto change = world_.sections.change_rows();
  const auto replacing = world_.lifecycle.replace_contents();
  empty_side_storage();
  for (Archetype* archetype : world_.tables.list_occupied()) vacate(*archetype);

  world_.index.reset(slots.count, slots.free, slots.retired);
  for (const auto& [chunk, row] : replaced_) world_.tables.write_records(*chunk, row, 1);
  for (Target& target : targets_) fill(target);
  world_.entities.alive = snapshot_.entity_count();
  restore_order();

  for (const SaveReader::Values& values : reader_.loose()) load_loose(values);
  unsaved_.finish();
  drop_groups_without_pairs();
  world_.frame = snapshot_.frame;
  reader_.commit();
}

// Pairs up the archetype's rows with the saved ones, as far as both go, and calls
// visit(chunk, row, block, saved row, rows) for each stretch.
template <class F>
void Restorer::for_each_stretch(const Target& target, F visit) {
  auto piece = target.pieces.begin();
  std::uint32_t done = 0;
  for (Chunk* chunk : target.archetype->used_chunks()) {
    for (std::uint32_t row = 0; row < chunk->count && piece != target.pieces.end();) {
      const std::uint32_t saved_row = piece->first + done;
      const std::uint32_t rows = std::min(chunk->count - row, piece->end - saved_row);
      visit(*chunk, row, piece->block, saved_row, rows);
      row += rows;
      done += rows;
      if (saved_row + rows == piece->end) {
        ++piece;
        done = 0;
      }
    }
  }
}

void Restorer::empty_side_storage() {
  for (Component* relation : world_.registry.relations)
    reader_.replaces(*relation) ? drop_all_pairs(*relation) : unsaved_.set_pairs_aside(*relation);
  for (Component* event : world_.registry.event_queues) {
    if (reader_.treatment(*event) != Treatment::left) event->events->clear();
  }
  // The values that stay keep their addresses.
  for (Component* component : world_.registry.sparse_sets) {
    SparseSet& set = *component->sparse;
    if (set.size() == 0) continue;
    const IndexSet keepers = keepers_of(*component);
    set.members().for_each([&](std::uint32_t index) {
      if (!keepers.contains(index)) set.erase(index, true);
    });
  }
  world_.registry.for_each([&](Component& component) {
    if (!component.has_resource || !reader_.replaces(component)) return;
    if (options_.is_load && !reader_.knows(component)) return;
    destroy_values(*component.type, component.resource);
    component.has_resource = false;
  });
}

// Leaves the archetype with no values, and with no more rows than the snapshot has for it.
void Restorer::vacate(Archetype& archetype) {
  for (const Chunk* chunk : archetype.used_chunks()) {
    for (std::size_t column = 0; column < archetype.columns.size(); ++column) {
      const Component& component = *archetype.columns[column].component;
      reader_.replaces(component)
          ? destroy_values(*component.type, chunk->columns[column], chunk->count)
          : unsaved_.set_aside(*chunk, column);
    }
  }
  const Target* target = target_of(archetype);
  std::size_t surplus =
      archetype.size() - std::min(archetype.size(), target != nullptr ? target->rows : 0);
  while (surplus != 0) {
    const Chunk& last = *archetype.last;
    const std::size_t rows = std::min<std::size_t>(surplus, last.count);
    for (const Entity entity : std::span{last.entities, last.count}.last(rows))
      world_.entities.record(entity.index()) = {};
    world_.tables.truncate(archetype, rows);
    surplus -= rows;
  }
  if (target == nullptr) return;
  for_each_stretch(*target, [&](Chunk& chunk, std::uint32_t row, const SaveReader::Rows& piece,
                                std::uint32_t saved_row, std::uint32_t rows) {
    const Entity* saved = piece.block->entities.data() + saved_row;
    if (std::memcmp(chunk.entities + row, saved, rows * sizeof(Entity)) == 0) return;
    for (const std::uint32_t end = row + rows; row < end; ++row, ++saved) {
      if (chunk.entities[row] == *saved) continue;
      world_.entities.record(std::exchange(chunk.entities[row], *saved).index()) = {};
      replaced_.emplace_back(&chunk, row);
    }
  });
}

void Restorer::fill(Target& target) {
  Archetype& archetype = *target.archetype;
  std::size_t present = archetype.size();
  VITRINE_ASSERT(present <= target.rows, "surplus rows have been vacated");
  std::size_t missing = target.rows - present;
  for (const Piece& piece : target.pieces) {
    std::span<const Entity> handles =
        piece.block.block->entities.first(piece.end).subspan(piece.first);
    const std::size_t skipped = std::min(present, handles.size());
    present -= skipped;
    handles = handles.subspan(skipped);
    world_.tables.append_handles(archetype, handles, missing);
    missing -= handles.size();
  }
  for_each_stretch(target, [&](Chunk& chunk, std::uint32_t row, const SaveReader::Rows& piece,
                               std::uint32_t saved_row, std::uint32_t rows) {
    for (std::size_t column = 0; column < piece.columns.size(); ++column) {
      const SaveReader::Values& values = piece.columns[column];
      const Treatment treatment = reader_.treatment(*values.component);
      if (replaces_values(treatment)) {
        reader_.construct(values, saved_row, rows, cell(chunk, column, row));
        continue;
      }
      for (std::uint32_t at = 0; at < rows; ++at) {
        void* value = cell(chunk, column, row + at);
        unsaved_.put_back(*values.component, chunk.entities[row + at], value);
        if (treatment == Treatment::overlaid) reader_.overlay(values, saved_row + at, value);
      }
    }
  });
}

void Restorer::restore_order() {
  const auto earlier = [](const Target& a, const Target& b) {
    return a.archetype->order < b.archetype->order;
  };
  if (std::is_sorted(targets_.begin(), targets_.end(), earlier)) return;
  for (const Target& target : targets_) world_.tables.renew(*target.archetype);
}

void Restorer::load_loose(const SaveReader::Values& values) {
  Component& component = *values.component;
  const Block& block = *values.block;
  const bool replaces = reader_.replaces(component);
  if (!replaces && component.role == Role::resource) return overlay_resource(values);
  if (!replaces && (component.events || (component.in_table && !can_construct(*component.type))))
    return;
  for (std::size_t row = 0; row < block.rows; ++row) {
    const Entity entity = block.entities.empty() ? Entity{} : block.entities[row];
    if (component.sparse) {
      reader_.load_sparse(values, row, entity);
    } else if (component.events) {
      reader_.construct(values, row, 1, component.events->room());
      component.events->commit();
    } else if (component.pairs && replaces) {
      reader_.load_pair(values, row, entity, block.targets[row]);
    } else if (component.pairs) {
      unsaved_.put_back_pair(component, entity, block.targets[row]);
      if (const LinkId link = component.pairs->find(entity, block.targets[row]))
        reader_.overlay(values, row, component.pairs->link(link).pair.data);
    } else {
      reader_.with_value(values, row,
                         [&](ValueSource value) { set_now(world_, component, entity, value); });
    }
  }
}

void Restorer::overlay_resource(const SaveReader::Values& values) {
  Component& component = *values.component;
  if (reader_.treatment(component) == Treatment::left) return;
  if (!component.has_resource && can_construct(*component.type))
    set_now(world_, component, {}, ValueSource::fresh());
  reader_.overlay(values, 0, value_of(world_, component, {}));
}

void Restorer::drop_groups_without_pairs() {
  std::vector<std::pair<Component*, Entity>> strays;
  for (Component* relation : world_.registry.relations) {
    if (!relation->options.grouped || (reader_.own() && reader_.replaces(*relation))) continue;
    world_.tables.for_each_occupied([&](const Archetype& archetype) {
      for (Component* group : archetype.components) {
        if (group->group_of != relation) continue;
        archetype.for_each_entity([&](Entity entity) {
          if (!group->target || relation->pairs->find(entity, group->target) == no_link)
            strays.emplace_back(group, entity);
        });
      }
    });
  }
  for (const auto& [group, entity] : strays) remove_now(world_, *group, entity);
}

}  // namespace vitrine::detail::inline ecs
