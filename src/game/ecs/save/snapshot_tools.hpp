// What a World keeps between snapshots, and the layout of the attachments that it writes.
#pragma once

#include "game/ecs/save/kept_values.hpp"
#include "game/ecs/world_state.hpp"
#include "game/snapshot/value_loader.hpp"

#include <vitrine/snapshot_writer.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace vitrine::detail::inline ecs {

// An array of 64-bit words, described in docs/snapshot-format.md.
inline constexpr std::string_view slots_attachment = "vitrine.slots";
inline constexpr std::uint64_t attachment_version = 1;

// Followed by the free handles, then the retired ones.
struct SlotsHeader {
  std::uint64_t version;
  std::uint64_t slot_count;
  std::uint64_t free_count;
  std::uint64_t retired_count;
};

struct SnapshotTools {
  struct CachedLoader {
    const TypeInfo* type = nullptr;
    std::optional<ValueLoader> loader;
  };

  // A snapshot that this World made needs no checking, which a rollback has no time for.
  void remember_as_own(const Snapshot& snapshot);
  [[nodiscard]] bool is_own(const Snapshot& snapshot) const;
  // For when a name has come to mean another type.
  void forget_own() { own_.clear(); }

  // The World owns what it keeps for a snapshot, which any thread may drop, and at any time.
  void keep_for(const Snapshot& snapshot, std::shared_ptr<const KeptValues> values);
  [[nodiscard]] std::shared_ptr<const KeptValues> kept_for(const Snapshot& snapshot) const;
  // One that was taken in the midst of a change stands for a second, taken once that is complete.
  void await_completion(const Snapshot& early);
  [[nodiscard]] bool awaits_completion() const;
  void complete_with(const std::shared_ptr<const Snapshot>& later);
  [[nodiscard]] std::shared_ptr<const Snapshot> completion_of(const Snapshot& early) const;
  // What is kept for snapshots that have gone, or all.
  void drop_kept(bool all);

  // Whether a file's handles mean the World's own entities: it has saved or loaded that file, and
  // no other World's since.
  [[nodiscard]] bool is_own_save(std::uint64_t digest) const;
  void remember_save(std::uint64_t digest);
  void forget_saves() { saves_.clear(); }

  SnapshotWriter for_tools;
  SnapshotWriter for_rows;
  SnapshotWriter for_saves{{.text = SnapshotText::none}};

  std::shared_ptr<const Schema> loaded_schema;
  std::vector<CachedLoader> loaders;

  std::vector<std::string> early_files;  // To be written again once the change is complete.

  std::vector<Unrestored> unrestored;  // by the last restore
  std::vector<ComponentId> told_unrestored;
  bool told_of_partial_hash = false;
  std::vector<ComponentId> told_of_order;

 private:
  struct Own {
    std::weak_ptr<const void> storage;
    std::uint64_t fingerprint;
    std::shared_ptr<const KeptValues> values{};    // in `kept_`
    std::shared_ptr<const Snapshot> completion{};  // in `early_`
  };

  [[nodiscard]] static const Own* find_among(const std::vector<Own>& known,
                                             const Snapshot& snapshot);

  std::vector<Own> own_;
  std::vector<Own> kept_;
  std::vector<Own> early_;
  std::vector<std::uint64_t> saves_;
};

SnapshotTools& snapshot_tools(WorldState& world);

[[nodiscard]] std::uint64_t digest_of_save(const Snapshot& snapshot);

// The two forms of World::snapshot, failing if there is no memory.
Result<Snapshot> capture_all(WorldState& world, SnapshotWriter& writer);
Result<Snapshot> capture_only(WorldState& world, std::span<const Entity> entities);
// What World::save stores, but for queued commands, whether or not it could be loaded again.
Result<Snapshot> capture_saved(WorldState& world);
// Takes the snapshots and saves again that were asked for in the midst of a change.
void complete_early_captures(WorldState& world);
// For callers that cannot return the error.
[[nodiscard]] Snapshot require_captured(Result<Snapshot> snapshot);
[[nodiscard]] const Attachment* find_attachment(const Snapshot& snapshot, std::string_view name);
// Its bytes are the parts, one after another.
template <class Writer>
void attach(Writer& writer, std::string_view name,
            const std::vector<std::span<const std::byte>>& parts) {
  std::size_t size = 0;
  for (const auto part : parts) size += part.size();
  const std::span<std::byte> room = writer.add_attachment(std::string{name}, size);
  if (room.size() != size) return;
  auto next = room.begin();
  for (const auto part : parts) next = std::copy(part.begin(), part.end(), next);
}

}  // namespace vitrine::detail::inline ecs
