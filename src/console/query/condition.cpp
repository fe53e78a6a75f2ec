#include "console/query/condition.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text/text.hpp"
#include "console/query/column_scan.hpp"
#include "console/query/pairs.hpp"

namespace vitrine::analysis {
namespace {

bool holds(Comparator comparator, std::partial_ordering order) {
  switch (comparator) {
    case Comparator::equal:
      return std::is_eq(order);
    case Comparator::less:
      return std::is_lt(order);
    case Comparator::at_most:
      return std::is_lteq(order);
    case Comparator::greater:
      return std::is_gt(order);
    case Comparator::at_least:
      return std::is_gteq(order);
    default:
      return std::is_neq(order);
  }
}

bool is_containment(Comparator comparator) {
  return comparator == Comparator::contains || comparator == Comparator::lacks;
}

bool text_holds(std::string_view left, Comparator comparator, std::string_view right) {
  if (!is_containment(comparator)) return holds(comparator, left <=> right);
  return text::contains_ignoring_case(left, right) == (comparator == Comparator::contains);
}

// Whether any of the values that `path` leads to passes the test.
template <class Test>
bool any_at(Value value, std::span<const std::uint32_t> path, const Test& test) {
  for (; value && !path.empty() && path[0] != any_element; path = path.subspan(1)) {
    value = value.child(path[0]);
  }
  if (!value) return false;
  if (path.empty()) return test(value);
  for (std::uint32_t i = 0, count = value.child_count(); i < count; ++i) {
    if (any_at(value.child(i), path.subspan(1), test)) return true;
  }
  return false;
}

std::optional<NumberLayout> operand_layout(const Schema& schema, const Operand& operand) {
  return operand.size ? NumberLayout::of_size() : NumberLayout::of(schema, operand.field.type);
}

bool values_hold(const Condition::Fields& test, Value left, Value right) {
  const std::optional<NumberLayout> left_layout = operand_layout(left.schema(), test.left);
  const std::optional<NumberLayout> right_layout = operand_layout(left.schema(), test.right);
  if (left_layout && right_layout && !is_containment(test.comparator)) {
    return holds(test.comparator,
                 left_layout->number(left.record()) <=> right_layout->number(right.record()));
  }
  if (left.text() && right.text()) {
    if (!is_containment(test.comparator)) {
      return text_holds(*left.text(), test.comparator, *right.text());
    }
    return text_holds(*left.text(), test.comparator, text::lower_case(*right.text()));
  }
  return same_value(left, right) == (test.comparator == Comparator::equal);
}

class Narrower {
 public:
  Narrower(const View& view, RowMask& rows, const std::stop_token& stop)
      : view_(view), rows_(rows), stop_(stop) {}

  void operator()(const Condition::AllOf& all) {
    for (const Condition& part : all.parts) narrow(view_, part, rows_, stop_);
  }

  void operator()(const Condition::NoneOf& none) { remove_matches(none.parts, rows_); }

  void operator()(const Condition::AnyOf& any) {
    RowMask unmatched = rows_;
    remove_matches(any.parts, unmatched);
    rows_ -= unmatched;
  }

  void operator()(const Condition::Has& has) { rows_ &= rows_having(view_, has.component); }

  void operator()(const Condition::Is& is) {
    RowMask found(rows_.size());
    if (is.any_generation) {
      for (const Segment& segment : view_.segments()) {
        for (std::uint32_t i = 0; i < segment.block->rows; ++i) {
          if (segment.block->entities[i].index() == is.entity.index()) {
            found.set(segment.first_row + i);
          }
        }
      }
    } else if (const std::optional<Row> row = view_.find(is.entity)) {
      found.set(*row);
    }
    rows_ &= found;
  }

  void operator()(const Condition::Related& related) {
    RowMask others(rows_.size(), true);
    Narrower(view_, others, stop_)(related.other);
    if (related.reverse) {
      rows_ &= targets_of(view_, related.relation, others);
      return;
    }
    // A target that is named outright need not be alive.
    const std::vector<Condition>& parts = related.other.parts;
    const auto* named = parts.size() == 1 ? std::get_if<Condition::Is>(&parts[0].test) : nullptr;
    RowMask sources(rows_.size());
    for_each_pair(view_, related.relation, [&](Row source, Entity target) {
      if (!rows_.test(source)) return;
      const std::optional<Row> row = view_.find(target);
      if (row ? others.test(*row) : named != nullptr && named->entity == target) {
        sources.set(source);
      }
    });
    rows_ = std::move(sources);
  }

