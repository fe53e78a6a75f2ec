// An invitation is "VERSION PORT SECRET". The host's first packet repeats it, and each later packet
// is a message.
#include "project/host_link/link.hpp"

#include <cstdio>
#include <random>

#include "base/bytes.hpp"
#include "base/text/text.hpp"
#include "game/wire/process.hpp"

namespace vitrine::host_link {
namespace {

constexpr unsigned link_version = 2;
constexpr std::chrono::seconds time_to_prove{5};

Result<wire::Socket> on_loopback(Result<wire::Socket> (*open)(const wire::Endpoint&),
                                 std::uint16_t port) {
  const auto endpoints = wire::resolve({"127.0.0.1", port});
  Result<wire::Socket> socket = endpoints ? open(endpoints->front()) : endpoints.error();
  if (!socket) return Error{"cannot link to a host over 127.0.0.1: " + socket.error().message};
  return socket;
}

std::string new_secret() {
  std::random_device device;
  std::array<std::uint32_t, 4> words{};
  for (std::uint32_t& word : words) word = device();
  return text::hex_text(std::as_bytes(std::span(words)));
}

}  // namespace

Result<std::unique_ptr<Link>> Link::listen(LinkEvents events) {
  Result<wire::Socket> socket = on_loopback(wire::Socket::listen, 0);
  if (!socket) return socket.error();
  const std::string invitation = std::to_string(link_version) + ' ' +
                                 std::to_string(socket->local().address().port) + ' ' +
                                 new_secret();
  return std::unique_ptr<Link>(new Link(std::move(*socket), true, invitation, std::move(events)));
}

Result<std::unique_ptr<Link>> Link::dial(const std::string& invitation, LinkEvents events) {
  unsigned version = 0;
  unsigned short port = 0;
  if (std::sscanf(invitation.c_str(), "%9u %5hu", &version, &port) != 2)
    return Error{"only `vitrine run` and `vitrine edit` can start a host this way"};
  if (version != link_version)
    return Error{"this host and the program that started it are from different versions"};
  Result<wire::Socket> socket = on_loopback(wire::Socket::dial, port);
  if (!socket) return socket.error();
  return std::unique_ptr<Link>(new Link(std::move(*socket), false, invitation, std::move(events)));
}

Link::Link(wire::Socket socket, bool listens, std::string invitation, LinkEvents events)
    : invitation_(std::move(invitation)), events_(std::move(events)) {
  const auto first = std::make_shared<wire::Socket>(std::move(socket));
  thread_ = wire::start_background_thread("host link", [this, first, listens] {
    if (auto channel =
            listens ? await_host(std::move(*first)) : await_supervisor(std::move(*first)))
      serve(*channel);
    {
      const std::lock_guard lock(mutex_);
      closed_ = true;
    }
    changed_.notify_all();
    if (!stopping_ && events_.on_close) events_.on_close();
  });
}

std::optional<wire::Channel> Link::await_host(wire::Socket listener) {
  while (!stopping_) {
    wire::wait(listener, false, waker_, wire::never);
    Result<wire::Socket> caller = listener.accept();
    if (!caller) break;
    if (!*caller) continue;
    wire::Channel channel(std::move(*caller));
    const Clock::time_point deadline = Clock::now() + time_to_prove;
    Result<std::optional<wire::Packet>> proof = channel.receive();
    for (; proof && !*proof && !stopping_ && Clock::now() < deadline; proof = channel.receive())
      wire::wait(channel.socket(), false, waker_, deadline);
    if (proof && *proof && detail::same_bytes((*proof)->payload, detail::text_bytes(invitation_)))
      return channel;
  }
  return std::nullopt;
}

std::optional<wire::Channel> Link::await_supervisor(wire::Socket socket) {
  for (wire::Readiness ready; !stopping_ && !ready.writable && !ready.readable;)
    ready = wire::wait(socket, true, waker_, wire::never);
  if (!socket.connected()) return std::nullopt;
  wire::Channel channel(std::move(socket));
  const detail::Bytes proof = detail::text_bytes(invitation_);
  channel.send({.payload = {proof.begin(), proof.end()}});
  return channel;
}

void Link::serve(wire::Channel& channel) {
  channel.lift_limits();
  for (;;) {
    const bool last_turn = stopping_;
    write(channel);
    if (!read(channel) || last_turn) return;
    wire::wait(channel.socket(), !channel.drained(), waker_,
               stopping_ ? Clock::now() : wire::never);
  }
}

void Link::write(wire::Channel& channel) {
  const std::lock_guard lock(mutex_);
  for (Message& message : outgoing_) channel.send({.payload = std::move(message)});
  outgoing_.clear();
  // read() finds out about a failure, after what the other side said before it went.
  static_cast<void>(channel.flush());
  backlog_ = channel.queued() - channel.sent();
  changed_.notify_all();
}

bool Link::read(wire::Channel& channel) {
  for (;;) {
    Result<std::optional<wire::Packet>> packet = channel.receive();
    if (!packet || !*packet) return static_cast<bool>(packet);
    {
      const std::lock_guard lock(mutex_);
      incoming_.push_back(std::move((*packet)->payload));
    }
    changed_.notify_all();
    if (events_.on_message) events_.on_message();
  }
}

void Link::send(Message message) {
  {
    const std::lock_guard lock(mutex_);
    if (closed_) return;
    backlog_ += message.size();
    outgoing_.push_back(std::move(message));
  }
  waker_.wake();
}

std::optional<Message> Link::receive(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  if (deadline > Clock::now())
    changed_.wait_until(lock, deadline, [&] { return !incoming_.empty(); });
  if (incoming_.empty()) return std::nullopt;
  Message message = std::move(incoming_.front());
  incoming_.pop_front();
  return message;
}

void Link::flush() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::seconds(1), [&] { return closed_ || backlog_ == 0; });
}

void Link::close() {
  if (stopping_.exchange(true)) return;
  waker_.wake();
  thread_.join();
}

}  // namespace vitrine::host_link
