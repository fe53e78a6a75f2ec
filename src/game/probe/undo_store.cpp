#include "game/probe/undo_store.hpp"

#include <utility>

namespace vitrine::probing {
namespace {

constexpr std::size_t max_undo_bytes = 256 << 20;
// A snapshot, however small, holds a schema and a buffer.
constexpr std::size_t kept_snapshot_overhead = 128 << 10;

std::size_t step_bytes(const UndoStep& step) {
  const auto measure = [](const auto& kept) {
    std::size_t bytes = sizeof(UndoStep);
    if constexpr (requires { kept.entities; }) bytes += kept.entities.size() * sizeof(Entity);
    if constexpr (requires { kept.places; }) bytes += kept.places.size() * sizeof(std::size_t);
    if constexpr (requires { kept.state; }) {
      bytes += kept.state.byte_count() + kept_snapshot_overhead;
    }
    if constexpr (requires { kept.values; }) {
      bytes += kept.values.numbers.size() * sizeof(std::uint64_t);
      for (const std::string& text : kept.values.texts) bytes += sizeof text + text.size();
    }
    return bytes;
  };
  return std::visit(measure, step);
}

}  // namespace

std::size_t OldState::byte_count() const {
  std::size_t bytes = snapshot.byte_count();
  for (const auto& [component, kept] : values) bytes += kept.copies ? kept.copies->byte_count() : 0;
  return bytes;
}

std::uint64_t UndoStore::keep(UndoSteps steps) {
  Entry entry{std::move(steps), sizeof(Entry)};
  for (const UndoStep& step : entry.steps) entry.bytes += step_bytes(step);
  bytes_ += entry.bytes;
  while (bytes_ > max_undo_bytes && !entries_.empty()) forget(entries_.begin()->first);
  entries_.emplace(++last_receipt_, std::move(entry));
  return last_receipt_;
}

const UndoSteps* UndoStore::find(std::uint64_t receipt) const {
  const auto found = entries_.find(receipt);
  return found == entries_.end() ? nullptr : &found->second.steps;
}

void UndoStore::forget(std::uint64_t receipt) {
  const auto found = entries_.find(receipt);
  if (found == entries_.end()) return;
  bytes_ -= found->second.bytes;
  entries_.erase(found);
}

void UndoStore::clear() {
  entries_.clear();
  renamed_.clear();
  bytes_ = 0;
}

Entity UndoStore::current(Entity handle) const {
  // Bounded, since a store without generations can hand out an old handle again.
  for (std::size_t hops = 0; hops < renamed_.size(); ++hops) {
    const auto found = renamed_.find(handle);
    if (found == renamed_.end() || found->second == handle) break;
    handle = found->second;
  }
  return handle;
}

}  // namespace vitrine::probing
