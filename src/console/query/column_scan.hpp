// Reads one field for many rows, in the View's order.
#pragma once

#include <cstddef>
#include <span>
#include <stop_token>

#include "console/query/view.hpp"
#include "game/match/number_reader.hpp"

namespace vitrine::analysis {

// Calls visit(Row, Value) for each of `rows` that has the field.
template <class Visit>
void for_each_value(const View& view, const Field& field, const RowMask& rows,
                    const std::stop_token& stop, Visit&& visit) {
  const bool may_be_link = view.schema().types[field.type].form == Form::shared;
  if (!field.offset || may_be_link || view.is_pooled(field.component)) {
    ComponentReader read(view, field.component);
    for_each_chunk(view, rows, stop, [&](Row first, std::size_t count) {
      rows.for_each_in(first, count, [&](Row row) {
        if (const Value value = field.in(read(row))) visit(row, value);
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

}  // namespace vitrine::analysis
