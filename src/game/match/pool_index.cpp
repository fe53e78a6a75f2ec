#include "game/match/pool_index.hpp"

#include <algorithm>

namespace vitrine::analysis {

PoolIndex::PoolIndex(const RowIndex& index, const Pool& pool)
    : row_count_(index.row_count()), rows_(allocate_array<Row>(index.count(pool.component))) {
  for (const Block& block : pool.blocks) {
    starts_.push_back(static_cast<std::uint32_t>(size_));
    runs_.push_back({&block, block.columns.data(), 0, rows_.get() + size_});
    index.find_all(block.entities, rows_.get() + size_);
    size_ += block.rows;
  }
  dense_ = pool.blocks[0].targets.empty() && row_count_ != 0 && 2 * size_ >= row_count_;
}

std::size_t PoolIndex::search_run(std::uint32_t entry) const {
  const auto after = std::upper_bound(starts_.begin(), starts_.end(), entry);
  return static_cast<std::size_t>(after - starts_.begin()) - 1;
}

std::shared_ptr<std::uint32_t[]> PoolIndex::scatter_entries() const {
  std::shared_ptr<std::uint32_t[]> entries = allocate_array<std::uint32_t>(row_count_);
  std::fill_n(entries.get(), row_count_, no_entry);
  for (auto entry = static_cast<std::uint32_t>(size_); entry-- > 0;) {
    if (rows_[entry] != no_row) entries[rows_[entry]] = entry;
  }
  return entries;
}

PoolIndex::Entries PoolIndex::sorted_by_row() const {
  return by_row_.filled_by([this] {
    std::vector<Keyed<Row>> entries;
    entries.reserve(size_);
    for (std::uint32_t entry = 0; entry < size_; ++entry) {
      if (rows_[entry] != no_row) entries.push_back({rows_[entry], entry});
    }
    radix_sort(std::span(entries));
    return entries;
  });
}

std::optional<std::uint32_t> PoolIndex::search_entry(Row row, std::size_t& hint) const {
  const Entries all = sorted_by_row();
  const bool hint_holds =
      (hint == 0 || all[hint - 1].key < row) && (hint == all.size() || all[hint].key >= row);
  if (!hint_holds) hint = static_cast<std::size_t>(with_key(all, row).data() - all.data());
  if (hint == all.size() || all[hint].key != row) return std::nullopt;
  return all[hint++].index;
}

bool PoolIndex::contains(Row row) const {
  std::size_t hint = 0;
  return first_entry_of(row, hint).has_value();
}

PoolIndex::Entries PoolIndex::entries_of(Row row) const { return with_key(sorted_by_row(), row); }

std::span<const Keyed<std::uint64_t>> PoolIndex::entries_aimed_at(Entity target) const {
  const std::vector<Keyed<std::uint64_t>>& sorted = by_target_.filled_by([this] {
    std::vector<Keyed<std::uint64_t>> entries;
    std::uint32_t entry = 0;
    for (const Run& run : runs_) {
      for (const Entity aimed_at : run.block->targets) {
        if (rows_[entry] != no_row) entries.push_back({aimed_at.bits(), entry});
        ++entry;
      }
    }
    radix_sort(std::span(entries));
    return entries;
  });
  return with_key(std::span(sorted), target.bits());
}

}  // namespace vitrine::analysis
