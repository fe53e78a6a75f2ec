#pragma once

#include "recording/ring.hpp"
#include "wire/channel.hpp"

#include <cstdint>
#include <optional>

namespace vitrine::probing {

// Streams the ring to the console, as fast as the link takes it.
class RecordSender {
 public:
  RecordSender(wire::Channel& channel, const recording::Ring& ring)
      : channel_(channel), ring_(ring) {}

  // A new stream starts at the oldest record, and 0 is none.
  void follow(std::uint64_t stream);
  // Returns when to call it again at the latest.
  wire::Clock::time_point send(wire::Clock::time_point now);
  // Waits a short while for the link to take the rest.
  void finish(wire::Waker& waker);

 private:
  // False once it has caught up.
  bool send_stretch();

  wire::Channel& channel_;
  const recording::Ring& ring_;
  std::uint64_t stream_ = 0;
  recording::Ring::Bookmark bookmark_;
  std::optional<recording::Record> record_;
  std::size_t sent_ = 0;  // of `record_`
  wire::Clock::time_point due_;
};

}  // namespace vitrine::probing
