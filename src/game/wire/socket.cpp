#include "game/wire/socket.hpp"

#include "game/wire/native_socket.hpp"

#include <cstring>
#include <system_error>
#include <thread>
#include <tuple>

namespace vitrine::wire {
namespace {

native::Handle to_native(std::intptr_t handle) { return static_cast<native::Handle>(handle); }

const sockaddr* as_sockaddr(const Endpoint& endpoint) {
  return reinterpret_cast<const sockaddr*>(endpoint.native.data());
}

template <class Native>
Native read_as(const Endpoint& endpoint) {
  Native value;
  std::memcpy(&value, endpoint.native.data(), sizeof value);
  return value;
}

int family_of(const Endpoint& endpoint) { return read_as<sockaddr>(endpoint).sa_family; }

Error socket_error(int code = native::last_error()) {
  std::string text = std::system_category().message(code);
  if (!text.empty() && text[0] >= 'A' && text[0] <= 'Z') text[0] += 'a' - 'A';
  return {text};
}

void set_option(std::intptr_t handle, int level, int option, int value) {
  setsockopt(to_native(handle), level, option, reinterpret_cast<const char*>(&value), sizeof value);
}

template <class Query>
Endpoint query_endpoint(std::intptr_t handle, Query query) {
  Endpoint endpoint;
  auto size = static_cast<socklen_t>(endpoint.native.size());
  if (query(to_native(handle), reinterpret_cast<sockaddr*>(endpoint.native.data()), &size) == 0) {
    endpoint.size = static_cast<std::uint32_t>(size);
  }
  return endpoint;
}

int milliseconds_until(Clock::time_point deadline) {
  if (deadline == never) return -1;
  const Clock::time_point now = Clock::now();
  if (deadline <= now) return 0;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - now).count();
  return static_cast<int>(std::min<std::int64_t>(left, 3'600'000));
}

}  // namespace

Address Endpoint::address() const {
  std::array<char, 128> host{};
  if (getnameinfo(as_sockaddr(*this), static_cast<socklen_t>(size), host.data(), host.size(),
                  nullptr, 0, NI_NUMERICHOST) != 0) {
    return {"unknown", 0};
  }
  const bool ipv4 = family_of(*this) == AF_INET;
  return {host.data(), ntohs(ipv4 ? read_as<sockaddr_in>(*this).sin_port
                                  : read_as<sockaddr_in6>(*this).sin6_port)};
}

bool Endpoint::loopback() const {
  if (family_of(*this) == AF_INET) {
    return ntohl(read_as<sockaddr_in>(*this).sin_addr.s_addr) >> 24 == 127;
  }
  if (family_of(*this) != AF_INET6) return false;
  const in6_addr host = read_as<sockaddr_in6>(*this).sin6_addr;
  return IN6_IS_ADDR_LOOPBACK(&host) || (IN6_IS_ADDR_V4MAPPED(&host) && host.s6_addr[12] == 127);
}

Result<std::vector<Endpoint>> resolve(const Address& address) {
  native::start();
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  hints.ai_flags = AI_NUMERICSERV;
  addrinfo* found = nullptr;
  if (getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found)) {
    return Error{"the host '" + address.host + "' was not found"};
  }
  std::vector<Endpoint> endpoints;
  for (const bool ipv4 : {true, false}) {
    for (const addrinfo* entry = found; entry; entry = entry->ai_next) {
      Endpoint endpoint;
      if ((entry->ai_family == AF_INET) != ipv4) continue;
      if (entry->ai_addrlen > endpoint.native.size()) continue;
      endpoint.size = static_cast<std::uint32_t>(entry->ai_addrlen);
      std::memcpy(endpoint.native.data(), entry->ai_addr, endpoint.size);
      endpoints.push_back(endpoint);
    }
  }
  freeaddrinfo(found);
  if (endpoints.empty()) return Error{"the host '" + address.host + "' has no address"};
  return endpoints;
}

Socket::~Socket() {
  if (*this) native::close(to_native(handle_));
}

Result<Socket> Socket::open(const Endpoint& endpoint) {
  Socket socket{static_cast<std::intptr_t>(native::open(family_of(endpoint), SOCK_STREAM))};
  if (!socket) return socket_error();
  return socket;
}

Result<Socket> Socket::listen(const Endpoint& endpoint) {
  Result<Socket> socket = open(endpoint);
  if (!socket) return socket;
  set_option(socket->handle_, SOL_SOCKET, native::exclusive_address, 1);
  const native::Handle handle = to_native(socket->handle_);
  if (::bind(handle, as_sockaddr(endpoint), static_cast<socklen_t>(endpoint.size)) != 0 ||
      ::listen(handle, SOMAXCONN) != 0) {
    if (native::last_error() != native::address_in_use) return socket_error();
    return Error{"the port is in use; close the other console, or choose another port"};
  }
  return socket;
}

