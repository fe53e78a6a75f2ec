// What a game tells a console about itself, besides snapshots.
#pragma once

#include <vitrine/log_level.hpp>
#include <vitrine/source.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace vitrine::wire {

// What a console can follow. The numbers are part of the protocol.
enum class Feed : std::uint8_t { rows = 0, watches = 1, statistics = 2, systems = 3, matches = 4 };
inline constexpr std::size_t feed_count = 5;
inline constexpr std::size_t max_listed_matches = 65536;
inline constexpr std::size_t max_followed_entities = 4096;  // for rows, and for watches

struct Statistics {
  std::uint64_t frame = 0;
  std::uint64_t entities = 0;
  std::uint64_t components = 0;  // instances
  std::uint64_t bytes = 0;       // with heap_bytes
  std::uint64_t heap_bytes = 0;  // what the components' strings and vectors own
  bool heap_estimated = false;   // from a sample, since counting all would have stalled the game
};

struct SystemsReport {
  std::uint64_t frame = 0;
  std::vector<SystemInfo> systems;
};

struct RunState {
  bool paused = false;
  std::uint64_t frame = 0;
  std::string next_system;  // Where a paused game stands; empty at the end of a frame.
  std::vector<std::string> systems_off;
};

// The numbers are part of the protocol.
enum class RunCommand : std::uint8_t { pause = 0, resume = 1, step_frame = 2, step_system = 3 };

// A wrong call of the game's own, after which it can only end.
struct Misuse {
  std::string message;
  std::string system;             // or scope, that was running; empty if none was
  std::uint64_t frame = 0;        // the last that the game finished
  std::string last_edit;          // that any console made, in words; empty if none has
  bool stands = false;            // The game waits for the console. If not, it ends at once.
  std::uint64_t patience_ms = 0;  // How long it waits while no console holds it.
};

// The message and the last edit, as a recording keeps them.
[[nodiscard]] std::string crash_cause(const Misuse& misuse);
// All of it in one line.
[[nodiscard]] std::string to_string(const Misuse& misuse);

struct LogLine {
  std::int64_t unix_time_us = 0;
  LogLevel level = LogLevel::info;
  std::string text;
};

}  // namespace vitrine::wire
