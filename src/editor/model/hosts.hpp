// A Session's two hosts, each under a project::Supervisor. What is the editor's own is here:
// requests and their answers, the log, and replacing an edit host that has died or hangs.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "base/guards.hpp"
#include "editor/model/session.hpp"
#include "project/supervisor/supervisor.hpp"

namespace vitrine::editing {

// Calls to the Session's user wait here until the Session is consistent, so that they may call it
// in turn.
using Notices = std::deque<std::function<void()>>;

// A text in the form "file:line: text" points there.
[[nodiscard]] LogLine with_place(LogLine line);

class Hosts : detail::Immovable {
 public:
  struct Owner {
    std::function<void()> edit_host_is_new;  // It needs the whole scene.
    std::function<void(HostRole, Message)> deliver;
    std::function<void(LogLine)> log;
  };

  Hosts(const SessionOptions& options, Notices& notices, Owner owner);

  void poll();
  [[nodiscard]] HostStatus status(HostRole role) const;
  void send(HostRole role, Message message);
  // Gives the number for a request, which the caller then sends.
  std::uint64_t await_answer(HostRole role, Session::Reply done);
  // Waits for the edit host's answer.
  Status check(ValueCheck values);

  Status set_library(const std::string& library);
  void restart_edit_host();
  // After it has failed: the scene has changed, which may have been the cure.
  void retry_edit_host();
  Status play(Play game);
  void stop();

 private:
  using Clock = std::chrono::steady_clock;
  struct Seat {
    project::Supervisor supervisor;
    std::map<std::uint64_t, Session::Reply> requests;
    std::string problem;
  };

  Seat& seat(HostRole role) { return role == HostRole::edit ? edit_ : play_; }
  project::SupervisorOptions supervision_of(HostRole role);
  void on_new_host(HostRole role);
  void take(HostRole role, Message message);
  void tell(LogLevel level, const std::string& text);

  void start_edit_host(project::SharedFile library);
  bool edit_host_hangs();
  void lose_edit_host(const std::string& what);

  const SessionOptions& options_;
  Notices& notices_;
  Owner owner_;
  project::RunFolder files_;
  project::SharedFile library_;
  Play game_;
  Seat edit_;
  Seat play_;
  std::uint64_t last_request_ = 0;

  // Of the edit host
  std::optional<project::Ending> ending_;  // that check() has seen, for poll()
  std::uint64_t awaited_ = 0;              // check()'s request
  std::optional<Answer> verdict_;
  int failures_ = 0;  // in a row
  Clock::time_point heard_at_;
  std::optional<Clock::time_point> running_since_;
  std::optional<Clock::time_point> pinged_at_;  // until it says anything
};

}  // namespace vitrine::editing
