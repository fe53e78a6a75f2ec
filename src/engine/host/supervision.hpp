// The host's end of project/supervisor, under `vitrine run` and under the editor. Its threads go on
// whatever the game's thread does, so a game that hangs is still reported, and still ends with its
// supervisor.
#pragma once

#include "engine/host/arguments.hpp"
#include "project/host_link/link.hpp"
#include "project/host_link/orders.hpp"

namespace vitrine::host {

// It must last as long as the process does.
class Supervision {
 public:
  // A frame that takes more than `patience` seconds is a hang. 0 sets no limit.
  Supervision(std::unique_ptr<host_link::Link> link, double patience);

  [[nodiscard]] host_link::Link& link() { return *link_; }
  template <class T>
  void send(const T& message) {
    link_->send(host_link::pack(message));
  }
  // For messages other than orders.
  [[nodiscard]] host_link::Handlers<>& handlers() { return handlers_; }
  // Waits for the first until the deadline.
  void take_messages(host_link::Clock::time_point deadline = {});

  // A Driver: starts or resumes the game when told to, and takes messages between its frames.
  Status run_game(Game& game, const GameLoop& loop);
  // In place of that, for a host that only shows a scene.
  void stand_by(Game& game);

 private:
  void obey(const host_link::Order& order);
  void attach_probe();
  void save(const std::string& file);
  void report_place();
  void report(const std::function<void(host_link::Report&)>& change);
  // A hang is reported unless this is called again within so many times the patience, or with 0.
  void expect_progress(double allowance);
  // The time for which this Probe holds the game does not count. Null forgets it.
  void excuse(const Probe* probe);
  [[noreturn]] void watch();

  const std::unique_ptr<host_link::Link> link_;
  const double patience_;
  host_link::Handlers<> handlers_;
  Game* game_ = nullptr;
  const GameLoop* loop_ = nullptr;
  std::optional<host_link::Order> begin_;
  bool in_frame_ = false;  // Messages are also taken while the console holds the game.
  bool stands_ = false;
  bool quits_ = false;

  std::mutex mutex_;  // for what the watchdog shares, which follows
  host_link::Report report_;
  const Probe* probe_ = nullptr;
  double limit_ = 0;
  double waited_ = 0;
};

// What `--supervised` and `--editor` do. The process ends at once when its supervisor does.
Status serve_supervisor(const Arguments& arguments);

}  // namespace vitrine::host
