// Sorts rows. Equal rows come in the View's order. NaN follows all numbers, and rows that lack the
// field come last, in both directions. Each function gives nothing only if it was stopped.
#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>

#include "console/query/view.hpp"

namespace vitrine::analysis {

enum class Order : std::uint8_t { ascending, descending };

// Numbers and enums sort by value, text by its bytes, a vector by its size, and a relation by its
// first target. A variant, a tuple, an optional or a pointer goes by all its parts, and any other
// structure by its first.
[[nodiscard]] std::optional<RowList> sort_rows(const View& view, const RowList& rows,
                                               const Field& field, Order order = Order::ascending,
                                               const std::stop_token& stop = {});
[[nodiscard]] std::optional<RowList> sort_by_entity(const View& view, const RowList& rows,
                                                    Order order = Order::ascending,
                                                    const std::stop_token& stop = {});
[[nodiscard]] std::optional<RowList> sort_by_archetype(const View& view, const RowList& rows,
                                                       Order order = Order::ascending,
                                                       const std::stop_token& stop = {});

}  // namespace vitrine::analysis
