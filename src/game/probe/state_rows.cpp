#include "game/probe/state_rows.hpp"

#include <bit>

namespace vitrine::probing {

EntityPlaces::EntityPlaces(std::span<const Entity> entities)
    : entities_(entities), slots_(std::bit_ceil(2 * entities.size() + 1)) {
  for (std::size_t place = 0; place < entities.size(); ++place) {
    std::size_t slot = first_slot(entities[place]);
    while (slots_[slot] != 0) slot = (slot + 1) & (slots_.size() - 1);
    slots_[slot] = static_cast<std::uint32_t>(place + 1);
  }
}

std::size_t EntityPlaces::first_slot(Entity entity) const {
  return static_cast<std::size_t>(entity.bits() * 0x9E3779B97F4A7C15ULL >> 32) &
         (slots_.size() - 1);
}

std::optional<std::size_t> EntityPlaces::find(Entity entity) const {
  for (std::size_t slot = first_slot(entity); slots_[slot] != 0;
       slot = (slot + 1) & (slots_.size() - 1)) {
    if (entities_[slots_[slot] - 1] == entity) return slots_[slot] - 1;
  }
  return std::nullopt;
}

StateRows::StateRows(const Snapshot& state) : state_(state) {
  entities_.reserve(state.entity_count() + 1);
  for (const Table& table : state.tables) {
    for (const Block& block : table.blocks) {
      entities_.insert(entities_.end(), block.entities.begin(), block.entities.end());
    }
  }
  entities_.emplace_back();
}

std::optional<std::size_t> StateRows::find(Entity entity) {
  if (!places_) places_.emplace(entities_);
  return places_->find(entity);
}

std::optional<std::size_t> StateRows::pool_row(const StoredField& field, const Block& block,
                                               std::size_t at) {
  if (block.entities.empty()) return size() - 1;
  if (field.target() && !block.targets.empty() && block.targets[at] != field.target()) {
    return std::nullopt;
  }
  return find(block.entities[at]);
}

}  // namespace vitrine::probing
