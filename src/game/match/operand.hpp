// What a test reads: the values that a path leads to in one component.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "game/match/number_layout.hpp"
#include "game/match/row_index.hpp"
#include "game/match/stop.hpp"
#include "game/value/path.hpp"

namespace vitrine::analysis {

// It belongs to one schema, which must outlive it.
struct Operand {
  ComponentIndex component = 0;
  value::StoredPath path;
  std::string text;            // of the path, by which another schema finds it
  Entity target;               // Of a relation: only the pairs that end there.
  bool unsigned_char = false;  // A char reads as 0 to 255, as it did in release 1.0.

  // Of a number or an entity, or of the length that a vector or an optional stands for.
  [[nodiscard]] std::optional<NumberLayout> layout() const {
    const value::StoredType type = path.type();
    if (type->form == Form::alternative)
      return NumberLayout{NumberLayout::Form::natural, 1, value::flag_offset(*type)};
    if (path.is_size() || is_sequence(type->kind)) return NumberLayout::of_size();
    if (type->kind == Kind::entity || (unsigned_char && number_kind(type) == Kind::character)) {
      return NumberLayout{NumberLayout::Form::natural, type->size};
    }
    return NumberLayout::of(type.schema(), type.index());
  }
  [[nodiscard]] bool is_text() const { return !path.is_size() && has_text(path.type()); }
};

// Calls visit(const Run&, ComponentIndex part) for the runs of a component that may hold one of the
// rows; of a relation, for those of its groups as well.
template <class Visit>
void for_each_run(const RowIndex& index, const ComponentIndex component, const RowMask& rows,
                  const Stop& stop, const Visit& visit) {
  const std::vector<SchemaComponent>& components = index.schema().components;
  const std::span<const ComponentIndex> parts = index.parts_of(component);
  for (const ComponentIndex part : parts.empty() ? std::span(&component, 1) : parts) {
    if (components[part].type != components[component].type) continue;
    for (const Run& run : index.runs(part)) {
      if (stop.stop_requested()) return;
      if (run.rows != nullptr || rows.any_in(run.first_row, run.size())) visit(run, part);
    }
  }
}

// Reads an operand for rows in any order. A resource is the same in every row.
class OperandReader {
 public:
  OperandReader(const RowIndex& index, const Operand& operand)
      : index_(index),
        operand_(operand),
        read_(index, operand.component),
        role_(index.schema().components[operand.component].role) {}

  template <class Test>
  bool any(Row row, const Test& test) {
    const ComponentIndex component = operand_.component;
    const auto passes = [&](Value whole) {
      return whole && operand_.path.any(whole.record(), whole.heap(), test);
    };
    if (is_relation(role_)) {
      return std::ranges::any_of(index_.links_from(row, component), [&](const Link& link) {
        return (!operand_.target || link.target == operand_.target) &&
               link.data.type_index() == index_.schema().components[component].type &&
               passes(link.data);
      });
    }
    if (!is_global(role_)) return passes(read_(row));
    for (std::size_t i = 0; i < index_.count(component); ++i) {
      if (passes(index_.pool_value(component, i))) return true;
    }
    return false;
  }

 private:
  const RowIndex& index_;
  const Operand& operand_;
  ComponentReader read_;
  Role role_;
};

// Those of `rows` in which test(Row, Value) passes for one of the operand's values.
template <class Test>
RowMask rows_where(const RowIndex& index, const Operand& operand, const RowMask& rows,
                   const Stop& stop, const Test& test) {
  RowMask found(rows.size());
  const SchemaComponent& component = index.schema().components[operand.component];
  if (is_global(component.role)) {
    OperandReader resource(index, operand);
    rows.for_each([&](Row row) {
      if (resource.any(row, [&](Value value) { return test(row, value); })) found.set(row);
    });
  }
  const std::size_t stride = index.schema().types[component.type].size;
  for_each_run(index, operand.component, rows, stop, [&](const Run& run, ComponentIndex part) {
    for (std::uint32_t i = 0; i < run.size(); ++i) {
      if (i % 256 == 255 && stop.stop_requested()) return;  // All may hold one large object.
      const Row row = run.row(i);
      if (row == no_row || !rows.test(row)) continue;
      if (operand.target && index.target(run, i, part) != operand.target) continue;
      const auto passes = [&](Value value) { return test(row, value); };
      if (operand.path.any(run.column->records.data() + i * stride, run.column->heap, passes)) {
        found.set(row);
      }
    }
  });
  return found;
}

}  // namespace vitrine::analysis
