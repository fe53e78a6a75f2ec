#include "game/ecs/save/saved_slots.hpp"

#include "game/ecs/save/snapshot_tools.hpp"

#include <algorithm>
#include <cstring>

namespace vitrine::detail::inline ecs {
namespace {

template <class F>
void for_each_entity(const Snapshot& snapshot, F visit) {
  for (const Table& table : snapshot.tables) {
    for (const Block& block : table.blocks) std::ranges::for_each(block.entities, visit);
  }
}

Result<SavedSlots> decode_slots(std::span<const std::byte> bytes, std::size_t entities) {
  const Error damaged{"the snapshot's list of free entity slots does not fit its entities"};
  SlotsHeader header{};
  if (bytes.size() < sizeof header) return damaged;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version > attachment_version)
    return Error{"the snapshot was saved by a newer version of Vitrine"};
  const std::size_t listed = (bytes.size() - sizeof header) / sizeof(Entity);
  if (header.free_count > listed || header.retired_count != listed - header.free_count ||
      header.slot_count != listed + entities || header.slot_count >= 0U - EntityTable::page_rows) {
    return damaged;
  }
  SavedSlots slots{static_cast<std::uint32_t>(header.slot_count),
                   std::vector<Entity>(header.free_count),
                   std::vector<Entity>(header.retired_count)};
  bytes = bytes.subspan(sizeof header);
  for (std::vector<Entity>* list : {&slots.free, &slots.retired}) {
    const std::span<std::byte> target = std::as_writable_bytes(std::span{*list});
    std::copy_n(bytes.begin(), target.size(), target.begin());
    bytes = bytes.subspan(target.size());
  }
  return slots;
}

Result<SavedSlots> infer_slots(const Snapshot& snapshot) {
  std::uint64_t count = 0;
  for_each_entity(
      snapshot, [&](Entity entity) { count = std::max(count, entity.index() + std::uint64_t{1}); });
  if (count > 64 * snapshot.entity_count() + 65536 || count >= 0U - EntityTable::page_rows) {
    return Error{
        "the snapshot has no list of free slots, and its handles lie too far apart to keep; merge "
        "it instead"};
  }
  IndexSet used;
  for_each_entity(snapshot, [&](Entity entity) { used.insert(entity.index()); });
  SavedSlots slots{static_cast<std::uint32_t>(count)};
  for (std::uint32_t index = slots.count; index-- != 0;) {
    if (!used.contains(index)) slots.free.emplace_back(index, 0);
  }
  return slots;
}

Status check_slots(const Snapshot& snapshot, const SavedSlots& slots) {
  constexpr std::uint32_t unclaimed = ~0U;
  constexpr std::uint32_t dead = ~1U;
  std::vector<std::uint32_t> generations(slots.count, unclaimed);
  std::optional<Entity> misfit;
  const auto claim = [&](Entity entity, std::uint32_t mark) {
    if (entity.index() >= slots.count || entity.generation() > Record::last_generation ||
        generations[entity.index()] != unclaimed) {
      misfit = entity;
    } else {
      generations[entity.index()] = mark;
    }
  };
  for_each_entity(snapshot, [&](Entity entity) { claim(entity, entity.generation()); });
  for (const Entity entity : slots.free) claim(entity, dead);
  for (const Entity entity : slots.retired) claim(entity, dead);
  if (misfit)
    return Error{"the snapshot's entity " + to_string(*misfit) +
                 " is out of range, or shares its slot with another"};

  for (const Pool& pool : snapshot.pools) {
    for (const Block& block : pool.blocks) {
      for (const std::span<const Entity> named : {block.entities, block.targets}) {
        for (const Entity entity : named) {
          if (entity.index() < slots.count && entity.generation() < dead &&
              generations[entity.index()] == entity.generation())
            continue;
          return Error{snapshot.schema->components[pool.component].name + " names the entity " +
                       to_string(entity) + ", which the snapshot does not have"};
        }
      }
    }
  }
  return {};
}

}  // namespace

Result<SavedSlots> read_slots(const Snapshot& snapshot, bool trusted) {
  const Attachment* stored = find_attachment(snapshot, slots_attachment);
  Result<SavedSlots> slots = stored != nullptr
                                 ? decode_slots(stored->bytes, snapshot.entity_count())
                                 : infer_slots(snapshot);
  if (!slots || trusted) return slots;
  if (const Status checked = check_slots(snapshot, *slots); !checked) return checked.error();
  return slots;
}

}  // namespace vitrine::detail::inline ecs
