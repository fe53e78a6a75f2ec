#pragma once

#include "console/hub/event.hpp"
#include "console/hub/game.hpp"
#include "console/hub/record_receiver.hpp"
#include "console/hub/recording_file.hpp"
#include "game/recording/ring.hpp"
#include "game/wire/messages.hpp"

#include <vitrine/status.hpp>

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace vitrine::hub {

struct BreakpointState {
  wire::Breakpoint breakpoint;
  std::string label;
  bool enabled = true;
  std::uint64_t hits = 0;
};

// A game's past, and the ways to stop it and turn it back. It lives as long as its Connection, and
// the same rules hold: any thread may call anything, and answers come as Events. A call that the
// game cannot serve fails with the reason that Connection::lacks() gives. Only the calls that start
// or end something can wait. It keeps a ring like the game's, and fills it with the same records.
class TimeTravel {
 public:
  // Of the Connection, which calls this class only with no lock of its own held.
  struct Owner {
    std::function<std::optional<std::string>(Capability)> lacks;
    std::function<void(wire::ToGame)> send;
    std::function<void(EventKind, std::string)> announce;
  };

  explicit TimeTravel(Owner owner) : owner_(std::move(owner)) {}

  // Switches the game's recorder on, and keeps past() up with it. With `detail` it notes who wrote
  // each value. Switching off leaves past() as it is, and the game as its own options have it.
  Status follow(bool on, bool detail);
  // The frames that the game remembers; never null. Each call may give a later Recording.
  [[nodiscard]] std::shared_ptr<const recording::Recording> past() const;

  // Streams frames to a .vrec file, until stop_file(), its limit, or the game's end. It needs no
  // follow(). A file that is there already is replaced once the first frame is on disk.
  Status start_file(FileRequest request);
  // Waits for the frames that the game has played by now, for as long as they keep coming. The file
  // is complete when this returns. Not for an EventHandler.
  void stop_file();
  [[nodiscard]] RecordingState state() const;

  // Returns its id. It holds from the end of the game's current frame, or at once if it is paused.
  Result<std::uint64_t> add_breakpoint(wire::Breakpoint breakpoint, std::string label);
  void remove_breakpoint(std::uint64_t id);
  void enable_breakpoint(std::uint64_t id, bool on);
  [[nodiscard]] std::vector<BreakpointState> breakpoints() const;
  // The latest. The game is then paused, and Connection::run() lets it go on.
  [[nodiscard]] std::optional<wire::BreakpointHit> hit() const;

  // Puts the game back to the end of a frame of past(), and leaves it paused there. A game that
  // stands within a frame finishes it first. It ends in `rewound`.
  Status rewind(std::uint64_t serial);

 private:
  friend class Connection;
  using Lock = std::unique_lock<std::mutex>;

  // From the connection's thread. An error ends the connection.
  Status on_bytes(const wire::RecordingBytes& message);
  void on_last_frame(const wire::LastFrame& message);
  // `vanished`: the game went without a word.
  void on_link_ended(bool vanished);
  void on_misuse(const wire::Misuse& misuse);
  void on_hit(wire::BreakpointHit hit);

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
  bool end_unchecked_ = false;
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
