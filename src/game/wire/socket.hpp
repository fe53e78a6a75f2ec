// Non-blocking TCP over POSIX sockets and Winsock. Only wait() ever blocks, and a Waker ends it.
#pragma once

#include "game/wire/address.hpp"

#include <vitrine/status.hpp>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace vitrine::wire {

using Clock = std::chrono::steady_clock;
using ByteSpan = std::span<const std::byte>;

inline constexpr Clock::time_point never = Clock::time_point::max();

// An address with its host looked up.
struct Endpoint {
  alignas(8) std::array<std::byte, 128> native{};
  std::uint32_t size = 0;

  [[nodiscard]] Address address() const;
  [[nodiscard]] bool loopback() const;
};

// May block on a name server. IPv4 comes first, so that both ends agree on what "localhost" is.
Result<std::vector<Endpoint>> resolve(const Address& address);

class Waker;

class Socket {
 public:
  Socket() = default;
  Socket(Socket&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}
  Socket& operator=(Socket other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Socket();

  static Result<Socket> listen(const Endpoint& endpoint);
  // Starts to connect. When the socket has become writable, connected() says how it went.
  static Result<Socket> dial(const Endpoint& endpoint);
  Status connected() const;
  // An empty Socket if nobody is waiting.
  Result<Socket> accept();
  // Two that know only each other; on Windows they carry datagrams. Empty if none are to be had.
  static std::pair<Socket, Socket> pair();

  explicit operator bool() const { return handle_ != -1; }
  [[nodiscard]] Endpoint local() const;
  [[nodiscard]] Endpoint remote() const;

  // Each moves what it can without waiting, perhaps nothing. The end of the stream is an error.
  Result<std::size_t> receive(std::span<std::byte> target);
  Result<std::size_t> peek(std::span<std::byte> target);
  Result<std::size_t> send(std::span<const ByteSpan> pieces);
  Result<std::size_t> send(ByteSpan bytes) { return send({&bytes, 1}); }

  // Keeps the kernel from queueing seconds of bulk data ahead of urgent messages on a slow link.
  void keep_queue_short();

 private:
  friend struct Readiness wait(const Socket&, bool, Waker&, Clock::time_point);
  explicit Socket(std::intptr_t handle) : handle_(handle) {}
  static Result<Socket> open(const Endpoint& endpoint);
  Result<std::size_t> read(std::span<std::byte> target, int flags);
  void tune_stream();

  std::intptr_t handle_ = -1;
};

// Ends the current or the next wait() from another thread.
class Waker {
 public:
  Waker();
  void wake();

 private:
  friend struct Readiness wait(const Socket&, bool, Waker&, Clock::time_point);
  Socket reader_;
  Socket writer_;
};

struct Readiness {
  bool readable = false;  // or closed, or broken: receive() tells which
  bool writable = false;
  bool woken = false;
};

// Sleeps until `socket`, which may be empty, can be read or (if `writing`) written, or until woken,
// or until the deadline.
Readiness wait(const Socket& socket, bool writing, Waker& waker, Clock::time_point deadline);

}  // namespace vitrine::wire
