#pragma once

#include "console/hub/event.hpp"
#include "console/hub/game.hpp"
#include "console/hub/record_receiver.hpp"
#include "console/hub/recording_file.hpp"
#include "console/hub/time_travel.hpp"
#include "game/recording/ring.hpp"
#include "game/wire/messages.hpp"

#include <condition_variable>
#include <functional>
#include <mutex>

namespace vitrine::hub {

// A Connection's TimeTravel. It keeps a ring like the game's, and fills it with the same records.
class GamePast final : public TimeTravel {
 public:
  // Of the Connection, which calls this class only with no lock of its own held.
  struct Owner {
    std::function<std::optional<std::string>(Capability)> lacks;
    std::function<void(wire::ToGame)> send;
    std::function<void(EventKind, std::string)> announce;
  };

  explicit GamePast(Owner owner) : owner_(std::move(owner)) {}

  Status follow(bool on, bool detail) override;
  std::shared_ptr<const recording::Recording> past() const override;
  Status start_file(FileRequest request) override;
  void stop_file() override;
  RecordingState state() const override;

  Result<std::uint64_t> add_breakpoint(wire::Breakpoint breakpoint, std::string label) override;
  void remove_breakpoint(std::uint64_t id) override;
  void enable_breakpoint(std::uint64_t id, bool on) override;
  std::vector<BreakpointState> breakpoints() const override;
  std::optional<wire::BreakpointHit> hit() const override;
  Status rewind(std::uint64_t serial) override;

  // From the connection's thread. An error ends the connection.
  Status on_bytes(const wire::RecordingBytes& message);
  void on_last_frame(const wire::LastFrame& message);
  // `vanished`: the game went without a word.
  void on_link_ended(bool vanished);
  void on_misuse(const wire::Misuse& misuse);
  void on_hit(wire::BreakpointHit hit);

 private:
  using Lock = std::unique_lock<std::mutex>;

  // These need `stream_mutex_`.
  void ask_game();
  void keep(const recording::Record& record);
  // True if the file has just ended.
  bool publish_state();
  [[nodiscard]] recording::Closing closing_at(std::uint64_t played, bool at_least) const;
  void end_file(Lock lock, const recording::Closing& closing);

  void send_breakpoints(Lock lock);

  const Owner owner_;

  // Held while the disk is written to, so nothing that only reads takes it. It is taken first.
  std::mutex stream_mutex_;
  bool following_ = false;
  bool detail_ = false;
  wire::Record asked_;
  std::uint64_t streams_ = 0;
  RecordReceiver receiver_;
  std::optional<RecordingFile> file_;
  std::uint64_t files_ = 0;
  Clock::time_point announced_at_;
  std::condition_variable stream_news_;
  std::uint64_t messages_ = 0;
  bool more_waits_ = false;                // as the game last said
  std::uint64_t arrived_ = 0;              // the serial of the stream's last frame
  std::optional<wire::LastFrame> played_;  // A game of release 1.0 never says.
  std::optional<recording::Crash> crash_;
  std::uint64_t last_question_ = 0;
  wire::LastFrame answer_;  // the first to that question

  recording::Ring ring_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const recording::Recording> past_;  // null when out of date
  std::uint64_t changes_ = 0;                                 // of the ring
  recording::Closing closing_;                                // of the ring
  RecordingState state_;
  std::vector<BreakpointState> breakpoints_;
  std::uint64_t last_breakpoint_ = 0;
  std::optional<wire::BreakpointHit> hit_;
};

}  // namespace vitrine::hub
