#include "console/hub/greeting.hpp"

#include "console/hub/probe_peer.hpp"
#include "console/hub/vecs_peer.hpp"
#include "game/wire/handshake.hpp"
#include "game/wire/process.hpp"

#include <utility>

namespace vitrine::hub {
namespace {

constexpr std::chrono::seconds time_to_speak{5};
// A probe speaks first, and a VECS game only when spoken to.
constexpr std::chrono::milliseconds silence_of_vecs{250};

// The caller's first byte, left unread; nothing if it is still silent at the deadline.
Result<std::optional<char>> first_byte(Caller& caller, Clock::time_point deadline) {
  while (!caller.stop && Clock::now() < deadline) {
    char byte = 0;
    const Result<std::size_t> count =
        caller.socket.peek(std::as_writable_bytes(std::span(&byte, 1)));
    if (!count) return count.error();
    if (*count > 0) return std::optional(byte);
    wait(caller.socket, false, caller.waker, deadline);
  }
  return std::optional<char>();
}

Result<std::unique_ptr<Peer>> greet_probe(Caller& caller) {
  const bool loopback = caller.socket.remote().loopback();
  wire::Channel channel(std::move(caller.socket));
  const Result<wire::Introduction> game =
      wire::greet_game({channel, caller.waker, caller.stop, caller.token});
  if (!game && channel.hung_up()) return std::unique_ptr<Peer>();
  if (!game) return game.error();
  // Through an SSH tunnel, only the host's name gives another machine away.
  const bool elsewhere = !loopback || game->host != wire::host_name();
  const bool slow_link = caller.compression == Compression::automatic
                             ? elsewhere
                             : caller.compression == Compression::always;
  return std::unique_ptr<Peer>(std::make_unique<ProbePeer>(std::move(channel), *game, slow_link));
}

}  // namespace

Result<std::unique_ptr<Peer>> greet(Caller caller) {
  const bool admits_vecs = caller.token.empty();
  Result<std::optional<char>> byte = first_byte(caller, Clock::now() + silence_of_vecs);
  if (byte && !*byte) {
    if (admits_vecs && !send_vecs_handshake(caller.socket)) return std::unique_ptr<Peer>();
    // A VECS game may be loading, or stopped in a debugger, and it never dials again.
    if (admits_vecs) caller.on_silence();
    byte = first_byte(caller, admits_vecs ? wire::never : Clock::now() + time_to_speak);
    if (admits_vecs && byte && *byte == '{')
      return greet_vecs_game(caller, Clock::now() + time_to_speak);
  }
  if (!byte) return std::unique_ptr<Peer>();
  if (!*byte && admits_vecs) return Error{"it said nothing"};
  if (!*byte) {
    return Error{
        "it said nothing; if it is a VECS game, which cannot prove a token, listen on loopback "
        "without one"};
  }
  return greet_probe(caller);
}

}  // namespace vitrine::hub
