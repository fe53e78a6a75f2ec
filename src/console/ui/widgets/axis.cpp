#include "console/ui/widgets/axis.hpp"

#include <algorithm>
#include <cmath>

namespace vitrine::app {

std::vector<double> round_ticks(double low, double high, int most) {
  most = std::max(most, 1);
  const double least_step = (high - low) / most;
  if (!std::isfinite(least_step) || least_step <= 0) return {};
  const double power = std::pow(10.0, std::floor(std::log10(least_step)));
  const double digit = least_step / power;
  const double step = power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
  std::vector<double> ticks;
  for (int i = 0; i <= most; ++i) {
    const double tick = (std::ceil(low / step) + i) * step;
    if (tick <= high) ticks.push_back(tick);
  }
  return ticks;
}

}  // namespace vitrine::app
