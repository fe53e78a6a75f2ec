// Real time, for a game in a window.
#pragma once

#include <chrono>
#include <optional>

namespace vitrine::engine {

class FrameTimer {
 public:
  // Waits until the last frame has lasted `shortest` seconds, and returns how long it did last.
  double next_frame(double shortest, double step);

 private:
  std::optional<std::chrono::steady_clock::time_point> last_;
};

// A measured length, made fit to simulate.
[[nodiscard]] double steadied(double seconds, double step);

}  // namespace vitrine::engine
