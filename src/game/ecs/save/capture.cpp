// World to Snapshot.
#include "base/lists.hpp"
#include "base/out_of_memory.hpp"
#include "game/ecs/save/queue_writer.hpp"
#include "game/ecs/save/snapshot_tools.hpp"
#include "game/ecs/save/unsaved_values.hpp"
#include "game/ecs/save/world_walk.hpp"
#include "game/snapshot/validation.hpp"

#include <map>
#include <utility>

namespace vitrine::detail::inline ecs {
namespace {

std::string why_not_saved(const Component& component) {
  if (!component.options.saved || component.from_save) return {};
  if (!component.why_not_saved)
    component.why_not_saved = why_not_saveable(*component.type).value_or("");
  return *component.why_not_saved;
}

WorldWalk<SnapshotWriter> begin_capture(WorldState& world, SnapshotWriter& writer,
                                        bool saved_only) {
  if (world.sections.threaded())
    fail_misuse(world, {"a snapshot cannot be taken from par_each or a parallel system"});
  writer.discard();
  std::vector<const Component*> declared;
  for (const Component* component : world.registry.in_name_order()) {
    if (saved_only && !component->options.saved) continue;
    writer.add_component(*component->type,
                         {.name = component->name,
                          .role = component->role,
                          .storage = component->options.storage,
                          .tag_number = component->tag_number,
                          .target = component->target,
                          .origin = component->origin,
                          .why_not_saved = saved_only ? std::string() : why_not_saved(*component)});
    declared.push_back(component);
  }
  return {world, writer, std::move(declared)};
}

template <class Walk>
Result<Snapshot> capture_by(WorldState& world, SnapshotWriter& writer, Walk walk) {
  return unless_out_of_memory(
      [&] {
        walk();
        return writer.finish({}, world.frame);
      },
      [&] {
        writer.discard();
        return Error{"there is not enough memory for the snapshot"};
      });
}

// Tools and hashes take the World as it is; only what is to be restored needs its queue.
enum class Queue : bool { left_out, stored };

Result<Snapshot> capture_whole(WorldState& world, SnapshotWriter& writer, bool saved_only,
                               Queue queue) {
  std::string obstacle;
  Result<Snapshot> snapshot = capture_by(world, writer, [&] {
    WorldWalk<SnapshotWriter> walk = begin_capture(world, writer, saved_only);
    std::optional<QueueWriter> queued;
    if (queue == Queue::stored && !world.idle())
      obstacle = queued.emplace(world, writer, walk.declared(), saved_only).obstacle();
    walk.everything();
    walk.add_progress(!saved_only);
    if (queued) queued->write();
  });
  if (saved_only && !obstacle.empty())
    return Error{"the World cannot be saved while " + obstacle + "; save from a later system"};
  if (snapshot) snapshot_tools(world).remember_as_own(*snapshot);
  return snapshot;
}

// Against the limits, and the types that the snapshot has values of.
Status check_saveable(const ComponentRegistry& registry, const Snapshot& snapshot) {
  const auto traits = check_schema(*snapshot.schema);
  if (const Status within = traits ? check_outline(snapshot) : traits.error(); !within)
    return Error{"the World cannot be saved, because " + within.error().message};
  if (!snapshot.notes.empty())
    return Error{"the World cannot be saved whole: " + snapshot.notes.front()};
  std::vector<bool> used(snapshot.schema->components.size());
  for (const BlockRun& run : block_runs(snapshot)) {
    for (const ComponentIndex index : run.components) used[index] = true;
  }
  std::string problems;
  for (std::size_t index = 0; index < used.size(); ++index) {
    const SchemaComponent& stored = snapshot.schema->components[index];
    const Component* component = used[index] ? registry.find(stored.name, stored.role) : nullptr;
    if (component == nullptr || component->from_save) continue;
    if (const std::optional<std::string> reason = why_not_saveable(*component->type)) {
      problems += component->name + " cannot be saved: " + *reason + ". ";
    }
  }
  if (problems.empty()) return {};
  return Error{problems + "To leave a component out, set ComponentOptions::saved to false"};
}

// Two tables that differ only in what a save leaves out are loaded as one.
void warn_of_merged_tables(WorldState& world) {
  std::vector<ComponentId>& told = snapshot_tools(world).told_of_order;
  const auto is_lost = [](const Component& component) {
    return !component.options.saved && component.keeps_bases() && !is_blank_on_load(component);
  };
  std::vector<const Component*> untold;
  world.registry.for_each([&](const Component& component) {
    if (is_lost(component) && !component.name.starts_with("vitrine::") &&
        !contains(told, id_of(component))) {
      untold.push_back(&component);
    }
  });
  if (untold.empty()) return;
  std::map<std::vector<std::uint32_t>, const Archetype*> loaded;
  std::vector<const Component*> merging;
  world.tables.for_each_occupied([&](const Archetype& table) {
    std::vector<std::uint32_t> kept;
    for (const Component* component : table.components) {
      if (!is_lost(*component)) kept.push_back(component->id);
    }
    const Archetype& twin = *loaded.try_emplace(std::move(kept), &table).first->second;
    for (const Component* component : untold) {
      if (twin.has(*component) != table.has(*component)) merging.push_back(component);
    }
  });
  sort_unique(merging, by_name);
  for (const Component* component : merging) {
    told.push_back(id_of(*component));
    world.audience.warn({component->name,
                         " is not saved, and only some entities of one kind have it, so loops may "
                         "visit them in another order after a load. To keep the order, give it "
                         "ComponentOptions::blank_on_load and a default constructor, or "
                         "Storage::sparse"});
  }
}

// A snapshot that is not for a file may still be written and loaded again. But its digest is only
// worth the time if values that are not saved are at stake.
Result<Snapshot> save_world(WorldState& world, bool for_file, Queue queue = Queue::stored) {
  Result<Snapshot> snapshot = capture_whole(world, snapshot_tools(world).for_saves, true, queue);
  if (!snapshot) return snapshot;
  if (const Status saveable = check_saveable(world.registry, *snapshot); !saveable)
    return saveable.error();
  warn_of_merged_tables(world);
  bool remember = for_file;
  world.registry.for_each([&](const Component& component) {
    if (!component.options.saved && (component.role == Role::component || component.pairs))
      remember = true;
  });
  if (remember) snapshot_tools(world).remember_save(digest_of_save(*snapshot));
  return snapshot;
}

}  // namespace

Result<Snapshot> capture_all(WorldState& world, SnapshotWriter& writer) {
  return capture_whole(world, writer, false, Queue::left_out);
}

Result<Snapshot> capture_only(WorldState& world, std::span<const Entity> entities) {
  SnapshotWriter& writer = snapshot_tools(world).for_rows;
  return capture_by(world, writer, [&] { begin_capture(world, writer, false).only(entities); });
}

Snapshot require_captured(Result<Snapshot> snapshot) {
  if (!snapshot) throw_out_of_memory();
  return *std::move(snapshot);
}

Result<Snapshot> capture_saved(WorldState& world) {
  return capture_whole(world, snapshot_tools(world).for_saves, true, Queue::left_out);
}

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

Snapshot World::snapshot() const {
  detail::WorldState& world = detail::state_of(*core_);
  detail::SnapshotTools& tools = detail::snapshot_tools(world);
  if (world.idle()) tools.drop_kept(false);
  Snapshot snapshot = detail::require_captured(
      detail::capture_whole(world, tools.for_tools, false, detail::Queue::stored));
  if (auto kept = detail::keep_values(world)) tools.keep_for(snapshot, std::move(kept));
  return snapshot;
}

Snapshot World::snapshot(std::span<const Entity> entities) const {
  return detail::require_captured(detail::capture_only(detail::state_of(*core_), entities));
}

Result<Snapshot> World::save() const { return detail::save_world(detail::state_of(*core_), false); }

// An observer's save is written twice: at once, to find what could go wrong, and when the change is
// complete.
Status World::save(const std::string& path) const {
  detail::WorldState& world = detail::state_of(*core_);
  const bool is_early =
      world.observers.running() && world.rows_are_whole() && world.lifecycle.takes_every_command();
  const Result<Snapshot> snapshot =
      detail::save_world(world, true, is_early ? detail::Queue::left_out : detail::Queue::stored);
  if (!snapshot) return Error{path + ": " + snapshot.error().message};
  if (Status written = write_snapshot(*snapshot, path); !written || !is_early) return written;
  detail::enqueue(world, {.kind = detail::Command::Kind::save}, type_of<std::string>(),
                  detail::ValueSource::copied(&path));
  return {};
}

}  // namespace vitrine
