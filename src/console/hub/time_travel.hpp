#pragma once

#include "game/recording/recording.hpp"
#include "game/wire/breakpoint.hpp"

#include <vitrine/status.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace vitrine::hub {

struct FileRequest {
  std::string path;
  bool detail = true;        // who wrote each value
  bool past = false;         // It starts with the frames that the game still remembers.
  std::uint64_t frames = 0;  // It ends by itself after this many; 0 for no limit.
};

struct RecordingState {
  bool following = false;  // as given to follow()
  bool detail = false;
  std::uint64_t files = 0;  // that have been started
  // Of the file that is being written, or else of the last one.
  bool writing = false;
  std::string path;
  std::uint64_t frames = 0;
  std::uint64_t dropped = 0;            // frames, in gaps
  std::optional<recording::Loss> loss;  // at its end
  bool end_unchecked = false;           // The game is too old to say how far it came.
  std::uint64_t bytes = 0;
  std::string problem;  // Why it ended early: a full disk, a game that was killed, or a loss.
};

struct BreakpointState {
  wire::Breakpoint breakpoint;
  std::string label;
  bool enabled = true;
  std::uint64_t hits = 0;
};

// A game's past, and the ways to stop it and turn it back. It lives as long as its Connection, and
// the same rules hold: any thread may call anything, and answers come as Events. A call that the
// game cannot serve fails with the reason that Connection::lacks() gives. Only the calls that start
// or end something can wait.
class TimeTravel {
 public:
  // Switches the game's recorder on, and keeps past() up with it. With `detail` it notes who wrote
  // each value. Switching off leaves past() as it is, and the game as its own options have it.
  virtual Status follow(bool on, bool detail) = 0;
  // The frames that the game remembers; never null. Each call may give a later Recording.
  [[nodiscard]] virtual std::shared_ptr<const recording::Recording> past() const = 0;

  // Streams frames to a .vrec file, until stop_file(), its limit, or the game's end. It needs no
  // follow(). A file that is there already is replaced once the first frame is on disk.
  virtual Status start_file(FileRequest request) = 0;
  // Waits for the frames that the game has played by now, for as long as they keep coming. The file
  // is complete when this returns. Not for an EventHandler.
  virtual void stop_file() = 0;
  [[nodiscard]] virtual RecordingState state() const = 0;

  // Returns its id. It holds from the end of the game's current frame, or at once if it is paused.
  virtual Result<std::uint64_t> add_breakpoint(wire::Breakpoint breakpoint, std::string label) = 0;
  virtual void remove_breakpoint(std::uint64_t id) = 0;
  virtual void enable_breakpoint(std::uint64_t id, bool on) = 0;
  [[nodiscard]] virtual std::vector<BreakpointState> breakpoints() const = 0;
  // The latest. The game is then paused, and Connection::run() lets it go on.
  [[nodiscard]] virtual std::optional<wire::BreakpointHit> hit() const = 0;

  // Puts the game back to the end of a frame of past(), and leaves it paused there. A game that
  // stands within a frame finishes it first. It ends in `rewound`.
  virtual Status rewind(std::uint64_t serial) = 0;

 protected:
  ~TimeTravel() = default;
};

}  // namespace vitrine::hub
