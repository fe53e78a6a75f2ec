#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "analysis/radix_sort.hpp"
#include "analysis/view.hpp"

namespace vitrine::analysis {

// Joins a pool to a View's rows. An entry is a position in the pool, counted across its blocks.
class PoolIndex {
 public:
  using Entries = std::span<const Keyed<Row>>;

  PoolIndex(const View& view, const Pool& pool);

  [[nodiscard]] std::span<const Run> runs() const { return runs_; }
  [[nodiscard]] Row row(std::uint32_t entry) const { return rows_[entry]; }
  // The run that holds an entry, and the entry's index there.
  [[nodiscard]] std::pair<const Run&, std::uint32_t> locate(std::uint32_t entry) const;

  // In the pool's order. `hint` spares the search when rows are asked for in ascending order.
  [[nodiscard]] Entries entries_of(Row row, std::size_t& hint) const;
  [[nodiscard]] Entries entries_of(Row row) const;
  [[nodiscard]] std::span<const Keyed<std::uint64_t>> entries_aimed_at(Entity target) const;

 private:
  std::vector<Row> rows_;
  std::vector<Run> runs_;
  std::vector<std::uint32_t> starts_;  // of each run
  mutable std::once_flag by_row_built_;
  mutable std::vector<Keyed<Row>> by_row_;
  mutable std::once_flag by_target_built_;
  mutable std::vector<Keyed<std::uint64_t>> by_target_;
};

}  // namespace vitrine::analysis
