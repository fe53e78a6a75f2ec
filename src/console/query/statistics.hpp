// The summary and histogram of one column.
#pragma once

#include <cstddef>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "console/query/view.hpp"

namespace vitrine::analysis {

// Of the finite values.
struct Moments {
  double min = 0;
  double max = 0;
  double mean = 0;
  double deviation = 0;  // the population's standard deviation
};

struct Bin {
  std::string label;  // "10 to 20", "7", "Red", "(other)"
  double low = 0;     // For numbers: the bin holds low <= value < high.
  double high = 0;
  std::size_t count = 0;
  std::string query;  // Matches the bin's rows; empty if no query can.
};

struct Distribution {
  std::size_t count = 0;    // rows that have the field, NaN and infinities included
  std::size_t missing = 0;  // rows that lack it
  std::size_t nan = 0;
  std::size_t infinite = 0;
  // Set for numbers, and for a vector's size; then `bins` are equally wide, and in order. Other
  // fields get a bin for each value, the most frequent first.
  std::optional<Moments> moments;
  std::vector<Bin> bins;
};

// Makes at most `max_bins` bins (but 2 or more), with round edges. Gives nothing only if it was
// stopped.
[[nodiscard]] std::optional<Distribution> distribution(const View& view, const RowList& rows,
                                                       const Field& field,
                                                       std::size_t max_bins = 64,
                                                       const std::stop_token& stop = {});

}  // namespace vitrine::analysis
