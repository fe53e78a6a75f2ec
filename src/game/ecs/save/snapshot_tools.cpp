#include "game/ecs/save/snapshot_tools.hpp"

#include "base/lists.hpp"
#include "game/snapshot/block_layout.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

constexpr std::size_t most_remembered = 1024;

// Of where the bytes are, not of what they are: they never change.
std::uint64_t fingerprint_of(const Snapshot& snapshot) {
  std::uint64_t hash = 0;
  const auto mix = [&](std::uint64_t word) { hash = hash_step(hash, word); };
  const auto mix_address = [&](const void* address) {
    mix(reinterpret_cast<std::uintptr_t>(address));
  };
  const auto mix_blocks = [&](const std::vector<Block>& blocks) {
    for (const Block& block : blocks) {
      mix(block.rows);
      mix_address(block.entities.data());
      mix_address(block.targets.data());
      for (const Column& column : block.columns) mix_address(column.records.data());
    }
  };
  mix_address(snapshot.schema.get());
  for (const Table& table : snapshot.tables) {
    for (const ComponentIndex component : table.components) mix(component);
    mix_blocks(table.blocks);
  }
  for (const Pool& pool : snapshot.pools) {
    mix(pool.component);
    mix_blocks(pool.blocks);
  }
  return hash;
}

}  // namespace

SnapshotTools& snapshot_tools(WorldState& world) {
  if (!world.snapshot_tools) world.snapshot_tools = std::make_unique<SnapshotTools>();
  return *world.snapshot_tools;
}

const Attachment* find_attachment(const Snapshot& snapshot, std::string_view name) {
  return first_with(snapshot.attachments, &Attachment::name, name);
}

void SnapshotTools::remember_as_own(const Snapshot& snapshot) {
  std::erase_if(own_, [](const Own& own) { return own.storage.expired(); });
  if (own_.size() == most_remembered) own_.erase(own_.begin());
  own_.push_back({find_attachment(snapshot, slots_attachment)->storage, fingerprint_of(snapshot)});
}

std::uint64_t digest_of_save(const Snapshot& snapshot) {
  std::uint64_t digest = snapshot.frame;
  for (const BlockRun& run : block_runs(snapshot)) {
    for (const Block& block : run.blocks) digest = content_hash(block, digest);
  }
  return digest;
}

bool SnapshotTools::is_own_save(std::uint64_t digest) const { return contains(saves_, digest); }

void SnapshotTools::remember_save(std::uint64_t digest) {
  std::erase(saves_, digest);
  if (saves_.size() == most_remembered) saves_.erase(saves_.begin());
  saves_.push_back(digest);
}

const SnapshotTools::Own* SnapshotTools::find_among(const std::vector<Own>& known,
                                                    const Snapshot& snapshot) {
  const Attachment* slots = known.empty() ? nullptr : find_attachment(snapshot, slots_attachment);
  if (slots == nullptr) return nullptr;
  const std::uint64_t fingerprint = fingerprint_of(snapshot);
  return first_where(known, [&](const Own& own) {
    return own.fingerprint == fingerprint && own.storage.lock() == slots->storage;
  });
}

bool SnapshotTools::is_own(const Snapshot& snapshot) const {
  return find_among(own_, snapshot) != nullptr;
}

void SnapshotTools::keep_for(const Snapshot& snapshot, std::shared_ptr<const KeptValues> values) {
  if (const Attachment* slots = find_attachment(snapshot, slots_attachment))
    kept_.push_back({slots->storage, fingerprint_of(snapshot), std::move(values)});
}

std::shared_ptr<const KeptValues> SnapshotTools::kept_for(const Snapshot& snapshot) const {
  const Own* own = find_among(kept_, snapshot);
  return own != nullptr ? own->values : nullptr;
}

void SnapshotTools::await_completion(const Snapshot& early) {
  std::erase_if(early_, [](const Own& own) { return own.storage.expired(); });
  early_.push_back({find_attachment(early, slots_attachment)->storage, fingerprint_of(early)});
}

bool SnapshotTools::awaits_completion() const {
  return std::ranges::any_of(
      early_, [](const Own& own) { return !own.completion && !own.storage.expired(); });
}

void SnapshotTools::complete_with(const std::shared_ptr<const Snapshot>& later) {
  for (Own& own : early_) {
    if (!own.completion) own.completion = later;
  }
  std::erase_if(early_, [](const Own& own) { return !own.completion; });
}

std::shared_ptr<const Snapshot> SnapshotTools::completion_of(const Snapshot& early) const {
  const Own* own = find_among(early_, early);
  return own != nullptr ? own->completion : nullptr;
}

void SnapshotTools::drop_kept(bool all) {
  std::erase_if(early_, [&](const Own& own) { return all || own.storage.expired(); });
  // Destroyed last, since a destructor may use the World.
  std::vector<std::shared_ptr<const KeptValues>> dropped;
  for (Own& own : kept_) {
    if (all || own.storage.expired()) dropped.push_back(std::move(own.values));
  }
  std::erase_if(kept_, [](const Own& own) { return !own.values; });
}

}  // namespace vitrine::detail::inline ecs
