#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/radix_sort.hpp"
#include "analysis/view.hpp"

namespace vitrine::analysis {

// Finds an entity's row. A whole World fills its slots densely, and gets an array by slot; a few
// rows of a large World get a sorted list.
class EntityIndex {
 public:
  EntityIndex() = default;
  explicit EntityIndex(const View& view);

  [[nodiscard]] Row find(Entity entity) const;  // or no_row

 private:
  bool fill_slots(std::uint32_t highest_slot);

  const View* view_ = nullptr;
  std::shared_ptr<Row[]> by_slot_;
  std::size_t slots_ = 0;
  bool first_generation_ = true;  // Then a handle can be checked without looking at its row.
  std::vector<Keyed<std::uint64_t>> sorted_;
};

}  // namespace vitrine::analysis
