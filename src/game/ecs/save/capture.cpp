// World to Snapshot.
#include "base/guards.hpp"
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
enum class Queue { left_out, stored, stored_or_awaited };

// `is_early` if a change cannot be stored, so that the capture must be made again after it.
struct Capture {
  Result<Snapshot> snapshot;
  bool is_early = false;
};

Capture capture_whole(WorldState& world, SnapshotWriter& writer, bool saved_only, Queue queue) {
  std::string obstacle;
  bool is_early = false;
  Result<Snapshot> snapshot = capture_by(world, writer, [&] {
    WorldWalk<SnapshotWriter> walk = begin_capture(world, writer, saved_only);
    std::optional<QueueWriter> queued;
    if (queue != Queue::left_out && !world.idle())
      obstacle = queued.emplace(world, writer, walk.declared(), saved_only).obstacle();
    is_early = !obstacle.empty() && queue == Queue::stored_or_awaited &&
               !queued->has_unsaveable_value() && world.lifecycle.takes_every_command();
    walk.everything();
    walk.add_progress(!saved_only);
    if (queued && !(saved_only && is_early)) queued->write();
  });
  if (saved_only && !obstacle.empty() && !is_early)
    return {Error{"the World cannot be saved while " + obstacle + "; save from a later system"}};
  if (snapshot) snapshot_tools(world).remember_as_own(*snapshot);
  // With no command there would be no flush, at whose end the change is complete.
  if (is_early && world.commands.empty()) enqueue(world, {.kind = Command::Kind::nothing});
  return {std::move(snapshot), is_early};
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
Capture save_world(WorldState& world, bool for_file) {
  Capture capture = capture_whole(world, snapshot_tools(world).for_saves, true,
                                  for_file ? Queue::stored_or_awaited : Queue::stored);
  const Result<Snapshot>& snapshot = capture.snapshot;
  if (!snapshot) return capture;
  if (const Status saveable = check_saveable(world.registry, *snapshot); !saveable)
    return {saveable.error()};
  warn_of_merged_tables(world);
  bool remember = for_file;
  world.registry.for_each([&](const Component& component) {
    if (!component.options.saved && (component.role == Role::component || component.pairs))
      remember = true;
  });
  if (remember) snapshot_tools(world).remember_save(digest_of_save(*snapshot));
  return capture;
}

Result<Snapshot> capture_for_rollback(WorldState& world) {
  SnapshotTools& tools = snapshot_tools(world);
  if (world.idle()) tools.drop_kept(false);
  Capture capture = capture_whole(world, tools.for_tools, false, Queue::stored_or_awaited);
  if (!capture.snapshot) return capture.snapshot.error();
  if (capture.is_early) {
    tools.await_completion(*capture.snapshot);
  } else if (auto kept = keep_values(world)) {
    tools.keep_for(*capture.snapshot, std::move(kept));
  }
  return std::move(capture.snapshot);
}

}  // namespace

Result<Snapshot> capture_all(WorldState& world, SnapshotWriter& writer) {
  return capture_whole(world, writer, false, Queue::left_out).snapshot;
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
  return capture_whole(world, snapshot_tools(world).for_saves, true, Queue::left_out).snapshot;
}

void complete_early_captures(WorldState& world) {
  SnapshotTools& tools = *world.snapshot_tools;
  for (const std::string& path : std::exchange(tools.early_files, {})) {
    if (const Status saved = world.owner->save(path); !saved)
      world.audience.warn({"a save has a change half done: ", saved.error().message});
  }
  if (!tools.awaits_completion()) return;
  std::shared_ptr<const Snapshot> later;
  // Without one, a restore refuses. A copy constructor may throw.
  const Cleanup done{[&] { tools.complete_with(later); }};
  if (Result<Snapshot> taken = capture_for_rollback(world))
    later = std::make_shared<const Snapshot>(*std::move(taken));
}

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

Snapshot World::snapshot() const {
  return detail::require_captured(detail::capture_for_rollback(detail::state_of(*core_)));
}

Snapshot World::snapshot(std::span<const Entity> entities) const {
  return detail::require_captured(detail::capture_only(detail::state_of(*core_), entities));
}

Result<Snapshot> World::save() const {
  return detail::save_world(detail::state_of(*core_), false).snapshot;
}

// An early save is written twice: at once, to find what could go wrong, and when the change is
// complete.
Status World::save(const std::string& path) const {
  detail::WorldState& world = detail::state_of(*core_);
  const auto [snapshot, is_early] = detail::save_world(world, true);
  if (!snapshot) return Error{path + ": " + snapshot.error().message};
  if (Status written = write_snapshot(*snapshot, path); !written || !is_early) return written;
  std::vector<std::string>& early = detail::snapshot_tools(world).early_files;
  if (!contains(early, path)) early.push_back(path);
  return {};
}

}  // namespace vitrine
