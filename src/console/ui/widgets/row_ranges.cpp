#include "console/ui/widgets/row_ranges.hpp"

#include <algorithm>

namespace vitrine::app {

void RowRanges::add(std::size_t begin, std::size_t end) {
  if (begin >= end) return;
  const auto first = std::ranges::lower_bound(ranges_, begin, {}, &Range::end);
  auto last = first;
  for (; last != ranges_.end() && last->begin <= end; ++last) {
    begin = std::min(begin, last->begin);
    end = std::max(end, last->end);
  }
  ranges_.insert(ranges_.erase(first, last), {begin, end});
}

void RowRanges::remove(std::size_t begin, std::size_t end) {
  if (begin >= end) return;
  std::vector<Range> kept;
  for (const Range& range : ranges_) {
    if (range.begin < begin) kept.push_back({range.begin, std::min(range.end, begin)});
    if (range.end > end) kept.push_back({std::max(range.begin, end), range.end});
  }
  ranges_ = std::move(kept);
}

bool RowRanges::contains(std::size_t row) const {
  const auto found = std::ranges::upper_bound(ranges_, row, {}, &Range::end);
  return found != ranges_.end() && found->begin <= row;
}

std::size_t RowRanges::count() const {
  std::size_t count = 0;
  for (const Range& range : ranges_) count += range.end - range.begin;
  return count;
}

std::vector<std::size_t> RowRanges::rows(std::size_t limit) const {
  std::vector<std::size_t> rows;
  for (const Range& range : ranges_) {
    for (std::size_t row = range.begin; row < range.end && rows.size() < limit; ++row) {
      rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace vitrine::app
