// Both halves of the handshake: they agree on a version, and prove the token without sending it.
// The game proves first, so that a stranger who dials a console learns nothing to guess against.
#pragma once

#include "game/wire/channel.hpp"

#include <atomic>
#include <string>

namespace vitrine::wire {

// A handshake blocks until it ends, or until `stop` is set and `waker` woken.
struct Handshake {
  Channel& channel;
  Waker& waker;
  const std::atomic<bool>& stop;
  std::string token;  // empty if there is none
  Clock::time_point deadline = Clock::now() + std::chrono::seconds(10);
};

Status greet_console(const Handshake& handshake, Introduction introduction);
Result<Introduction> greet_game(const Handshake& handshake);

}  // namespace vitrine::wire
