// Keeps a game alive through new code, for `vitrine run` and for the editor.
//
// New code gets a new process. While the old host runs on, the new one loads the library; then the
// old one saves its World and stands still, and the new one loads it. Only when that has run a
// frame does the old one leave. Its library and its save stay, to fall back on after a later crash.
#pragma once

#include "base/guards.hpp"
#include "project/build/report.hpp"
#include "project/supervisor/host_process.hpp"

namespace vitrine::project {

enum class HandOver : std::uint8_t { failed, afresh, with_state };

struct SupervisorOptions {
  HostOptions host;
  std::string subject = "the game";  // of its messages
  std::function<void(LogLevel, const std::string&)> say;
  std::function<void(HandOver)> on_hand_over;  // once it is over
  std::function<void()> on_new_host;           // Optional. host() is another, or none.
};

struct Ending {
  bool well = true;
  std::string text;  // "the game crashed (signal 11, Segmentation fault)"
};

// For one thread, which must call poll(). Only quit() waits for a host.
class Supervisor : detail::Immovable {
 public:
  Supervisor(RunFolder& files, SupervisorOptions options)
      : files_(files), options_(std::move(options)) {}

  // In place of the present host, if there is one, and from the World in `state`, if there is one.
  Status start(SharedFile library, const SharedFile& state = {});
  // Needs a host, which goes on until its successor runs.
  Status hand_over(SharedFile library);
  // Waits at most `patience` for output. After an Ending, call start() or stop().
  [[nodiscard]] std::optional<Ending> poll(std::chrono::milliseconds patience = {});
  // Asks the game to end. One that does not is killed, which counts as ending well.
  [[nodiscard]] Ending quit();
  void stop();

  [[nodiscard]] HostProcess* host() const { return host_.get(); }
  [[nodiscard]] bool hands_over() const { return successor_ || predecessor_; }

 private:
  using Time = host_link::Clock::time_point;
  struct Fallback {
    SharedFile library;
    SharedFile state;
    Time saved_at;
  };
  struct Successor {
    std::unique_ptr<HostProcess> host;
    Fallback from;  // It has no state until the present host has been asked for one.
    bool begun = false;
    bool told_of_waiting = false;
  };
  struct Predecessor {
    std::unique_ptr<HostProcess> host;
    Time deadline;
    HandOver outcome;
  };

  void begin(HostProcess& host, const SharedFile& state) const;
  void seat(std::unique_ptr<HostProcess> host);
  [[nodiscard]] Ending ending() const;

  Status advance_successor();
  Status pass_state();
  void take_over();
  void drop_successor();
  void see_predecessor_off();

  std::optional<Ending> mend_trouble();
  void finish_falling_back();

  RunFolder& files_;
  const SupervisorOptions options_;
  std::deque<Fallback> fallbacks_;
  std::optional<Fallback> falling_back_to_;  // until the host that was started from it runs
  std::string first_trouble_;                // which led to that
  host_link::Place place_;
  bool warned_of_hang_ = false;
  std::unique_ptr<HostProcess> host_;
  std::optional<Successor> successor_;
  std::optional<Predecessor> predecessor_;
};

}  // namespace vitrine::project