Result<Socket> Socket::dial(const Endpoint& endpoint) {
  Result<Socket> socket = open(endpoint);
  if (!socket) return socket;
  socket->tune_stream();
  // Keep-alives rest while data is unacknowledged, which would leave a paused game standing for a
  // quarter of an hour after its cable was pulled. Windows gives up soon enough by itself.
#if defined(TCP_USER_TIMEOUT)
  set_option(socket->handle_, IPPROTO_TCP, TCP_USER_TIMEOUT, 10'000);
#elif defined(TCP_RXT_CONNDROPTIME)
  set_option(socket->handle_, IPPROTO_TCP, TCP_RXT_CONNDROPTIME, 10);
#endif
  if (::connect(to_native(socket->handle_), as_sockaddr(endpoint),
                static_cast<socklen_t>(endpoint.size)) != 0 &&
      !native::try_again(native::last_error())) {
    return socket_error();
  }
  return socket;
}

Status Socket::connected() const {
  int error = 0;
  auto size = static_cast<socklen_t>(sizeof error);
  getsockopt(to_native(handle_), SOL_SOCKET, SO_ERROR, reinterpret_cast<char*>(&error), &size);
  if (error != 0) return socket_error(error);
  // Dialling a free port in the ephemeral range can connect a socket to itself.
  if (local().address() == remote().address()) return Error{"connection refused"};
  return {};
}

Result<Socket> Socket::accept() {
  Socket socket{static_cast<std::intptr_t>(native::accept(to_native(handle_)))};
  if (socket) {
    socket.tune_stream();
  } else if (!native::try_again(native::last_error())) {
    return socket_error();
  }
  return socket;
}

// A peer that vanishes without a word is noticed within about ten seconds. One that stands in a
// debugger is kept, since its kernel still answers.
void Socket::tune_stream() {
  set_option(handle_, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(handle_, SOL_SOCKET, SO_KEEPALIVE, 1);
#if defined(TCP_KEEPIDLE)
  set_option(handle_, IPPROTO_TCP, TCP_KEEPIDLE, 5);
#elif defined(TCP_KEEPALIVE)
  set_option(handle_, IPPROTO_TCP, TCP_KEEPALIVE, 5);
#endif
#if defined(TCP_KEEPINTVL) && defined(TCP_KEEPCNT)
  set_option(handle_, IPPROTO_TCP, TCP_KEEPINTVL, 1);
  set_option(handle_, IPPROTO_TCP, TCP_KEEPCNT, 5);
#endif
}

void Socket::keep_queue_short() {
#ifdef TCP_NOTSENT_LOWAT
  set_option(handle_, IPPROTO_TCP, TCP_NOTSENT_LOWAT, 32 << 10);
#endif
}

Endpoint Socket::local() const { return query_endpoint(handle_, getsockname); }
Endpoint Socket::remote() const { return query_endpoint(handle_, getpeername); }

Result<std::size_t> Socket::read(std::span<std::byte> target, int flags) {
  if (target.empty()) return std::size_t{0};
  const auto size = static_cast<int>(std::min<std::size_t>(target.size(), 1 << 30));
  const auto count = recv(to_native(handle_), reinterpret_cast<char*>(target.data()), size, flags);
  if (count > 0) return static_cast<std::size_t>(count);
  if (count == 0) return Error{"the connection was closed"};
  if (native::try_again(native::last_error())) return std::size_t{0};
  return socket_error();
}

Result<std::size_t> Socket::receive(std::span<std::byte> target) { return read(target, 0); }
Result<std::size_t> Socket::peek(std::span<std::byte> target) { return read(target, MSG_PEEK); }

Result<std::size_t> Socket::send(std::span<const ByteSpan> pieces) {
  const std::ptrdiff_t count = native::send(to_native(handle_), pieces);
  if (count >= 0) return static_cast<std::size_t>(count);
  if (native::try_again(native::last_error())) return std::size_t{0};
  return socket_error();
}

std::pair<Socket, Socket> Socket::pair() {
  const auto [first, second] = native::open_pair();
  return {Socket{static_cast<std::intptr_t>(first)}, Socket{static_cast<std::intptr_t>(second)}};
}

Waker::Waker() { std::tie(reader_, writer_) = Socket::pair(); }

void Waker::wake() {
  const std::byte signal{};
  // If the pair is full, a wake-up is already waiting.
  if (writer_) (void)writer_.send(ByteSpan{&signal, 1});
}

Readiness wait(const Socket& socket, bool writing, Waker& waker, Clock::time_point deadline) {
  std::array<pollfd, 2> entries{};
  unsigned count = 0;
  const auto watch = [&](const Socket& watched, int events) -> const pollfd* {
    if (!watched) return nullptr;
    entries[count] = {to_native(watched.handle_), static_cast<short>(events), 0};
    return &entries[count++];
  };
  const pollfd* link = watch(socket, writing ? POLLIN | POLLOUT : POLLIN);
  const pollfd* alarm = watch(waker.reader_, POLLIN);
  // A process that is out of descriptors has no working Waker, and has to look for itself.
  if (!alarm) deadline = std::min(deadline, Clock::now() + std::chrono::milliseconds(20));
  if (count == 0) {
    std::this_thread::sleep_until(deadline);
  } else {
    native::poll(entries.data(), count, milliseconds_until(deadline));
  }

  Readiness ready{.woken = !alarm || alarm->revents != 0};
  if (link) {
    ready.readable = (link->revents & ~POLLOUT) != 0;
    ready.writable = (link->revents & POLLOUT) != 0;
  }
  if (alarm && ready.woken) {
    std::array<std::byte, 512> signals;
    (void)waker.reader_.receive(signals);
  }
  return ready;
}

}  // namespace vitrine::wire
