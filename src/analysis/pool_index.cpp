#include "analysis/pool_index.hpp"

#include <algorithm>

namespace vitrine::analysis {

PoolIndex::PoolIndex(const View& view, const Pool& pool) {
  rows_.reserve(view.count(pool.component));
  for (const Block& block : pool.blocks) {
    starts_.push_back(static_cast<std::uint32_t>(rows_.size()));
    for (const Entity entity : block.entities) rows_.push_back(view.find(entity).value_or(no_row));
  }
  for (std::size_t i = 0; i < pool.blocks.size(); ++i) {
    runs_.push_back({&pool.blocks[i], pool.blocks[i].columns.data(), 0, rows_.data() + starts_[i]});
  }
}

std::pair<const Run&, std::uint32_t> PoolIndex::locate(std::uint32_t entry) const {
  const auto start = std::upper_bound(starts_.begin(), starts_.end(), entry) - 1;
  return {runs_[static_cast<std::size_t>(start - starts_.begin())], entry - *start};
}

PoolIndex::Entries PoolIndex::entries_of(Row row, std::size_t& hint) const {
  std::call_once(by_row_built_, [this] {
    by_row_.reserve(rows_.size());
    for (std::uint32_t entry = 0; entry < rows_.size(); ++entry) {
      if (rows_[entry] != no_row) by_row_.push_back({rows_[entry], entry});
    }
    radix_sort(std::span(by_row_));
  });
  const Entries all = by_row_;
  const bool hint_holds =
      (hint == 0 || all[hint - 1].key < row) && (hint == all.size() || all[hint].key >= row);
  const std::size_t first =
      hint_holds ? hint : static_cast<std::size_t>(with_key(all, row).data() - all.data());
  for (hint = first; hint < all.size() && all[hint].key == row;) ++hint;
  return all.subspan(first, hint - first);
}

PoolIndex::Entries PoolIndex::entries_of(Row row) const {
  std::size_t hint = 0;
  return entries_of(row, hint);
}

std::span<const Keyed<std::uint64_t>> PoolIndex::entries_aimed_at(Entity target) const {
  std::call_once(by_target_built_, [this] {
    std::uint32_t entry = 0;
    for (const Run& run : runs_) {
      for (const Entity aimed_at : run.block->targets) {
        if (rows_[entry] != no_row) by_target_.push_back({aimed_at.bits(), entry});
        ++entry;
      }
    }
    radix_sort(std::span(by_target_));
  });
  return with_key(std::span(std::as_const(by_target_)), target.bits());
}

}  // namespace vitrine::analysis
