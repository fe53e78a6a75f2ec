#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "game/match/lazy.hpp"
#include "game/match/radix_sort.hpp"
#include "game/match/row_index.hpp"

namespace vitrine::analysis {

// Joins a pool to the rows of a snapshot. An entry is a position in the pool, counted across its
// blocks.
class PoolIndex {
 public:
  using Entries = std::span<const Keyed<Row>>;

  PoolIndex(const RowIndex& index, const Pool& pool);

  [[nodiscard]] std::span<const Run> runs() const { return runs_; }
  [[nodiscard]] Row row(std::uint32_t entry) const { return rows_[entry]; }
  // The run that holds an entry, and the entry's index there.
  [[nodiscard]] std::pair<const Run&, std::uint32_t> locate(std::uint32_t entry) const {
    std::size_t run = entry / max_block_rows;  // Right unless a block before it is short.
    if (entry - starts_[run] >= runs_[run].size()) run = search_run(entry);
    return {runs_[run], entry - starts_[run]};
  }

  // `hint` starts as 0, and spares a search when rows are asked for in ascending order.
  [[nodiscard]] std::optional<std::uint32_t> first_entry_of(Row row, std::size_t& hint) const {
    if (!dense_) return search_entry(row, hint);
    const std::uint32_t entry = entry_by_row_.filled_by([this] { return scatter_entries(); })[row];
    return entry != no_entry ? std::optional(entry) : std::nullopt;
  }
  [[nodiscard]] bool contains(Row row) const;
  // A relation's pairs, in the pool's order.
  [[nodiscard]] Entries entries_of(Row row) const;
  [[nodiscard]] std::span<const Keyed<std::uint64_t>> entries_aimed_at(Entity target) const;

 private:
  static constexpr std::uint32_t no_entry = ~std::uint32_t{0};

  [[nodiscard]] std::size_t search_run(std::uint32_t entry) const;
  [[nodiscard]] std::optional<std::uint32_t> search_entry(Row row, std::size_t& hint) const;
  [[nodiscard]] std::shared_ptr<std::uint32_t[]> scatter_entries() const;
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
