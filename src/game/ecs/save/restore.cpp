// The steps of a restore: check the snapshot, rebuild the rows, tell observers and trackers, and
// put the systems' clocks and readers back.
#include "base/attempt.hpp"
#include "base/lists.hpp"
#include "base/out_of_memory.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/save/net_difference.hpp"
#include "game/ecs/save/queue_reader.hpp"
#include "game/ecs/save/world_progress.hpp"

namespace vitrine::detail::inline ecs {
namespace {

void settle_every_value(const EntityStore& store) {
  for (const Component* component : store.registry.tracked) {
    for_each_holder(store, *component, [&](Entity entity, const void*) {
      component->tracker->settle(entity.index());
    });
  }
}

// Null unless the World took the snapshot for a rollback, as opposed to a save.
std::shared_ptr<const KeptValues> kept_for_rollback(const SnapshotTools& tools,
                                                    const Snapshot& snapshot,
                                                    const Progress* progress) {
  if (auto kept = tools.kept_for(snapshot)) return kept;
  if (progress == nullptr || !progress->shows_unsaved || !tools.is_own(snapshot)) return nullptr;
  static const KeptValues nothing;
  return {std::shared_ptr<void>(), &nothing};
}

// A game may roll back in every frame, so values that merely stay are news only once.
void tell_unrestored(WorldState& world, SnapshotTools& tools) {
  std::vector<Unrestored> news;
  for (const Unrestored& values : tools.unrestored) {
    const bool is_first = !contains(tools.told_unrestored, values.component);
    if (is_first) tools.told_unrestored.push_back(values.component);
    if (is_first || !values.lost.empty()) news.push_back(values);
  }
  if (!news.empty())
    world.audience.warn({"a restore could not bring back ", unrestored_text(news)});
}

void replace_contents(WorldState& world, const Snapshot& snapshot, SaveReader& reader,
                      const SavedSlots& slots, Restorer::Options options) {
  SnapshotTools& tools = snapshot_tools(world);
  const bool is_load = options.is_load;
  const auto restoring = world.lifecycle.restore();
  bool applied = false;
  bool observed = false;
  const std::exception_ptr failure = attempt([&] {
    const Hold hold{world};
    Restorer restorer{world, snapshot, reader, options};
    NetDifference difference{world, restorer};
    difference.announce_losses();
    tools.unrestored = is_load ? std::vector<Unrestored>() : reader.rollback().list_unrestored();
    reader.rollback().lend_objects(reader.shared());
    restorer.apply(slots);
    applied = true;
    restore_unsaved_readers(world, reader, options.progress);
    difference.stamp_gains();
    observed = difference.has_gains_to_announce() || !world.commands.empty();
    difference.announce_gains();
  });
  if (observed) {
    // What observers ask for is dropped, but they can write through any reference.
    const Hold hold{world};
    options.same_entities = true;
    reader.rollback().leave_unsaved();
    Restorer{world, snapshot, reader, options}.apply(slots);
    settle_every_value(world);
  }
  if (applied) reader.rollback().order_tables();
  if (applied) restore_progress(world, snapshot, reader, options.progress, !is_load);
  if (applied) reader.warn_of_losses();
  if (applied) tell_unrestored(world, tools);
  if (failure) std::rethrow_exception(failure);
}

// `is_load` is for a file, which may be of another World or an older program.
Status restore_world(WorldState& world, const Snapshot& snapshot, bool is_load,
                     bool same_entities) {
  if (!world.idle())
    return Error{"a World cannot be restored inside a loop, a system's body or an observer"};
  SnapshotTools& tools = snapshot_tools(world);
  const auto saved = within_memory("to load it", [&] { return read_progress(snapshot); });
  const Progress* progress = saved && saved->has_value() ? &**saved : nullptr;
  SaveReader reader{world, snapshot, true, kept_for_rollback(tools, snapshot, progress)};
  if (Status opened = reader.open(); !opened) return opened;
  const Result<SavedSlots> slots =
      within_memory("to load it", [&] { return read_slots(snapshot, reader.own()); });
  if (!slots) return slots.error();
  if (!saved) return saved.error();

  QueueReader queued{world, snapshot, reader};
  if (Status opened = within_memory("to load it", [&] { return queued.open(*slots); }); !opened)
    return opened;
  replace_contents(world, snapshot, reader, *slots,
                   {.is_load = is_load, .progress = progress, .same_entities = same_entities});
  queued.apply();
  return {};
}

}  // namespace
}  // namespace vitrine::detail::inline ecs

namespace vitrine {

Status World::restore(const Snapshot& snapshot) {
  detail::WorldState& world = detail::state_of(*core_);
  if (const auto completion = detail::snapshot_tools(world).completion_of(snapshot))
    return restore(*completion);
  // The snapshot may live in a value that is about to go back.
  std::optional<Snapshot> held;
  if (detail::snapshot_tools(world).kept_for(snapshot)) held = snapshot;
  return detail::restore_world(world, held ? *held : snapshot, false, true);
}

std::span<const Unrestored> World::unrestored() const {
  const detail::SnapshotTools* tools = detail::state_of(*core_).snapshot_tools.get();
  if (tools == nullptr) return {};
  return tools->unrestored;
}

Status World::load(const std::string& path) {
  const std::string prefix = path + ": ";  // The path may live in a component or an event.
  const Result<Snapshot> snapshot = read_snapshot(path);
  if (!snapshot) return snapshot.error();
  detail::WorldState& world = detail::state_of(*core_);
  detail::SnapshotTools& tools = detail::snapshot_tools(world);
  const std::uint64_t digest = detail::digest_of_save(*snapshot);
  const bool is_own = tools.is_own_save(digest);
  if (const Status restored = detail::restore_world(world, *snapshot, true, is_own); !restored)
    return Error{prefix + restored.error().message};
  if (!is_own) tools.forget_saves();
  tools.remember_save(digest);
  return {};
}

}  // namespace vitrine
