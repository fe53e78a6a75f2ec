#include "engine/loop/frame_timer.hpp"

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

namespace vitrine::engine {

double steadied(double seconds, double step) {
  // On a display that runs at the steps' own rate, jitter would give some frames two and some none.
  if (std::abs(seconds - step) < step * 0.02) return step;
  // Slow steps must not snowball, nor a pause in a debugger fling things across the map.
  constexpr double longest = 0.125;
  return std::min(seconds, longest);
}

double FrameTimer::next_frame(double shortest, double step) {
  using Seconds = std::chrono::duration<double>;
  if (last_) std::this_thread::sleep_until(*last_ + Seconds{shortest});
  const auto now = std::chrono::steady_clock::now();
  const auto last = std::exchange(last_, now);
  return last ? steadied(Seconds{now - *last}.count(), step) : step;
}

}  // namespace vitrine::engine
