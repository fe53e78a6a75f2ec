// How a long job tells of itself, and learns that it should stop.
#pragma once

#include <vitrine/status.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace vitrine::project {

enum class Level : std::uint8_t { info, note, warning, error };

struct Message {
  Level level = Level::info;
  std::string line_of_output;  // as the tool wrote it
  // Where it points, if it does. `file` is absolute, or relative to the project's folder.
  std::string file;
  int line = 0;
  int column = 0;
  std::string text;  // without the place and the level
};

// Understands GCC, Clang, MSVC, linkers, CMake, Lua and scene files. Any other line is `info`.
[[nodiscard]] Message parse_message(std::string_view line_of_output);

// Each is optional, and is called on the job's thread.
struct Reporter {
  // `fraction` is of the whole job, from 0 to 1.
  std::function<void(std::string_view step, double fraction)> on_progress;
  std::function<void(const Message&)> on_message;
  // Asked many times a second. After true, the job stops its tools and fails with "cancelled".
  std::function<bool()> wants_cancel;

  void progress(std::string_view step, double fraction) const;
  void message(const Message& message) const;
  void say(Level level, const std::string& text) const;
  // The job's failure, if it should stop.
  Status go_on() const;
  // For a part of the job, which takes up its progress from `from` to `to`.
  [[nodiscard]] Reporter part(double from, double to) const;
};

}  // namespace vitrine::project
