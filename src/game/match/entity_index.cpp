#include "game/match/entity_index.hpp"

#include <algorithm>

namespace vitrine::analysis {

EntityIndex::EntityIndex(const RowIndex& index) {
  std::uint32_t highest_slot = 0;
  std::uint32_t generations = 0;
  for (const Segment& segment : index.segments()) {
    for (const Entity entity : segment.block->entities) {
      highest_slot = std::max(highest_slot, entity.index());
      generations |= entity.generation();
    }
  }
  slots_ = std::size_t{highest_slot} + 1;
  if (highest_slot / 2 <= index.row_count() && fill_slots(index, generations != 0)) return;

  by_slot_.reset();
  generations_.reset();
  sorted_.reserve(index.row_count());
  for (const Segment& segment : index.segments()) {
    Row row = segment.first_row;
    for (const Entity entity : segment.block->entities) sorted_.push_back({entity.bits(), row++});
  }
  radix_sort(std::span(sorted_));
}

// Fails if two entities share a slot, as they may in an ECS that numbers them otherwise.
bool EntityIndex::fill_slots(const RowIndex& index, bool reused) {
  if (reused) generations_ = allocate_array<std::uint32_t>(slots_);
  by_slot_ = allocate_array<Row>(slots_);
  Row* const rows = by_slot_.get();
  std::fill_n(rows, slots_, no_row);
  for (const Segment& segment : index.segments()) {
    Row row = segment.first_row;
    for (const Entity entity : segment.block->entities) {
      if (std::exchange(rows[entity.index()], row++) != no_row) return false;
      if (reused) generations_[entity.index()] = entity.generation();
    }
  }
  return true;
}

Row EntityIndex::find(Entity entity) const {
  if (!by_slot_) {
    const auto found = with_key(std::span(sorted_), entity.bits());
    return found.empty() ? no_row : found[0].index;
  }
  const Row row = entity.index() < slots_ ? by_slot_[entity.index()] : no_row;
  if (row == no_row) return no_row;
  return entity.generation() == (generations_ ? generations_[entity.index()] : 0) ? row : no_row;
}

void EntityIndex::find_all(std::span<const Entity> entities, Row* rows) const {
  for (const Entity entity : entities) *rows++ = find(entity);
}

}  // namespace vitrine::analysis
