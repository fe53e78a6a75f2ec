// The private connection between the editor and one host: a loopback socket on a free port, which
// the host proves its right to with a secret from its environment. A thread moves the bytes, so no
// call waits for the other side. Any thread may send.
#pragma once

#include <vitrine/status.hpp>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "engine/editor_link/message.hpp"

namespace vitrine::editing {

inline constexpr const char* invitation_variable = "VITRINE_EDITOR";

// Both are called on the link's thread.
struct LinkEvents {
  std::function<void()> on_message;
  std::function<void()> on_close;
};

class Link {
 public:
  // The editor's end. What is sent before the host has dialled waits for it.
  static Result<std::unique_ptr<Link>> listen(LinkEvents events = {});
  static Result<std::unique_ptr<Link>> dial(const std::string& invitation, LinkEvents events = {});
  ~Link();

  [[nodiscard]] const std::string& invitation() const;

  void send(Message message);
  [[nodiscard]] std::optional<Message> receive(std::chrono::milliseconds patience = {});
  // Waits until all that was sent has left, or the link has closed.
  void flush(std::chrono::milliseconds patience);
  // Bytes that have not left yet, for senders that would rather skip a message than queue it.
  [[nodiscard]] std::size_t backlog() const;

 private:
  class State;
  explicit Link(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace vitrine::editing
