#include "game/ecs/save/world_progress.hpp"

#include "game/ecs/operations.hpp"
#include "game/ecs/save/unsaved_values.hpp"

#include <vitrine/detail/engine_access.hpp>

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

// Release 1.0 stored, for each pool of events, how many each reader had seen, but no names.
std::vector<Progress::Readers> read_nameless_readers(const Snapshot& snapshot,
                                                     const SaveReader& reader) {
  std::vector<Progress::Readers> events;
  const Attachment* stored = find_attachment(snapshot, "vitrine.readers");
  ByteCursor words{stored != nullptr ? stored->bytes : Bytes{}};
  if (words.fixed<std::uint64_t>() != 1) return events;
  for (const Pool& pool : snapshot.pools) {
    if (snapshot.schema->components[pool.component].role != Role::event) continue;
    std::uint64_t count = 0;
    for (const Block& block : pool.blocks) count += block.rows;
    std::vector<Progress::Reader> readers;
    for (auto left = words.fixed<std::uint64_t>(); left != 0 && words.remaining() != 0; --left)
      readers.push_back({.unread = count - std::min(words.fixed<std::uint64_t>(), count)});
    if (const Component* event = reader.component(pool.component))
      events.push_back({event->name, std::move(readers)});
  }
  return events;
}

void restore_readers(WorldState& world, std::span<const Progress::Readers> events,
                     std::span<const Progress::InlineReaders> parked, const SaveReader& reader,
                     bool foreign, bool of_saved) {
  FlatMap<const Progress::Readers*> by_event;
  for (const Progress::Readers& saved : events) {
    if (const Component* event = find_named(world, saved.event, Role::event))
      by_event[event->id] = &saved;
  }
  const auto goes_back = [&](const Component& event) {
    return event.options.saved == of_saved && reader.treatment(event) != Treatment::left;
  };
  for (const Component* event : world.registry.event_queues) {
    if (!goes_back(*event)) continue;
    const Progress::Readers* const* saved = by_event.find(event->id);
    event->events->restore_readers(
        saved != nullptr ? std::span{(*saved)->readers} : std::span<const Progress::Reader>{},
        foreign);
  }
  for (const Progress::InlineReaders& saved : parked) {
    const Component* event = find_named(world, saved.event, Role::event);
    if (event != nullptr && goes_back(*event)) event->events->restore_parked(saved);
  }
}

void list_blanks(EntityStore& store, std::vector<Progress::Blank>& blanks) {
  for (const Component* component : store.registry.in_name_order()) {
    if (!is_blank_on_load(*component)) continue;
    Progress::Blank& blank = blanks.emplace_back(Progress::Blank{component->name});
    std::uint32_t table = 0;
    store.tables.for_each_occupied([&](const Archetype& archetype) {
      if (archetype.has(*component)) blank.tables.push_back(table);
      ++table;
    });
  }
}

}  // namespace

Progress save_progress(WorldState& world, bool shows_unsaved) {
  Progress progress{.shows_unsaved = shows_unsaved};
  progress.schedules = world.schedules.save_clocks();
  for (const Component* event : world.registry.in_name_order()) {
    if (!event->events || (!event->options.saved && !shows_unsaved)) continue;
    std::vector<Progress::Reader> readers = event->events->save_readers();
    if (!readers.empty()) progress.events.push_back({event->name, std::move(readers)});
    Progress::InlineReaders parked = event->events->save_parked();
    parked.event = event->name;
    if (!parked.readers.empty()) progress.inline_readers.push_back(std::move(parked));
  }
  world.followers.save(progress);
  if (world.pending_input) progress.input = world.pending_input->save(progress.is_within_frame());
  if (!shows_unsaved) list_blanks(world, progress.blanks);
  return progress;
}

void restore_unsaved_readers(WorldState& world, const SaveReader& reader,
                             const Progress* progress) {
  if (progress != nullptr)
    restore_readers(world, progress->events, progress->inline_readers, reader, !reader.own(),
                    false);
}

void restore_progress(WorldState& world, const Snapshot& snapshot, const SaveReader& reader,
                      const Progress* progress, bool may_repeat_startup) {
  world.followers.restore(progress, !reader.own());
  if (progress == nullptr)
    return restore_readers(world, read_nameless_readers(snapshot, reader), {}, reader, true, true);
  restore_readers(world, progress->events, progress->inline_readers, reader, !reader.own(), true);
  world.schedules.restore_clocks(progress->schedules, may_repeat_startup);
  if (world.pending_input) {
    using enum PendingInput::Next;
    world.pending_input->restore(progress->input, find_running_system(world) != nullptr
                                                      ? running_frame
                                                  : progress->is_within_frame() ? saved_frame
                                                                                : new_frame);
  }
}

}  // namespace vitrine::detail::inline ecs
