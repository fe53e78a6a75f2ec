// Snapshot to World, in place. A rollback mostly finds the same entities in the same rows, so only
// the rows that differ get new records, and the rest is a copy of columns.
#include "ecs/deferral.hpp"
#include "ecs/operations.hpp"
#include "ecs/save_reader.hpp"
#include "ecs/saved_slots.hpp"
#include "snapshot/out_of_memory.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

namespace vitrine::detail::inline ecs {
namespace {

// Those that the World which made the snapshot had never heard of.
enum class NewResources : bool { drop, keep };

class Restorer {
 public:
  Restorer(WorldState& world, const Snapshot& snapshot, SaveReader& reader,
           NewResources new_resources)
      : world_(world), snapshot_(snapshot), reader_(reader), new_resources_(new_resources) {
    for (const Table& table : snapshot.tables) {
      if (table.blocks.empty()) continue;
      Archetype& archetype = reader.archetype_of(table, true);
      Target* target = target_of(archetype);
      if (target == nullptr) {
        target = &targets_.emplace_back(Target{&archetype});
        by_archetype_[reinterpret_cast<std::uintptr_t>(&archetype)] = target;
      }
      for (const Block& block : table.blocks) {
        target->pieces.push_back(reader.rows_of(table, block, archetype));
        target->rows += block.rows;
      }
    }
  }

  // Stopping halfway would leave neither World, so an exception ends the program.
  void apply(const SavedSlots& slots) noexcept {
    std::vector<std::vector<Entity>> tracked_before;
    for (const Component* component : world_.registry.tracked) {
      std::vector<Entity>& holders = tracked_before.emplace_back();
      for_each_holder(world_, *component, [&](Entity entity, void*) { holders.push_back(entity); });
    }
    empty_side_storage();
    std::vector<Archetype*> occupied;
    world_.tables.for_each_occupied([&](Archetype& archetype) { occupied.push_back(&archetype); });
    for (Archetype* archetype : occupied) vacate(*archetype);

    world_.index.reset(slots.count, slots.free, slots.retired);
    for (const auto& [chunk, row] : replaced_) world_.tables.write_records(*chunk, row, 1);
    for (Target& target : targets_) fill(target);
    world_.entities.alive = snapshot_.entity_count();
    restore_order();

    // Trackers must not hear of the loose values before they have heard of the losses.
    std::vector<std::unique_ptr<ChangeTracker>> trackers;
    for (Component* component : world_.registry.tracked)
      trackers.push_back(std::move(component->tracker));
    for (const SaveReader::Values& values : reader_.loose()) load_loose(values);
    for (std::size_t at = 0; at < trackers.size(); ++at)
      world_.registry.tracked[at]->tracker = std::move(trackers[at]);

    restore_readers();
    drop_groups_without_pairs();
    for (std::size_t at = 0; at < tracked_before.size(); ++at)
      update_tracker(*world_.registry.tracked[at], tracked_before[at]);
    for (Kept& kept : kept_)
      kept.values.for_each(
          [&](std::uint64_t, void* value) { destroy_values(*kept.component->type, value); });
    world_.frame = snapshot_.frame;
  }

 private:
  struct Target {
    Archetype* archetype;
    std::vector<SaveReader::Rows> pieces;
    std::size_t rows = 0;
  };

  // The values of a table component that is not saved, by entity, while the tables are rebuilt.
  struct Kept {
    Kept(Allocator& allocator, const Component& kept)
        : component(&kept), pool(allocator, *kept.type) {}

    const Component* component;
    ValuePool pool;
    FlatMap<void*> values;
  };

  Target* target_of(const Archetype& archetype) {
    Target** target = by_archetype_.find(reinterpret_cast<std::uintptr_t>(&archetype));
    return target != nullptr ? *target : nullptr;
  }

  Kept& kept_for(const Component& component) {
    const auto known = std::find_if(kept_.begin(), kept_.end(),
                                    [&](const Kept& kept) { return kept.component == &component; });
    return known != kept_.end() ? *known : kept_.emplace_back(world_.allocator, component);
  }

