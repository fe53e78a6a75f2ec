#pragma once

#include <vector>

namespace vitrine::app {

// At most about `most` round numbers from `low` to `high`: multiples of 1, 2 or 5 times a power of
// ten.
[[nodiscard]] std::vector<double> round_ticks(double low, double high, int most);

}  // namespace vitrine::app
