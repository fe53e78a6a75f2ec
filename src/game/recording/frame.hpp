// What a recording knows about a frame, besides its values.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace vitrine::recording {

struct FrameSummary {
  // The recorder's own count, which only grows. It also counts frames that were dropped.
  std::uint64_t serial = 0;
  // The game's count at the frame's end. It goes back after a rewind or a World::restore.
  std::uint64_t number = 0;
  // Since the end of the frame before, without pauses. 0 if unknown.
  std::uint64_t duration_ns = 0;
  std::uint64_t entities = 0;
  std::uint64_t dropped_before = 0;  // Frames are missing between the one before and this one.
  bool detailed = false;             // Its steps say who made each change.
  bool rewound = false;              // It is the state that the console rewound the game to.
  // The steps up to a hit, a save or the game's end. Any rest follows, under the same number.
  bool interrupted = false;
};

// The numbers are stored in files.
enum class StepKind : std::uint8_t {
  unknown = 0,  // recorded without detail, or across a gap
  outside = 1,  // code outside any system or scope
  system = 2,
  scope = 3,
  console = 4,
  rewind = 5,
};

// A stretch of a frame in which one party had the World.
struct Step {
  StepKind kind = StepKind::unknown;
  std::string name;  // of a system or scope
  std::uint64_t duration_ns = 0;
  bool changed = false;            // If not, the state after it is the state before it.
  std::int64_t ended_unix_us = 0;  // by the clock of log lines; 0 if unknown
};

// The name of a system or scope, or else "(outside any system)", "(console)", "(rewind)" or
// "(unknown)".
[[nodiscard]] std::string author(const Step& step);

// Components go by their names in snapshots.
struct SystemDescription {
  std::string name;
  std::string phase;
  bool enabled = true;
  bool exclusive = false;          // It may touch more than `reads` and `writes`.
  bool has_query = false;          // If not, it runs once and matches nothing by design.
  bool may_match_nothing = false;  // as declared
  std::vector<std::string> reads;  // without those that it also writes
  std::vector<std::string> writes;
  std::vector<std::string> required;  // by its query
  std::vector<std::string> excluded;
  std::vector<std::string> before;  // systems, as declared
  std::vector<std::string> after;

  bool operator==(const SystemDescription&) const = default;
};

// What a system's queries match at the end of a frame.
struct SystemMatches {
  std::uint64_t entities = 0;
  // Ascending indices into Snapshot::tables of that frame. A damaged file may name any: check them.
  std::vector<std::uint32_t> tables;
};

using SystemList = std::vector<SystemDescription>;

struct FrameDetail {
  // In order. A system appears each time that it ran; other steps only if they changed something.
  std::vector<Step> steps;
  // In running order; never null. Frames share the list for as long as it stays the same.
  std::shared_ptr<const SystemList> systems;
  std::vector<SystemMatches> matches;  // one for each of `systems`
  std::int64_t ended_unix_us = 0;
};

// Frames that the game played after the last one that was recorded.
struct Loss {
  std::uint64_t frames = 0;
  bool at_least = false;  // The game went without saying how far it had come.

  bool operator==(const Loss&) const = default;
};

struct Crash {
  static constexpr int quit = 3;
  static constexpr int illegal_instruction = 4;
  static constexpr int trap = 5;
  static constexpr int aborted = 6;
  static constexpr int bus_error = 7;
  static constexpr int arithmetic_fault = 8;
  static constexpr int bad_access = 11;
  static constexpr int out_of_time = 24;
  static constexpr int file_too_large = 25;
  static constexpr int bad_system_call = 31;

  int signal = 0;           // One of the above, which are Linux's numbers.
  std::string system;       // or scope, that was running; empty if none was
  std::uint64_t frame = 0;  // the last that the game finished
  std::string cause;        // The message of a misuse or an uncaught exception, or empty.
};

}  // namespace vitrine::recording
