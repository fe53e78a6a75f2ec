#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <string_view>

#include "console/query/sort.hpp"
#include "console/query/view.hpp"
#include "game/match/radix_sort.hpp"

namespace vitrine::analysis {

// The texts of one field, gathered to be sorted. An opaque value with no text gives its bytes.
class TextColumn {
 public:
  // `most` is at least the number of `rows`.
  TextColumn(const View& view, const Field& field, const RowMask& rows, std::size_t most,
             const std::stop_token& stop);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Row row(std::uint32_t index) const { return entries_[index].row; }
  [[nodiscard]] std::string_view text(std::uint32_t index) const {
    return {entries_[index].data, entries_[index].size};
  }

  // Orders items, whose indices point into this column, by their texts. Their keys are scratch.
  void sort(std::span<Keyed<std::uint64_t>> items, Order order, const std::stop_token& stop) const;

 private:
  struct Entry {
    const char* data;
    std::uint32_t size;
    Row row;
  };

  std::shared_ptr<Entry[]> entries_;
  std::size_t size_ = 0;
};

}  // namespace vitrine::analysis
