#pragma once

#include "base/guards.hpp"
#include "game/wire/reports.hpp"
#include "game/wire/socket.hpp"

#include <cstdint>
#include <vector>

namespace vitrine::probing {

// The clock of log lines, which recorded steps share.
[[nodiscard]] std::int64_t unix_time_us();

// One console's place in the lines that vitrine::log() keeps for the whole process.
class LogReader : detail::Immovable {
 public:
  explicit LogReader(wire::Waker& waker) : waker_(waker) {}
  ~LogReader();

  // The lines since the last call. If there are none, the next line wakes the Waker.
  [[nodiscard]] std::vector<wire::LogLine> read();

 private:
  wire::Waker& waker_;
  std::uint64_t next_ = 0;
};

}  // namespace vitrine::probing
