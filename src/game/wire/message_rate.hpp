#pragma once

#include "game/wire/socket.hpp"

#include <algorithm>
#include <chrono>

namespace vitrine::wire {

// Tells a flood from a busy peer. Each message uses up a slice of time, and a peer may run ahead of
// the clock by one burst of them.
class MessageRate {
 public:
  static constexpr int per_second = 10'000;
  static constexpr int burst = 100'000;

  // Counts a message. False if it is one too many.
  [[nodiscard]] bool admits(Clock::time_point now) {
    constexpr std::chrono::microseconds slice{1'000'000 / per_second};
    used_until_ = std::max(used_until_, now) + slice;
    return used_until_ - now <= slice * burst;
  }

 private:
  Clock::time_point used_until_;
};

}  // namespace vitrine::wire