  // Pairs up the archetype's rows with the saved ones, as far as both go, and calls
  // visit(chunk, row, piece, saved row, rows) for each stretch.
  template <class F>
  static void for_each_stretch(const Target& target, F visit) {
    auto piece = target.pieces.begin();
    std::uint32_t saved_row = 0;
    for (Chunk* chunk : target.archetype->used_chunks()) {
      for (std::uint32_t row = 0; row < chunk->count && piece != target.pieces.end();) {
        const std::uint32_t rows = std::min(chunk->count - row, piece->block->rows - saved_row);
        visit(*chunk, row, *piece, saved_row, rows);
        row += rows;
        saved_row += rows;
        if (saved_row == piece->block->rows) {
          ++piece;
          saved_row = 0;
        }
      }
    }
  }

  void empty_side_storage() {
    for (Component* relation : world_.registry.relations) drop_all_pairs(*relation);
    for (Component* event : world_.registry.event_queues) event->events->clear();
    for (Component* component : world_.registry.sparse_sets) drop_sparse_losses(*component);
    world_.registry.for_each([&](Component& component) {
      if (!component.has_resource || !component.options.saved) return;
      if (new_resources_ == NewResources::keep && !reader_.knows(component)) return;
      destroy_values(*component.type, component.resource);
      component.has_resource = false;
    });
  }

  // The others keep their addresses.
  void drop_sparse_losses(Component& component) {
    IndexSet staying;
    for (const SaveReader::Values& values : reader_.loose()) {
      if (values.component != &component) continue;
      for (const Entity entity : values.block->entities) {
        if (world_.alive(entity)) staying.insert(entity.index());
      }
    }
    SparseSet& set = *component.sparse;
    set.members().for_each([&](std::uint32_t index) {
      if (staying.contains(index)) return;
      void* value = set.extract(index);
      destroy_values(*component.type, value);
      set.give_back(value);
    });
  }

  // Leaves the archetype with no values, and with no more rows than the snapshot has for it.
  void vacate(Archetype& archetype) {
    for (const Chunk* chunk : archetype.used_chunks()) {
      for (std::size_t column = 0; column < archetype.columns.size(); ++column)
        vacate_column(*chunk, column);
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

  void vacate_column(const Chunk& chunk, std::size_t column) {
    const Component& component = *chunk.archetype->columns[column].component;
    if (component.options.saved)
      return destroy_values(*component.type, chunk.columns[column], chunk.count);
    Kept& kept = kept_for(component);
    for (std::uint32_t row = 0; row < chunk.count; ++row) {
      relocate(*component.type, kept.values[chunk.entities[row].bits()] = kept.pool.take(),
               cell(chunk, column, row));
    }
  }

  void fill(Target& target) {
    Archetype& archetype = *target.archetype;
    std::size_t present = archetype.size();
    std::size_t missing = target.rows - present;
    for (const SaveReader::Rows& piece : target.pieces) {
      std::span<const Entity> handles = piece.block->entities;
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
        if (values.component->options.saved) {
          reader_.construct(values, saved_row, rows, cell(chunk, column, row));
          continue;
        }
        for (std::uint32_t at = row; at < row + rows; ++at)
          put_back(values, chunk.entities[at], cell(chunk, column, at));
      }
    });
  }

  void put_back(const SaveReader::Values& values, Entity entity, void* target) {
    FlatMap<void*>& kept = kept_for(*values.component).values;
    void** value = kept.find(entity.bits());
    if (value == nullptr) return reader_.construct(values, 0, 1, target);
    relocate(*values.component->type, target, *value);
    kept.erase(entity.bits());
  }

  void restore_order() {
    const auto earlier = [](const Target& a, const Target& b) {
      return a.archetype->order < b.archetype->order;
    };
    if (std::is_sorted(targets_.begin(), targets_.end(), earlier)) return;
    for (const Target& target : targets_) world_.tables.renew(*target.archetype);
  }

  void load_loose(const SaveReader::Values& values) {
    Component& component = *values.component;
    const Block& block = *values.block;
    for (std::size_t row = 0; row < block.rows; ++row) {
      const Entity entity = block.entities.empty() ? Entity{} : block.entities[row];
      if (component.sparse) {
        reader_.load_sparse(values, row, entity);
      } else if (component.events) {
        reader_.construct(values, row, 1, component.events->room());
        component.events->commit();
      } else if (component.pairs) {
        reader_.load_pair(values, row, entity, block.targets[row]);
      } else {
        reader_.with_value(values, row,
                           [&](ValueSource value) { set_now(world_, component, entity, value); });
      }
    }
  }

