// Reads one number of many rows, in their order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "game/match/number_layout.hpp"
#include "game/match/row_index.hpp"
#include "game/match/stop.hpp"

namespace vitrine::analysis {

inline constexpr std::size_t chunk_rows = 1024;

// Calls visit(Row first, size_t count) for stretches of at most chunk_rows within one segment,
// leaving out those with none of `rows`.
template <class Visit>
void for_each_chunk(const RowIndex& index, const RowMask& rows, const Stop& stop, Visit&& visit) {
  for (const Segment& segment : index.segments()) {
    if (stop.stop_requested()) return;
    for (std::size_t done = 0; done < segment.block->rows; done += chunk_rows) {
      const std::size_t count = std::min(chunk_rows, segment.block->rows - done);
      const auto first = static_cast<Row>(segment.first_row + done);
      if (rows.any_in(first, count)) visit(first, count);
    }
  }
}

// Reads a numeric field as doubles, with NaN where a row lacks it.
class NumberReader {
 public:
  // The layout is that of the part to which `path` leads. Without a path, reading is faster.
  NumberReader(const RowIndex& index, ComponentIndex component, NumberLayout layout,
               ValuePath path = {}, std::vector<ElementKey> keys = {});

  // The rows must lie in one segment.
  void read(Row first, std::span<double> out);

 private:
  ComponentReader component_;
  ValuePath path_;
  std::vector<ElementKey> keys_;
  NumberLayout layout_;
  bool strided_;
};

}  // namespace vitrine::analysis
