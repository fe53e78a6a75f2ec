#pragma once

#include <chrono>
#include <cstdint>
#include <stop_token>
#include <thread>

#include "game/wire/socket.hpp"

namespace vitrine::bench {

// A proxy on loopback for one connection, with this rate and this delay in each direction.
class SlowLink {
 public:
  SlowLink(const wire::Address& console, double bits_per_second, std::chrono::milliseconds delay);

  [[nodiscard]] std::uint16_t port() const { return listener_.local().address().port; }

 private:
  wire::Socket listener_;
  std::jthread thread_;
};

}  // namespace vitrine::bench
