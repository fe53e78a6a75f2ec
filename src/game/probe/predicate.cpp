#include "game/probe/predicate.hpp"

#include <cmath>
#include <utility>

namespace vitrine::probing {
namespace {

using wire::Operation;

bool contains_in_any_case(const Scalar& whole, const Scalar& part) {
  const auto* text = std::get_if<std::string_view>(&whole);
  const auto* wanted = std::get_if<std::string_view>(&part);
  if (text == nullptr || wanted == nullptr) return false;
  const auto lower = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter;
  };
  return wanted->empty() ||
         std::search(text->begin(), text->end(), wanted->begin(), wanted->end(),
                     [&](char a, char b) { return lower(a) == lower(b); }) != text->end();
}

bool relates(Operation operation, const Scalar& a, const Scalar& b) {
  if (operation == Operation::contains) return contains_in_any_case(a, b);
  const std::partial_ordering order = compare_scalars(a, b);
  switch (operation) {
    case Operation::equal:
      return std::is_eq(order);
    case Operation::not_equal:
      return std::is_neq(order);
    case Operation::less:
      return std::is_lt(order);
    case Operation::less_equal:
      return std::is_lteq(order);
    case Operation::greater:
      return std::is_gt(order);
    default:
      return std::is_gteq(order);
  }
}

// The values of a field, to be looked up by row.
class ValuesByRow {
 public:
  ValuesByRow(const StoredField& field, StateRows& rows)
      : shared_(field.is_resource()), last_(rows.size()) {
    rows.for_each_value(field, [&](std::size_t row, StoredValue value) {
      links_.push_back({field.scalar(value), std::exchange(last_[row], links_.size() + 1)});
    });
  }

  template <class Test>
  [[nodiscard]] bool any(std::size_t row, Test test) const {
    for (std::size_t link = shared_ ? last_.back() : last_[row]; link != 0;
         link = links_[link - 1].earlier) {
      if (test(links_[link - 1].value)) return true;
    }
    return false;
  }

 private:
  struct Link {
    Scalar value;
    std::size_t earlier;  // in the same row; links count from 1
  };

  bool shared_;
  std::vector<std::size_t> last_;
  std::vector<Link> links_;
};

Truths compare_fields(Operation operation, const StoredField& field, const StoredField& other,
                      StateRows& rows) {
  const ValuesByRow left(field, rows);
  const ValuesByRow right(other, rows);
  Truths truths(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    truths[row] = left.any(row, [&](const Scalar& a) {
      return right.any(row, [&](const Scalar& b) { return relates(operation, a, b); });
    });
  }
  return truths;
}

Scalar operand_for(const StoredField& field, const wire::FieldValue& value) {
  const auto* real = std::get_if<double>(&value);
  const std::optional<float> nearest =
      real && field.is_float32() ? Number(*real).to<float>() : std::nullopt;
  return nearest ? Number(*nearest) : scalar_of(value);
}

Truths test_field(const wire::Instruction& test, const StoredField& field, StateRows& rows) {
  Truths truths(rows.size());
  const auto mark = [&](auto holds) {
    rows.for_each_value(field, [&](std::size_t row, StoredValue value) {
      if (holds(value)) truths[row] = 1;
    });
  };
  if (test.operation == Operation::has) {
    mark([](StoredValue) { return true; });
  } else if (test.operation == Operation::is_nan || test.operation == Operation::is_infinite) {
    bool (*is_odd)(double) = [](double number) { return std::isnan(number); };
    if (test.operation == Operation::is_infinite) {
      is_odd = [](double number) { return std::isinf(number); };
    }
    mark([&](StoredValue value) { return StoredField::any_number(value, is_odd); });
  } else {
    const Scalar operand = operand_for(field, test.value);
    mark([&](StoredValue value) { return relates(test.operation, field.scalar(value), operand); });
  }
  if (field.is_resource()) truths.assign(rows.size(), std::uint8_t{truths.back()});
  return truths;
}

Truths run_test(const wire::Instruction& test, StateRows& rows) {
  if (test.operation == Operation::is_entity) {
    const Entity wanted = *std::get_if<Entity>(&test.value);
    Truths truths(rows.size());
    std::transform(rows.entities().begin(), rows.entities().end(), truths.begin(),
                   [&](Entity entity) { return entity == wanted; });
    return truths;
  }
  const std::optional<StoredField> field = StoredField::find(rows.schema(), test.field);
  if (!field) return Truths(rows.size());
  const bool compares = test.operation >= Operation::equal && test.operation <= Operation::contains;
  if (!compares || test.other.component.name.empty()) return test_field(test, *field, rows);
  const std::optional<StoredField> other = StoredField::find(rows.schema(), test.other);
  return other ? compare_fields(test.operation, *field, *other, rows) : Truths(rows.size());
}

}  // namespace

Truths evaluate(const wire::Predicate& predicate, StateRows& rows) {
  if (predicate.empty()) return Truths(rows.size(), 1);
  std::vector<Truths> stack;
  for (const wire::Instruction& instruction : predicate) {
    if (instruction.operation < Operation::both) {
      stack.push_back(run_test(instruction, rows));
    } else if (instruction.operation == Operation::negate) {
      for (std::uint8_t& truth : stack.back()) truth ^= 1U;
    } else {
      const Truths right = std::move(stack.back());
      stack.pop_back();
      const int needed = instruction.operation == Operation::both ? 2 : 1;
      std::transform(right.begin(), right.end(), stack.back().begin(), stack.back().begin(),
                     [needed](std::uint8_t a, std::uint8_t b) { return a + b >= needed; });
    }
  }
  return std::move(stack.back());
}

}  // namespace vitrine::probing
