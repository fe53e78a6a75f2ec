#include "console/query/value_order.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace vitrine::analysis {
namespace {

struct PartOrder {
  // What lies further on counts as equal, so that a cycle ends.
  static constexpr std::size_t deepest_part = 512;
  std::size_t objects_left = 256;
  Order direction = Order::ascending;

  template <class Key>
  [[nodiscard]] std::weak_ordering by(const Key& a, const Key& b) const {
    if (a == b) return std::weak_ordering::equivalent;
    return (a < b) == (direction == Order::ascending) ? std::weak_ordering::less
                                                      : std::weak_ordering::greater;
  }

  std::weak_ordering of(Value a, Value b, std::size_t depth) {
    if (depth == deepest_part || a.type().size == 0) return std::weak_ordering::equivalent;
    if (a.identity() != 0 && b.identity() != 0) {
      if (a.identity() == b.identity() || objects_left == 0) return std::weak_ordering::equivalent;
      --objects_left;
    }
    a = resolved(a);
    b = resolved(b);
    if (is_numeric(a.kind())) return of_numbers(a.number(), b.number());
    if (a.kind() == Kind::entity)
      return by(std::rotl(a.entity().bits(), 32), std::rotl(b.entity().bits(), 32));
    if (a.type().form == Form::variant) {
      const std::optional<std::uint32_t> first = alternative_of(a);
      const std::optional<std::uint32_t> second = alternative_of(b);
      if (!first || !second) return !first <=> !second;
      return first != second ? by(*first, *second)
                             : of(a.child(*first), b.child(*first), depth + 1);
    }
    if (a.text()) return by(*a.text(), *b.text());
    const std::uint32_t common = std::min(a.child_count(), b.child_count());
    for (std::uint32_t i = 0; i < common; ++i) {
      if (const auto order = of(a.child(i), b.child(i), depth + 1); std::is_neq(order))
        return order;
    }
    if (a.kind() == Kind::opaque) return by(raw_text(a), raw_text(b));
    return by(a.child_count(), b.child_count());
  }

  [[nodiscard]] std::weak_ordering of_numbers(const Number& a, const Number& b) const {
    const bool first_is_nan = std::isnan(a.to_double());
    const bool second_is_nan = std::isnan(b.to_double());
    return first_is_nan || second_is_nan ? first_is_nan <=> second_is_nan : by(a, b);
  }

  static std::string_view raw_text(Value value) {
    return {reinterpret_cast<const char*>(value.raw().data()), value.raw().size()};
  }
};

}  // namespace

std::weak_ordering order_of(Value a, Value b, Order direction) {
  return PartOrder{.direction = direction}.of(a, b, 0);
}

}  // namespace vitrine::analysis