  void operator()(const Condition::InRange& test) {
    if (!test.field.offset) {
      return keep_values(test.field,
                         [&](Row, Value value) { return test.range.matches(value.record()); });
    }
    const std::size_t stride = type_of_component(test.field.component).size;
    std::array<std::uint64_t, max_block_rows / 64> bits;
    RowMask found(rows_.size());
    for_each_run(test.field.component, [&](const Run& run) {
      scan_range(test.range, run.column->records.data() + *test.field.offset, stride, run.size(),
                 bits.data());
      if (run.rows == nullptr) {
        return found.set_bits(run.first_row, {bits.data(), (run.size() + 63) / 64});
      }
      for (std::uint32_t i = 0; i < run.size(); ++i) {
        if ((bits[i / 64] >> i % 64 & 1) != 0 && run.rows[i] != no_row) found.set(run.rows[i]);
      }
    });
    rows_ &= found;
  }

  void operator()(const Condition::Text& test) {
    keep_values(test.field, [&](Row, Value value) {
      return text_holds(*value.text(), test.comparator, test.text);
    });
  }

  void operator()(const Condition::Fields& test) {
    if (fits_doubles(test.left) && fits_doubles(test.right) && !is_containment(test.comparator)) {
      return compare_columns(test);
    }
    ComponentReader read(view_, test.right.field.component);
    keep_values(test.left.field, [&](Row row, Value left) {
      return any_at(read(row), test.right.field.path,
                    [&](Value right) { return values_hold(test, left, right); });
    });
  }

 private:
  [[nodiscard]] const SchemaType& type_of_component(ComponentIndex component) const {
    return view_.schema().types[view_.schema().components[component].type];
  }

  void remove_matches(const std::vector<Condition>& parts, RowMask& rows) {
    for (const Condition& part : parts) {
      RowMask matches = rows;
      narrow(view_, part, matches, stop_);
      rows -= matches;
    }
  }

  // The runs that may hold one of the rows; of a relation, those of its groups as well.
  template <class Visit>
  void for_each_run(ComponentIndex component, const Visit& visit) {
    const std::span<const ComponentIndex> parts = view_.parts_of(component);
    for (const ComponentIndex part :
         parts.empty() ? std::span(&std::as_const(component), 1) : parts) {
      if (&type_of_component(part) != &type_of_component(component)) continue;
      for (const Run& run : view_.runs(part)) {
        if (stop_.stop_requested()) return;
        if (run.rows != nullptr || rows_.any_in(run.first_row, run.size())) visit(run);
      }
    }
  }

  template <class Test>
  void keep_values(const Field& field, const Test& test) {
    RowMask found(rows_.size());
    const Schema& schema = view_.schema();
    const std::size_t stride = type_of_component(field.component).size;
    for_each_run(field.component, [&](const Run& run) {
      for (std::uint32_t i = 0; i < run.size(); ++i) {
        const Row row = run.row(i);
        if (row == no_row || !rows_.test(row)) continue;
        const bool passes =
            field.offset ? test(row, Value(schema, field.type,
                                           run.column->records.data() + i * stride + *field.offset,
                                           run.column->heap))
                         : any_at(view_.value(run, i, field.component), field.path,
                                  [&](Value value) { return test(row, value); });
        if (passes) found.set(row);
      }
    });
    rows_ = std::move(found);
  }

  [[nodiscard]] bool fits_doubles(const Operand& operand) const {
    const std::optional<NumberLayout> layout = operand_layout(view_.schema(), operand);
    return layout && (layout->width < 8 || layout->form == NumberLayout::Form::real) &&
           operand.field.offset && view_.parts_of(operand.field.component).empty();
  }

  void compare_columns(const Condition::Fields& test) {
    rows_ &= view_.rows_with(test.left.field.component);
    rows_ &= view_.rows_with(test.right.field.component);
    NumberReader left(view_, test.left.field, *operand_layout(view_.schema(), test.left));
    NumberReader right(view_, test.right.field, *operand_layout(view_.schema(), test.right));
    // Indexed by two bits, a <= b and a >= b, so that the loop has no branch to mispredict.
    using Ordering = std::partial_ordering;
    const std::array<std::uint64_t, 4> verdicts{
        holds(test.comparator, Ordering::unordered), holds(test.comparator, Ordering::less),
        holds(test.comparator, Ordering::greater), holds(test.comparator, Ordering::equivalent)};
    std::array<double, chunk_rows> a, b;
    RowMask found(rows_.size());
    for_each_chunk(view_, rows_, stop_, [&](Row first, std::size_t count) {
      left.read(first, {a.data(), count});
      right.read(first, {b.data(), count});
      std::array<std::uint64_t, chunk_rows / 64> bits{};
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t order = std::size_t{a[i] <= b[i]} + 2 * std::size_t{a[i] >= b[i]};
        bits[i / 64] |= verdicts[order] << i % 64;
      }
      found.set_bits(first, {bits.data(), (count + 63) / 64});
    });
    rows_ &= found;
  }

  const View& view_;
  RowMask& rows_;
  const std::stop_token& stop_;
};

}  // namespace

void narrow(const View& view, const Condition& condition, RowMask& rows,
            const std::stop_token& stop) {
  if (!stop.stop_requested()) std::visit(Narrower(view, rows, stop), condition.test);
}

}  // namespace vitrine::analysis
