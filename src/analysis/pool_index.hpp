#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "analysis/lazy.hpp"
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

  // `hint` starts as 0, and spares a search when rows are asked for in ascending order.
  [[nodiscard]] std::optional<std::uint32_t> first_entry_of(Row row, std::size_t& hint) const;
  [[nodiscard]] bool contains(Row row) const;
  // A relation's pairs, in the pool's order.
  [[nodiscard]] Entries entries_of(Row row) const;
  [[nodiscard]] std::span<const Keyed<std::uint64_t>> entries_aimed_at(Entity target) const;

 private:
  [[nodiscard]] Entries sorted_by_row() const;

  std::size_t size_ = 0;
  std::size_t row_count_;
  // A pool that most rows are in, one entry each, gets an array by row instead of a sorted list.
  bool dense_ = false;
  std::shared_ptr<Row[]> rows_;
  std::vector<Run> runs_;
  std::vector<std::uint32_t> starts_;  // of each run
  mutable Lazy<std::shared_ptr<std::uint32_t[]>> entry_by_row_;
  mutable Lazy<std::vector<Keyed<Row>>> by_row_;
  mutable Lazy<std::vector<Keyed<std::uint64_t>>> by_target_;
};

}  // namespace vitrine::analysis
