#pragma once

#include "console/hub/hub.hpp"
#include "console/hub/peer.hpp"
#include "game/wire/socket.hpp"

#include <atomic>
#include <functional>
#include <memory>
#include <string>

namespace vitrine::hub {

// Whoever has just dialled the console.
struct Caller {
  wire::Socket socket;
  wire::Waker& waker;  // woken when `stop` is set
  const std::atomic<bool>& stop;
  std::string token;
  Compression compression = Compression::automatic;
  std::function<void()> on_silence;  // From then on, only `stop` ends the wait for its first byte.
};

// Finds out what protocol the caller speaks, and takes it through that handshake. Null, which is
// worth no message, if it hung up without a word.
Result<std::unique_ptr<Peer>> greet(Caller caller);

}  // namespace vitrine::hub
