// How a long job tells of itself, and learns that it should stop.
#pragma once

#include <vitrine/log_level.hpp>
#include <vitrine/status.hpp>

#include <functional>
#include <string>
#include <string_view>

namespace vitrine::project {

struct Message {
  LogLevel level = LogLevel::info;
  std::string line_of_output;  // as the tool wrote it
  // Where it points, if it does. `file` is absolute, or relative to the project's folder.
  std::string file;
  int line = 0;
  int column = 0;
  std::string text;  // without the place and the level
};

// Moves "file:12:5: ", "file:12: " or "file(12,5): " from the start of `text` into `message`.
bool take_place(std::string_view& text, Message& message);
// Understands GCC, Clang, MSVC, linkers, CMake, Lua and scene files. Any other line is `info`.
[[nodiscard]] Message parse_message(std::string_view line_of_output);

// Each is called on the job's thread.
struct Reporter {
  // `fraction` is of the whole job, from 0 to 1.
  std::function<void(std::string_view step, double fraction)> on_progress = [](auto, auto) {};
  std::function<void(const Message&)> on_message = [](const auto&) {};
  // Asked many times a second. After true, the job stops its tools and fails with "cancelled".
  std::function<bool()> wants_cancel = [] { return false; };

  void say(LogLevel level, const std::string& text) const;
  // The job's failure, if it should stop.
  Status go_on() const;
  // For a part of the job, which takes up its progress from `from` to `to`.
  [[nodiscard]] Reporter part(double from, double to) const;
};

}  // namespace vitrine::project
