// The order of values that have several parts, as C++ compares them.
#pragma once

#include <compare>

#include "console/query/sort.hpp"

namespace vitrine::analysis {

// Of two values of one type. A variant goes by its alternative and then by its value, an optional
// or a pointer by what it holds, and a structure or a list part by part. NaN, and a variant with no
// value, come last in both directions. Parts that are not recorded count as equal.
[[nodiscard]] std::weak_ordering order_of(Value a, Value b, Order direction);

}  // namespace vitrine::analysis
