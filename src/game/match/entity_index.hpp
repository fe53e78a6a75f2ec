#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "game/match/radix_sort.hpp"
#include "game/match/row_index.hpp"

namespace vitrine::analysis {

// Finds an entity's row. A whole World fills its slots densely, and gets an array by slot; a few
// rows of a large World get a sorted list.
class EntityIndex {
 public:
  explicit EntityIndex(const RowIndex& index);

  [[nodiscard]] Row find(Entity entity) const;  // or no_row
  void find_all(std::span<const Entity> entities, Row* rows) const;

 private:
  bool fill_slots(const RowIndex& index, bool reused);

  std::shared_ptr<Row[]> by_slot_;
  std::size_t slots_ = 0;
  // By slot, so that checking a handle needs no search for its row. Null if all are 0.
  std::shared_ptr<std::uint32_t[]> generations_;
  std::vector<Keyed<std::uint64_t>> sorted_;
};

}  // namespace vitrine::analysis
