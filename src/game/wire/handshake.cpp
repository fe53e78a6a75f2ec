#include "game/wire/handshake.hpp"

#include <algorithm>
#include <random>
#include <type_traits>

namespace vitrine::wire {
namespace {

Digest make_nonce() {
  std::random_device random;
  Digest nonce;
  for (std::byte& byte : nonce) byte = static_cast<std::byte>(random());
  return nonce;
}

// The prover's role is in the proof, so that neither side can hand the other's back.
Digest prove_token(const std::string& token, std::string_view role, const Hello& hello,
                   const Challenge& challenge) {
  std::string message(role);
  for (const Digest& nonce : {hello.nonce, challenge.nonce}) {
    message.append(reinterpret_cast<const char*>(nonce.data()), nonce.size());
  }
  return hmac_sha256(std::as_bytes(std::span(token)), std::as_bytes(std::span(message)));
}

template <class Expected, class Message>
Result<Expected> await_message(const Handshake& handshake) {
  using Answer = std::conditional_t<std::is_same_v<Message, ToGame>, ToConsole, ToGame>;
  Channel& channel = handshake.channel;
  while (!handshake.stop && Clock::now() < handshake.deadline) {
    // A peer that has refused and hung up fails the flush, but its reason can still be read.
    const Status flushed = channel.flush();
    const Result<std::optional<Packet>> packet = channel.receive();
    if (!packet) return channel.refuse<Answer>(packet.error());
    if (!*packet) {
      if (!flushed) return flushed.error();
      wait(channel.socket(), !channel.drained(), handshake.waker, handshake.deadline);
      continue;
    }
    Result<std::optional<Message>> message = unpack<Message>(**packet);
    if (!message) return channel.refuse<Answer>(message.error());
    if (!*message) continue;
    if (auto* expected = std::get_if<Expected>(&**message)) return std::move(*expected);
    if (const auto* goodbye = std::get_if<Goodbye>(&**message)) return Error{goodbye->reason};
    return channel.refuse<Answer>({"a message came out of turn in the handshake"});
  }
  const Error late{"the handshake did not end in time"};
  return handshake.stop ? late : channel.refuse<Answer>(late);
}

std::string objection_to(const Hello& hello, bool console_has_token) {
  if (hello.oldest_version > protocol_version || hello.newest_version < oldest_protocol_version) {
    return "the game speaks versions " + std::to_string(hello.oldest_version) + " to " +
           std::to_string(hello.newest_version) + " of the protocol, and the console " +
           std::to_string(oldest_protocol_version) + " to " + std::to_string(protocol_version) +
           "; update the older of the two";
  }
  if (hello.has_token == console_has_token) return {};
  return hello.has_token
             ? "the game has a token and the console has none; set VITRINE_TOKEN for both"
             : "the console has a token and the game has none; set VITRINE_TOKEN for both";
}

}  // namespace

Status greet_console(const Handshake& handshake, Introduction introduction) {
  Channel& channel = handshake.channel;
  const Hello hello{.has_token = !handshake.token.empty(), .nonce = make_nonce()};
  channel.allow_json_greeting();
  channel.send(pack(ToConsole{hello}));
  const Result<Challenge> challenge = await_message<Challenge, ToGame>(handshake);
  if (!challenge) return challenge.error();
  if (challenge->version < oldest_protocol_version || challenge->version > protocol_version) {
    return channel.refuse<ToConsole>({"the console chose a version that the game lacks"});
  }

  channel.send(pack(ToConsole{Proof{prove_token(handshake.token, "game", hello, *challenge)}}));
  const Result<Welcome> welcome = await_message<Welcome, ToGame>(handshake);
  if (!welcome) return welcome.error();
  if (!same_digest(welcome->proof, prove_token(handshake.token, "console", hello, *challenge))) {
    return channel.refuse<ToConsole>({"the console could not prove the token"});
  }
  channel.send(pack(ToConsole{std::move(introduction)}));
  channel.trust(challenge->version);
  return channel.flush();
}

Result<Introduction> greet_game(const Handshake& handshake) {
  Channel& channel = handshake.channel;
  const Result<Hello> hello = await_message<Hello, ToConsole>(handshake);
  if (!hello) return hello.error();
  if (const std::string objection = objection_to(*hello, !handshake.token.empty());
      !objection.empty()) {
    return channel.refuse<ToGame>({objection});
  }

  const Challenge challenge{std::min(hello->newest_version, protocol_version), make_nonce()};
  channel.send(pack(ToGame{challenge}));
  const Result<Proof> proof = await_message<Proof, ToConsole>(handshake);
  if (!proof) return proof.error();
  if (!same_digest(proof->proof, prove_token(handshake.token, "game", *hello, challenge))) {
    return channel.refuse<ToGame>({"the game's token is not the console's"});
  }

  channel.send(pack(ToGame{Welcome{prove_token(handshake.token, "console", *hello, challenge)}}));
  Result<Introduction> introduction = await_message<Introduction, ToConsole>(handshake);
  if (introduction) channel.trust(challenge.version);
  return introduction;
}

}  // namespace vitrine::wire