  // If the readers are not the same in number, they all see the saved events anew.
  void restore_readers() {
    const Attachment* stored = find_attachment(snapshot_, readers_attachment);
    if (stored == nullptr) return;
    std::span<const std::byte> bytes = stored->bytes;
    const auto next_word = [&] {
      std::uint64_t word = 0;
      if (bytes.size() < sizeof word) return word;
      std::memcpy(&word, bytes.data(), sizeof word);
      bytes = bytes.subspan(sizeof word);
      return word;
    };
    if (next_word() != attachment_version) return;
    for (const Pool& pool : snapshot_.pools) {
      if (snapshot_.schema->components[pool.component].role != Role::event) continue;
      const Component* event = reader_.component(pool.component);
      const std::uint64_t count = next_word();
      for (std::uint64_t at = 0; at < count && bytes.size() >= sizeof at; ++at) {
        const std::uint64_t seen = next_word();
        if (event == nullptr || event->events->cursors().size() != count) continue;
        const EventQueue& queue = *event->events;
        queue.cursors()[at]->position = queue.first() + std::min(seen, queue.end() - queue.first());
      }
    }
  }

  void drop_groups_without_pairs() {
    if (reader_.own()) return;
    std::vector<std::pair<Component*, Entity>> strays;
    for (Component* relation : world_.registry.relations) {
      if (!relation->options.grouped) continue;
      world_.tables.for_each_occupied([&](const Archetype& archetype) {
        for (Component* group : archetype.components) {
          if (group->group_of != relation) continue;
          for (const Chunk* chunk : archetype.used_chunks()) {
            for (const Entity entity : std::span{chunk->entities, chunk->count}) {
              if (!group->target || relation->pairs->find(entity, group->target) == no_link)
                strays.emplace_back(group, entity);
            }
          }
        }
      });
    }
    for (const auto& [group, entity] : strays) remove_now(world_, *group, entity);
  }

  void update_tracker(Component& component, std::span<const Entity> before) {
    ChangeTracker& tracker = *component.tracker;
    for (const Entity entity : before) {
      if (value_of(world_, component, entity) == nullptr) tracker.removed(entity);
    }
    for_each_holder(world_, component, [&](Entity entity, const void* value) {
      tracker.stamp(entity.index(), true) != 0 ? tracker.suspect(entity.index())
                                               : tracker.added(entity.index(), value);
    });
  }

  WorldState& world_;
  const Snapshot& snapshot_;
  SaveReader& reader_;
  NewResources new_resources_;
  std::deque<Target> targets_;
  FlatMap<Target*> by_archetype_;
  std::deque<Kept> kept_;
  std::vector<std::pair<Chunk*, std::uint32_t>> replaced_;
};

Status restore_world(WorldState& world, const Snapshot& snapshot, NewResources new_resources) {
  if (world.depth != 0 || world.flushing)
    return Error{"a World cannot be restored inside a loop, a system's body or an observer"};
  SaveReader reader{world, snapshot, true};
  if (Status opened = reader.open(); !opened) return opened;
  const Result<SavedSlots> slots =
      within_memory("to load it", [&] { return read_slots(snapshot, reader.own()); });
  if (!slots) return slots.error();

  const Hold hold{world};
  const RowChange change{world};
  Restorer restorer{world, snapshot, reader, new_resources};
  world.silent = world.ignoring_commands = true;
  restorer.apply(*slots);
  reader.commit();
  world.silent = world.ignoring_commands = false;
  return {};
}

}  // namespace
}  // namespace vitrine::detail::inline ecs

namespace vitrine {

Status World::restore(const Snapshot& snapshot) {
  return detail::restore_world(detail::state_of(*core_), snapshot, detail::NewResources::drop);
}

Status World::load(const std::string& path) {
  const std::string prefix = path + ": ";  // The path may live in a component or an event.
  const Result<Snapshot> snapshot = read_snapshot(path);
  if (!snapshot) return snapshot.error();
  const Status restored =
      detail::restore_world(detail::state_of(*core_), *snapshot, detail::NewResources::keep);
  return restored ? restored : Error{prefix + restored.error().message};
}

}  // namespace vitrine
