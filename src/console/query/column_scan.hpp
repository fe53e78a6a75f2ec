// Reads one field for many rows, in the View's order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <stop_token>

#include "console/query/number_layout.hpp"
#include "console/query/view.hpp"

namespace vitrine::analysis {

inline constexpr std::size_t chunk_rows = 1024;

// Calls visit(Row first, size_t count) for stretches of at most chunk_rows within one segment,
// leaving out those with none of `rows`.
template <class Visit>
void for_each_chunk(const View& view, const RowMask& rows, const std::stop_token& stop,
                    Visit&& visit) {
  for (const Segment& segment : view.segments()) {
    if (stop.stop_requested()) return;
    for (std::size_t done = 0; done < segment.block->rows; done += chunk_rows) {
      const std::size_t count = std::min(chunk_rows, segment.block->rows - done);
      const auto first = static_cast<Row>(segment.first_row + done);
      if (rows.any_in(first, count)) visit(first, count);
    }
  }
}

// Calls visit(Row, Value) for each of `rows` that has the field.
template <class Visit>
void for_each_value(const View& view, const Field& field, const RowMask& rows,
                    const std::stop_token& stop, Visit&& visit) {
  if (!field.offset || view.is_pooled(field.component)) {
    ComponentReader read(view, field.component);
    for_each_chunk(view, rows, stop, [&](Row first, std::size_t count) {
      rows.for_each_in(first, count, [&](Row row) {
        if (const Value value = read(row).at(field.path)) visit(row, value);
      });
    });
    return;
  }
  const Schema& schema = view.schema();
  const TypeIndex type = field.type;
  const std::size_t stride = schema.types[schema.components[field.component].type].size;
  for (const Run& run : view.runs(field.component)) {
    if (stop.stop_requested()) return;
    const Row first = run.first_row;
    const std::byte* const records = run.column->records.data() + *field.offset;
    const std::span<const std::byte> heap = run.column->heap;
    rows.for_each_in(first, run.size(), [&](Row row) {
      visit(row, Value(schema, type, records + (row - first) * stride, heap));
    });
  }
}

// Reads a numeric field as doubles, with NaN where a row lacks it.
class NumberReader {
 public:
  NumberReader(const View& view, const Field& field, NumberLayout layout);

  // The rows must lie in one segment.
  void read(Row first, std::span<double> out);

 private:
  ComponentReader component_;
  ValuePath path_;
  NumberLayout layout_;
  bool strided_;
};

}  // namespace vitrine::analysis
