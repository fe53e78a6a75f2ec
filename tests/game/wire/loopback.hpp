// Blocking sockets on loopback, for tests that play one end of the link themselves.
#pragma once

#include "game/wire/channel.hpp"

#include <optional>
#include <string_view>
#include <utility>

namespace vitrine::test {

// False if nothing happens within a minute.
inline bool await_socket(const wire::Socket& socket, bool writing = false) {
  wire::Waker waker;
  const wire::Clock::time_point deadline = wire::Clock::now() + std::chrono::minutes(1);
  // A signal ends a wait early.
  while (wire::Clock::now() < deadline) {
    const wire::Readiness ready = wait(socket, writing, waker, deadline);
    if (ready.readable || ready.writable) return true;
  }
  return false;
}

inline wire::Socket listen_on_free_port() {
  return *wire::Socket::listen(wire::resolve({"127.0.0.1", 0})->front());
}

inline wire::Socket dial(const wire::Address& address) {
  wire::Socket socket = *wire::Socket::dial(wire::resolve(address)->front());
  await_socket(socket, true);
  return socket;
}

inline wire::Socket accept_one(wire::Socket& listener) {
  await_socket(listener);
  return *listener.accept();
}

inline void send_all(wire::Socket& socket, std::string_view text) {
  while (!text.empty() && await_socket(socket, true)) {
    const Result<std::size_t> count = socket.send(std::as_bytes(std::span(text)));
    if (!count) return;
    text.remove_prefix(*count);
  }
}

inline void send_now(wire::Channel& channel, wire::Packet packet) {
  channel.send(std::move(packet));
  while (channel.flush() && !channel.drained()) await_socket(channel.socket(), true);
}

inline Result<wire::Packet> next_packet(wire::Channel& channel) {
  do {
    Result<std::optional<wire::Packet>> packet = channel.receive();
    if (!packet) return packet.error();
    if (*packet) return std::move(**packet);
  } while (await_socket(channel.socket()));
  return Error{"no packet came"};
}

// Passes over messages of other kinds.
template <class Wanted, class Message>
Result<Wanted> next_message(wire::Channel& channel) {
  while (true) {
    const Result<wire::Packet> packet = next_packet(channel);
    if (!packet) return packet.error();
    std::optional<Message> message = *wire::unpack<Message>(*packet);
    if (message && std::holds_alternative<Wanted>(*message)) return std::get<Wanted>(*message);
  }
}

}  // namespace vitrine::test
