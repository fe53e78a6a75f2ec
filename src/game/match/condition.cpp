#include "game/match/condition.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/letters.hpp"
#include "game/match/number_reader.hpp"
#include "game/match/radix_sort.hpp"
#include "game/match/range_scan.hpp"

namespace vitrine::analysis {
namespace {

using Ordering = std::partial_ordering;

bool holds(Operation comparator, Ordering order) {
  switch (comparator) {
    case Operation::equal:
      return std::is_eq(order);
    case Operation::less:
      return std::is_lt(order);
    case Operation::less_equal:
      return std::is_lteq(order);
    case Operation::greater:
      return std::is_gt(order);
    case Operation::greater_equal:
      return std::is_gteq(order);
    default:
      return std::is_neq(order);
  }
}

bool text_holds(std::string_view left, Operation comparator, std::string_view right) {
  if (!is_containment(comparator)) return holds(comparator, left <=> right);
  return text::contains_ignoring_case(left, right) == (comparator == Operation::contains);
}

// As in C++, `x == 0.1` finds the float nearest to 0.1; but a literal that would round to zero or
// to infinity stays as it is.
Number rounded_for(NumberLayout layout, const Number& literal) {
  if (layout.form != NumberLayout::Form::real) return literal;
  const double wide = literal.to_double();
  if (layout.width == 8 || !(std::abs(wide) < 0x1.ffffffp127)) return Number(wide);
  const double narrow = static_cast<float>(wide);
  return Number(narrow == 0 ? wide : narrow);
}

// The lowest key whose number passes a test that all higher numbers pass as well.
template <class Test>
std::optional<std::uint64_t> first_key(NumberLayout layout, const Test& test) {
  std::uint64_t low = layout.lowest_key();
  std::uint64_t high = layout.highest_key();
  if (!test(layout.number_of_key(high))) return std::nullopt;
  while (low < high) {
    const std::uint64_t middle = low + (high - low) / 2;
    if (test(layout.number_of_key(middle))) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// Searching the keys, rather than converting the literal, is exact for every mix of types.
KeyRange range_for(NumberLayout layout, Operation comparator, const Number& written) {
  const Number literal = rounded_for(layout, written);
  const auto reaching = first_key(layout, [&](const Number& n) { return n >= literal; });
  const auto passing = first_key(layout, [&](const Number& n) { return n > literal; });
  const bool is_below = comparator == Operation::less || comparator == Operation::less_equal;
  const bool is_above = comparator == Operation::greater || comparator == Operation::greater_equal;
  const bool outside = comparator == Operation::not_equal;
  const auto& from = comparator == Operation::greater ? passing : reaching;
  const auto& until = comparator == Operation::less ? reaching : passing;
  const KeyRange none{layout, 0, layout.all_bits(), !outside};
  if (std::isnan(literal.to_double()) || (!is_below && !from)) return none;
  KeyRange range{layout, is_below ? layout.lowest_key() : *from, layout.highest_key(), outside};
  if (is_above || !until) return range;
  range.high = *until - 1;
  return *until == range.low ? none : range;
}

// It recurses on the game's own stack, so its buffers are on the heap.
class Evaluator {
 public:
  Evaluator(const RowIndex& index, const Stop& stop) : index_(index), stop_(stop) {}

  void narrow(const Condition& condition, RowMask& rows) const {
    if (stop_.stop_requested()) return;
    if (condition.operation == Operation::both) {
      for (const Condition& part : condition.parts) narrow(part, rows);
    } else if (condition.operation == Operation::negate) {
      remove_matches(condition.parts, rows);
    } else if (condition.operation == Operation::either) {
      RowMask unmatched = rows;
      remove_matches(condition.parts, unmatched);
      rows -= unmatched;
    } else {
      rows &= passing(condition, rows);
    }
  }

 private:
  void remove_matches(const std::vector<Condition>& parts, RowMask& rows) const {
    for (const Condition& part : parts) {
      if (part.field && is_unused(part.field->component)) continue;
      RowMask matches = rows;
      narrow(part, matches);
      rows -= matches;
    }
  }

  // A bare text makes a test for each text field of each component, and most have no values.
  [[nodiscard]] bool is_unused(ComponentIndex component) const {
    return index_.count(component) == 0 && index_.parts_of(component).empty();
  }

  // Each of these is right for `rows`, and may say anything of the others.
  [[nodiscard]] RowMask passing(const Condition& test, const RowMask& rows) const {
    if (test.operation == Operation::is_entity) return row_of(test.value);
    if (!test.field) return RowMask(rows.size());
    switch (test.operation) {
      case Operation::has:
        return having(*test.field, rows);
      case Operation::source_of:
      case Operation::target_of:
        return related(test, rows);
      case Operation::is_nan:
      case Operation::is_infinite:
      case Operation::is_not_finite:
        return classified(*test.field, test.operation, rows);
      default:
        return test.other ? compare_fields(test, rows) : compare_with_value(test, rows);
    }
  }

  [[nodiscard]] RowMask row_of(const value::Scalar& wanted) const {
    RowMask found(index_.row_count());
    if (const auto* entity = std::get_if<Entity>(&wanted)) {
      if (const std::optional<Row> row = index_.find(*entity)) found.set(*row);
    } else if (const auto* slot = std::get_if<std::uint64_t>(&wanted)) {
      for (const Segment& segment : index_.segments()) {
        for (std::uint32_t i = 0; i < segment.block->rows; ++i) {
          if (segment.block->entities[i].index() == *slot) found.set(segment.first_row + i);
        }
      }
    }
    return found;
  }

  [[nodiscard]] RowMask having(const Operand& field, const RowMask& rows) const {
    if (field.path.hop_count() != 0 || is_global(component_of(field).role)) {
      return rows_where(index_, field, rows, stop_, [](Row, Value) { return true; });
    }
    if (!field.target) return index_.rows_having(field.component);
    RowMask sources(rows.size());
    index_.for_each_pair(field.component, [&](Row source, Entity target) {
      if (target == field.target) sources.set(source);
    });
    return sources;
  }

  [[nodiscard]] RowMask related(const Condition& test, const RowMask& rows) const {
    RowMask others(rows.size(), true);
    narrow(test.parts[0], others);
    RowMask found(rows.size());
    const auto for_each_pair_from = [&](const RowMask& sources, const auto& visit) {
      index_.for_each_pair(test.field->component, [&](Row source, Entity target) {
        if (!sources.test(source)) return;
        if (const std::optional<Row> row = index_.find(target)) visit(source, *row);
      });
    };
    if (test.operation == Operation::target_of) {
      for_each_pair_from(others, [&](Row, Row target) { found.set(target); });
    } else {
      for_each_pair_from(rows, [&](Row source, Row target) {
        if (others.test(target)) found.set(source);
      });
    }
    return found;
  }

  [[nodiscard]] RowMask classified(const Operand& field, Operation test,
                                   const RowMask& rows) const {
    if (!is_floating(field.path.type()->kind)) {
      return rows_where(index_, field, rows, stop_, [&](Row, Value whole) {
        bool found = false;
        const auto look = [&](Value real) {
          const double number = real.number().to_double();
          found |= std::isnan(number) ? test != Operation::is_infinite
                                      : std::isinf(number) && test != Operation::is_nan;
        };
        whole.for_each_of(Kind::float32, look);
        whole.for_each_of(Kind::float64, look);
        return found;
      });
    }
    const NumberLayout layout = *field.layout();
    const std::uint64_t low = layout.lowest_key();
    const std::uint64_t high = layout.highest_key();
    if (test == Operation::is_nan) return in_range(field, {layout, low, high, true}, rows);
    if (test == Operation::is_not_finite)
      return in_range(field, {layout, low + 1, high - 1, true}, rows);
    RowMask infinite = in_range(field, {layout, low, low}, rows);
    infinite |= in_range(field, {layout, high, high}, rows);
    return infinite;
  }

  [[nodiscard]] RowMask compare_with_value(const Condition& test, const RowMask& rows) const {
    const Operand& field = *test.field;
    const Operation comparator = test.operation;
    if (const auto* given = std::get_if<std::string>(&test.value); given && field.is_text()) {
      const std::string wanted = is_containment(comparator) ? text::lower_case(*given) : *given;
      return rows_where(index_, field, rows, stop_, [&](Row, Value value) {
        return text_holds(*text_of(value), comparator, wanted);
      });
    }
    std::optional<NumberLayout> layout = field.layout();
    std::optional<Number> number = value::number_in(test.value);
    if (field.path.type()->kind == Kind::entity) {
      if (number) layout->width = sizeof(std::uint32_t);  // the slot
      if (const auto* entity = std::get_if<Entity>(&test.value)) number = Number(entity->bits());
    }
    if (layout && number) return in_range(field, range_for(*layout, comparator, *number), rows);
    return comparator == Operation::not_equal ? having(field, rows) : RowMask(rows.size());
  }

  [[nodiscard]] RowMask in_range(const Operand& field, const KeyRange& range,
                                 const RowMask& rows) const {
    if (field.path.type()->form == Form::shared) {
      return rows_where(index_, field, rows, stop_, [&](Row, Value pointer) {
        const HeapRange held{0, pointer.length() != 0 || is_stored_elsewhere(pointer) ? 1U : 0U};
        return range.matches(reinterpret_cast<const std::byte*>(&held));
      });
    }
    if (!is_column(field)) {
      return rows_where(index_, field, rows, stop_,
                        [&](Row, Value value) { return range.matches(value.record()); });
    }
    const std::size_t stride = index_.schema().types[component_of(field).type].size;
    const auto bits = allocate_array<std::uint64_t>(max_block_rows / 64);
    RowMask found(rows.size());
    for_each_run(index_, field.component, rows, stop_, [&](const Run& run, ComponentIndex) {
      scan_range(range, run.column->records.data() + field.path.offset(), stride, run.size(),
                 bits.get());
      if (run.rows == nullptr) {
        return found.set_bits(run.first_row, {bits.get(), (run.size() + 63) / 64});
      }
      for (std::uint32_t i = 0; i < run.size(); ++i) {
        if ((bits[i / 64] >> i % 64 & 1) != 0 && run.rows[i] != no_row) found.set(run.rows[i]);
      }
    });
    return found;
  }

  [[nodiscard]] RowMask compare_fields(const Condition& test, const RowMask& rows) const {
    const Operation comparator = test.operation;
    OperandReader other(index_, *test.other);
    const auto rows_with_pair = [&](const auto& passes) {
      return rows_where(index_, *test.field, rows, stop_, [&](Row row, Value a) {
        return other.any(row, [&](Value b) { return passes(a, b); });
      });
    };
    if (comparator == Operation::same || comparator == Operation::differs) {
      ValueComparer values;
      return rows_with_pair(
          [&](Value a, Value b) { return values.same(a, b) == (comparator == Operation::same); });
    }
    const std::optional<NumberLayout> left = test.field->layout();
    const std::optional<NumberLayout> right = test.other->layout();
    if (left && right && !is_containment(comparator)) {
      if (fits_doubles(*test.field) && fits_doubles(*test.other))
        return compare_columns(test, rows);
      return rows_with_pair([&](Value a, Value b) {
        return holds(comparator, left->number(a.record()) <=> right->number(b.record()));
      });
    }
    if (!test.field->is_text() || !test.other->is_text()) {
      return rows_with_pair([&](Value, Value) { return comparator == Operation::not_equal; });
    }
    return rows_with_pair([&](Value a, Value b) {
      return is_containment(comparator)
                 ? text_holds(*text_of(a), comparator, text::lower_case(*text_of(b)))
                 : text_holds(*text_of(a), comparator, *text_of(b));
    });
  }

  [[nodiscard]] RowMask compare_columns(const Condition& test, RowMask rows) const {
    const auto reader_of = [&](const Operand& operand) {
      rows &= index_.rows_with(operand.component);
      NumberLayout layout = *operand.layout();
      layout.offset += static_cast<std::uint32_t>(operand.path.offset());
      return NumberReader(index_, operand.component, layout);
    };
    NumberReader left = reader_of(*test.field);
    NumberReader right = reader_of(*test.other);
    // Indexed by two bits, a <= b and a >= b, so that the loop has no branch to mispredict.
    const std::array<std::uint64_t, 4> verdicts{
        holds(test.operation, Ordering::unordered), holds(test.operation, Ordering::less),
        holds(test.operation, Ordering::greater), holds(test.operation, Ordering::equivalent)};
    std::vector<double> a(chunk_rows), b(chunk_rows);
    RowMask found(rows.size());
    for_each_chunk(index_, rows, stop_, [&](Row first, std::size_t count) {
      left.read(first, {a.data(), count});
      right.read(first, {b.data(), count});
      std::array<std::uint64_t, chunk_rows / 64> bits{};
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t order = std::size_t{a[i] <= b[i]} + 2 * std::size_t{a[i] >= b[i]};
        bits[i / 64] |= verdicts[order] << i % 64;
      }
      found.set_bits(first, {bits.data(), (count + 63) / 64});
    });
    rows &= found;
    return rows;
  }

  [[nodiscard]] const SchemaComponent& component_of(const Operand& operand) const {
    return index_.schema().components[operand.component];
  }

  // Whether it has one value at the same place in each record, so that it can be scanned.
  [[nodiscard]] bool is_column(const Operand& operand) const {
    return operand.path.hop_count() == 0 && !operand.target &&
           !is_global(component_of(operand).role);
  }

  [[nodiscard]] bool fits_doubles(const Operand& operand) const {
    const NumberLayout layout = *operand.layout();
    return (layout.width < 8 || layout.form == NumberLayout::Form::real) && is_column(operand) &&
           !is_relation(component_of(operand).role);
  }

  const RowIndex& index_;
  const Stop& stop_;
};

}  // namespace

void narrow(const RowIndex& index, const Condition& condition, RowMask& rows, const Stop& stop) {
  Evaluator(index, stop).narrow(condition, rows);
}

}  // namespace vitrine::analysis
