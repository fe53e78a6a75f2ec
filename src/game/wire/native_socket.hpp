// The differences between POSIX sockets and Winsock, for socket.cpp alone.
#pragma once

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>
#include <cerrno>
#endif

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace vitrine::wire::native {

inline constexpr std::size_t max_pieces = 64;

#ifdef _WIN32

using Handle = SOCKET;
inline constexpr int address_in_use = WSAEADDRINUSE;
inline constexpr int exclusive_address = SO_EXCLUSIVEADDRUSE;

inline void start() {
  [[maybe_unused]] static const int started = [] {
    WSADATA data;
    return WSAStartup(MAKEWORD(2, 2), &data);
  }();
}
inline int last_error() { return WSAGetLastError(); }
inline bool try_again(int error) { return error == WSAEWOULDBLOCK || error == WSAEINTR; }
inline void close(Handle handle) { closesocket(handle); }
inline int poll(pollfd* entries, unsigned count, int milliseconds) {
  return WSAPoll(entries, count, milliseconds);
}

inline Handle prepare(Handle handle) {
  if (handle == INVALID_SOCKET) return handle;
  u_long on = 1;
  ioctlsocket(handle, FIONBIO, &on);
  SetHandleInformation(reinterpret_cast<HANDLE>(handle), HANDLE_FLAG_INHERIT, 0);
  return handle;
}
inline Handle open(int family, int type) { return prepare(::socket(family, type, 0)); }
inline Handle accept(Handle listener) { return prepare(::accept(listener, nullptr, nullptr)); }

inline std::ptrdiff_t send(Handle handle, std::span<const std::span<const std::byte>> pieces) {
  std::array<WSABUF, max_pieces> buffers;
  const std::size_t count = std::min(pieces.size(), max_pieces);
  for (std::size_t i = 0; i < count; ++i) {
    buffers[i].buf = const_cast<char*>(reinterpret_cast<const char*>(pieces[i].data()));
    buffers[i].len = static_cast<ULONG>(pieces[i].size());
  }
  DWORD sent = 0;
  const int failed =
      WSASend(handle, buffers.data(), static_cast<DWORD>(count), &sent, 0, nullptr, nullptr);
  return failed ? -1 : static_cast<std::ptrdiff_t>(sent);
}

// Winsock polls only sockets, so the pair is two datagram sockets that know only each other.
inline std::array<Handle, 2> open_pair() {
  start();
  const std::array<Handle, 2> pair{open(AF_INET, SOCK_DGRAM), open(AF_INET, SOCK_DGRAM)};
  std::array<sockaddr_in, 2> addresses{};
  int size = sizeof(sockaddr_in);
  for (std::size_t i = 0; i < 2; ++i) {
    addresses[i].sin_family = AF_INET;
    addresses[i].sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    ::bind(pair[i], reinterpret_cast<sockaddr*>(&addresses[i]), size);
    getsockname(pair[i], reinterpret_cast<sockaddr*>(&addresses[i]), &size);
  }
  ::connect(pair[0], reinterpret_cast<sockaddr*>(&addresses[1]), size);
  ::connect(pair[1], reinterpret_cast<sockaddr*>(&addresses[0]), size);
  return pair;
}

#else

using Handle = int;
inline constexpr int address_in_use = EADDRINUSE;
// Lets a console restart at once. Unlike on Windows, it lets nobody share the port.
inline constexpr int exclusive_address = SO_REUSEADDR;

inline void start() {}
inline int last_error() { return errno; }
inline bool try_again(int error) {
  return error == EAGAIN || error == EINTR || error == EINPROGRESS;
}
inline void close(Handle handle) { ::close(handle); }
inline int poll(pollfd* entries, unsigned count, int milliseconds) {
  return ::poll(entries, count, milliseconds);
}

#ifdef __linux__
// Set at birth, so that no child process of the game can inherit the socket in between.
inline constexpr int birth_flags = SOCK_NONBLOCK | SOCK_CLOEXEC;
inline Handle prepare(Handle handle) { return handle; }
inline Handle accept(Handle listener) { return accept4(listener, nullptr, nullptr, birth_flags); }
#else
inline constexpr int birth_flags = 0;
inline Handle prepare(Handle handle) {
  if (handle < 0) return handle;
  fcntl(handle, F_SETFL, fcntl(handle, F_GETFL) | O_NONBLOCK);
  fcntl(handle, F_SETFD, FD_CLOEXEC);
#ifdef SO_NOSIGPIPE
  const int on = 1;
  setsockopt(handle, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
  return handle;
}
inline Handle accept(Handle listener) { return prepare(::accept(listener, nullptr, nullptr)); }
#endif

inline Handle open(int family, int type) {
  return prepare(::socket(family, type | birth_flags, 0));
}

inline std::ptrdiff_t send(Handle handle, std::span<const std::span<const std::byte>> pieces) {
  std::array<iovec, max_pieces> buffers;
  const std::size_t count = std::min(pieces.size(), max_pieces);
  for (std::size_t i = 0; i < count; ++i) {
    buffers[i] = {const_cast<std::byte*>(pieces[i].data()), pieces[i].size()};
  }
  msghdr message{};
  message.msg_iov = buffers.data();
  message.msg_iovlen = static_cast<decltype(message.msg_iovlen)>(count);
#ifdef MSG_NOSIGNAL
  return sendmsg(handle, &message, MSG_NOSIGNAL);
#else
  return sendmsg(handle, &message, 0);
#endif
}

inline std::array<Handle, 2> open_pair() {
  std::array<Handle, 2> pair{-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM | birth_flags, 0, pair.data()) != 0) return {-1, -1};
  return {prepare(pair[0]), prepare(pair[1])};
}

#endif

}  // namespace vitrine::wire::native
