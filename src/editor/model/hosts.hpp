// The lives of a Session's host processes. New code gets a new process, which takes over only once
// it has loaded, and for a game only once it has run a frame from the old one's World.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <memory>

#include "editor/model/host_process.hpp"
#include "project/build/run_folder.hpp"

namespace vitrine::editing {

// Calls to the Session's user wait here until the Session is consistent, so that they may call it
// in turn.
using Notices = std::deque<std::function<void()>>;

class Hosts {
 public:
  struct Owner {
    std::function<void()> edit_host_is_new;  // It needs the whole scene.
    std::function<void(HostRole, Message)> deliver;
    std::function<void(HostRole, LogLine)> log;
  };

  Hosts(const SessionOptions& options, Notices& notices, Owner owner);
  Hosts(const Hosts&) = delete;
  Hosts& operator=(const Hosts&) = delete;

  void poll();
  [[nodiscard]] HostStatus status(HostRole role) const;
  void send(HostRole role, Message message);
  // `make` gets the request's number.
  void ask(HostRole role, const std::function<Message(std::uint64_t)>& make, Session::Reply done);

  Status set_library(const std::string& library);
  void restart_edit_host();
  // After it has failed: the scene has changed, which may have been the cure.
  void retry_edit_host();
  Status play(Play game);
  void stop();

 private:
  struct Seat {
    std::unique_ptr<HostProcess> host;
    std::unique_ptr<HostProcess> successor;
    std::string problem;
  };

  Seat& seat(HostRole role) { return seats_[static_cast<std::size_t>(role)]; }
  Result<SharedFile> new_file(const std::string& ending);
  void start_edit_host(const SharedFile& library);
  void seat_host(HostRole role, std::unique_ptr<HostProcess> host);
  void tell(HostRole role, LogLevel level, const std::string& text);

  // Why it has ended or must, or empty while all is well.
  std::string listen_to(HostProcess& host);
  void take(HostProcess& host, Message message);
  void on_ready(HostProcess& host);
  void on_saved(const Saved& saved);
  void drop_successor(HostRole role, const std::string& why);
  void lose_edit_host(const std::string& why);

  const SessionOptions& options_;
  Notices& notices_;
  Owner owner_;
  std::optional<project::RunFolder> files_;
  SharedFile library_;
  SharedFile saved_world_;  // while a game is handed over
  Play game_;
  std::array<Seat, 2> seats_;
  int failures_ = 0;  // of the edit host, in a row
  std::uint64_t last_request_ = 0;
};

}  // namespace vitrine::editing
