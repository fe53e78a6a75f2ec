// Adds a snapshot's entities to a running World, under new handles.
#include "base/out_of_memory.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/save/queue_reader.hpp"
#include "game/value/walks.hpp"

#include <map>
#include <string>

namespace vitrine::detail::inline ecs {
namespace {

class Merger {
 public:
  Merger(WorldState& world, SaveReader& reader) : world_(world), reader_(reader) {}

  // Stopping halfway would leave rows without values, so an exception ends the program.
  std::vector<MergedEntity> add(const Snapshot& snapshot) noexcept {
    const auto change = world_.sections.change_rows();
    const auto filling = world_.lifecycle.fill();
    for (const Table& table : snapshot.tables) {
      Archetype& archetype = reader_.archetype_of(table, false);
      for (const Block& block : table.blocks)
        add_rows(archetype, reader_.rows_of(table, block, archetype));
    }
    for (const SaveReader::Values& values : reader_.loose()) add_loose(values);
    for (const MergedEntity& entity : merged_) {
      for_each_component(world_, entity.live,
                         [&](const Component& component, void* value) { remap(component, value); });
    }
    reader_.warn_of_losses();
    for (const auto& [name, count] : dropped_) {
      world_.audience.warn({"a merge dropped ", std::to_string(count), " of the elements in ", name,
                            ", whose keys named entities that the snapshot does not have"});
    }
    return std::move(merged_);
  }

 private:
  // A reference to an entity that the snapshot does not have becomes the default handle.
  Entity live_for(Entity saved) {
    const Entity* live = by_saved_.find(saved.bits());
    return live != nullptr ? *live : Entity{};
  }

  void remap(const Component& component, void* value) {
    warn_if_entities_hide(world_, component);
    if (!component.holds_entities) return;
    const std::size_t dropped = value::visit_entities(
        *component.type, value, [&](Entity& entity) { entity = live_for(entity); }, &shared_);
    if (dropped != 0) dropped_[component.name] += dropped;
  }

  void add_rows(Archetype& archetype, const SaveReader::Rows& rows) {
    std::vector<Entity> handles(rows.block->rows);
    world_.index.take(handles);
    world_.index.cover();
    world_.tables.append_handles(archetype, handles, handles.size());
    world_.entities.alive += handles.size();
    for (std::size_t row = 0; row < handles.size(); ++row) {
      merged_.push_back({rows.block->entities[row], handles[row]});
      by_saved_[rows.block->entities[row].bits()] = handles[row];
      for (const SaveReader::Values& values : rows.columns) {
        reader_.construct(values, row, 1, value_of(world_, *values.component, handles[row]));
      }
    }
  }

  // Events are left out, and so is a resource that the World has already.
  void add_loose(const SaveReader::Values& values) {
    Component& component = *values.component;
    const Block& block = *values.block;
    if (component.events || component.has_resource) return;
    if (component.role == Role::resource) {
      reader_.with_value(values, 0,
                         [&](ValueSource value) { set_now(world_, component, {}, value); });
      return remap(component, component.resource);
    }
    for (std::size_t row = 0; row < block.rows; ++row) {
      const Entity entity = live_for(block.entities[row]);
      if (!entity) continue;
      if (component.sparse) {
        reader_.load_sparse(values, row, entity);
      } else if (!component.pairs) {
        reader_.with_value(values, row,
                           [&](ValueSource value) { set_now(world_, component, entity, value); });
      } else if (const Entity target = live_for(block.targets[row])) {
        reader_.load_pair(values, row, entity, target);
        remap(component, find_pair_data(component, entity, target));
      }
    }
  }

  WorldState& world_;
  SaveReader& reader_;
  FlatMap<Entity> by_saved_;
  value::Visited shared_;
  std::map<std::string, std::size_t> dropped_;  // by component
  std::vector<MergedEntity> merged_;
};

}  // namespace
}  // namespace vitrine::detail::inline ecs

namespace vitrine {

Result<std::vector<MergedEntity>> World::merge(const Snapshot& snapshot) {
  detail::WorldState& world = detail::state_of(*core_);
  if (!world.idle())
    return Error{"a snapshot cannot be merged inside a loop, a system's body or an observer"};
  if (const auto completion = detail::snapshot_tools(world).completion_of(snapshot))
    return merge(*completion);
  const auto queue =
      detail::within_memory("to load it", [&] { return detail::read_queue(snapshot); });
  if (!queue) return queue.error();
  if (!queue->entries.empty()) {
    World settled;
    if (const Status restored = settled.restore(snapshot); !restored) return restored.error();
    return merge(settled.snapshot());
  }
  detail::SaveReader reader{world, snapshot, false};
  if (const Status opened = reader.open(); !opened) return opened.error();
  reader.commit();
  world.registry.sort_side_storage();
  const detail::Hold hold{world};
  std::vector<MergedEntity> merged = detail::Merger{world, reader}.add(snapshot);
  for (const MergedEntity& entity : merged) {
    detail::for_each_component(world, entity.live, [&](detail::Component& component, void* value) {
      if (component.hooked) detail::announce_added(world, component, entity.live, value);
    });
  }
  return merged;
}

}  // namespace vitrine
