// The private connection between a supervisor and one host: a wire::Channel on a free loopback
// port, which the host proves its right to with a secret from its environment. A thread moves the
// bytes, so no call waits for the other side. Any thread may send.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "game/wire/channel.hpp"
#include "project/host_link/message.hpp"

namespace vitrine::host_link {

using wire::Clock;

inline constexpr const char* invitation_variable = "VITRINE_SUPERVISOR";

// Both are called on the link's thread.
struct LinkEvents {
  std::function<void()> on_message;
  std::function<void()> on_close;
};

class Link {
 public:
  // The supervisor's end. What is sent before the host has dialled waits for it.
  static Result<std::unique_ptr<Link>> listen(LinkEvents events = {});
  static Result<std::unique_ptr<Link>> dial(const std::string& invitation, LinkEvents events = {});
  ~Link() { close(); }

  [[nodiscard]] const std::string& invitation() const { return invitation_; }

  void send(Message message);
  [[nodiscard]] std::optional<Message> receive(Clock::time_point deadline = {});
  // Waits a second at most, until all that was sent has left or the link has closed.
  void flush();
  // Bytes that have not left yet, for senders that would rather skip a message than queue it.
  [[nodiscard]] std::size_t backlog() const { return backlog_; }
  // All that has arrived by now can still be received.
  void close();

 private:
  Link(wire::Socket socket, bool listens, std::string invitation, LinkEvents events);
  std::optional<wire::Channel> await_host(wire::Socket listener);
  std::optional<wire::Channel> await_supervisor(wire::Socket socket);
  void serve(wire::Channel& channel);
  void write(wire::Channel& channel);
  bool read(wire::Channel& channel);

  const std::string invitation_;
  const LinkEvents events_;
  wire::Waker waker_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Message> incoming_;
  std::vector<Message> outgoing_;
  std::atomic<std::size_t> backlog_{0};
  bool closed_ = false;
  std::atomic<bool> stopping_{false};
  std::thread thread_;
};

}  // namespace vitrine::host_link
