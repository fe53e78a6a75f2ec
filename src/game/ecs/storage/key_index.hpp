#pragma once

#include "game/ecs/storage/component.hpp"

#include <vitrine/detail/core.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace vitrine::detail::inline ecs {

// Owns and fills the KeyTable that the inlined calls read.
class KeyIndex {
 public:
  explicit KeyIndex(KeyTable& table) : table_(&table) { resize(64); }

  // Adds the key, or changes its object.
  void put(const Key& key, void* object) {
    if (4 * (size_ + 1) > table_->mask + std::size_t{1})
      resize(2 * (table_->mask + std::size_t{1}));
    KeySlot& slot = slot_for(key);
    if (slot.key == nullptr) ++size_;
    slot = {&key, object};
    copy_to_front(slot);
  }

  // For a key that a task has met, while others may be reading the table.
  void put_later(const Key& key, void* object) {
    const std::pair<const Key*, void*> entry{&key, object};
    if (std::ranges::count(waiting_, entry) == 0) waiting_.push_back(entry);
  }
  // False if there were none.
  bool put_waiting() {
    if (waiting_.empty()) return false;
    for (const auto& [key, object] : std::exchange(waiting_, {})) put(*key, object);
    return true;
  }

  // Call when the component's bases have moved, or it has gained a tracker.
  void publish(const Component& component) {
    const auto chunks = static_cast<std::uint32_t>(component.bases.size());
    for (const TypeKey* key : component.keys) {
      KeySlot& slot = slot_for(*key);
      if (slot.key == nullptr) continue;
      slot.bases = component.bases.data();
      slot.read_chunks = chunks;
      slot.write_chunks = write_chunks_of(component);
      copy_to_front(slot);
    }
  }

  // Makes every mutable get take the slow path, or no longer.
  void divert_writes(bool diverted) {
    diverted_ = diverted;
    for (KeySlot& slot : slots_) {
      if (slot.read_chunks == 0) continue;
      slot.write_chunks = write_chunks_of(*static_cast<const Component*>(slot.object));
      copy_to_front(slot);
    }
  }

 private:
  [[nodiscard]] std::uint32_t write_chunks_of(const Component& component) const {
    return component.tracker || diverted_ ? 0 : static_cast<std::uint32_t>(component.bases.size());
  }

  KeySlot& slot_for(const Key& key) { return const_cast<KeySlot&>(table_->probe(key)); }

  void copy_to_front(const KeySlot& slot) {
    KeySlot& place = table_->front[slot.key->hash % KeyTable::front_size];
    if (place.key == nullptr || place.key == slot.key) place = slot;
  }

  // At most a quarter of `homes` is in use, so probing ends within that many more slots.
  void resize(std::size_t homes) {
    std::vector<KeySlot> old(homes + homes / 4 + 1);
    old.swap(slots_);
    table_->slots = slots_.data();
    table_->mask = static_cast<std::uint32_t>(homes - 1);
    for (const KeySlot& slot : old) {
      if (slot.key != nullptr) slot_for(*slot.key) = slot;
    }
  }

  KeyTable* table_;
  std::vector<KeySlot> slots_;
  std::vector<std::pair<const Key*, void*>> waiting_;
  std::size_t size_ = 0;
  bool diverted_ = false;
};

}  // namespace vitrine::detail::inline ecs
