#include "project/build/report.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace vitrine::project {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Removes such as ":12" from the end of `text`.
bool take_last_number(std::string_view& text, char mark, int& number) {
  const std::size_t at = text.find_last_not_of("0123456789");
  if (at == std::string_view::npos || text[at] != mark) return false;
  if (std::from_chars(text.data() + at + 1, text.data() + text.size(), number).ec != std::errc{})
    return false;
  text = text.substr(0, at);
  return true;
}

bool take_level(std::string_view& text, LogLevel& level) {
  constexpr std::array<std::pair<std::string_view, LogLevel>, 4> words{
      {{"fatal error", LogLevel::error},
       {"error", LogLevel::error},
       {"warning", LogLevel::warning},
       {"note", LogLevel::info}}};
  for (const auto& [word, meant] : words) {
    std::string_view rest = text;
    // MSVC puts a code after the word.
    if (!take_prefix(rest, word)) continue;
    if (!take_prefix(rest, ": ") && !(rest.starts_with(" C") && take_prefix(rest, " "))) continue;
    text = rest;
    level = meant;
    return true;
  }
  return false;
}

// "CMake Error at CMakeLists.txt:4 (add_library):"
bool read_cmake_heading(std::string_view text, Message& message) {
  if (!text.starts_with("CMake Error") && !text.starts_with("CMake Warning")) return false;
  message.level = text.starts_with("CMake Error") ? LogLevel::error : LogLevel::warning;
  const std::size_t at = text.find(" at ");
  if (at == std::string_view::npos) return true;
  std::string_view place = text.substr(at + 4);
  place = place.substr(0, place.ends_with("):") ? place.rfind(" (") : place.rfind(':'));
  if (take_last_number(place, ':', message.line)) message.file = place;
  return true;
}

}  // namespace

bool take_place(std::string_view& text, Message& message) {
  std::string_view file = text.substr(0, text.find(": "));
  const std::size_t length = file.size() + 2;
  const bool bracketed = file.ends_with(')');
  if (bracketed) file.remove_suffix(1);
  int line = 0;
  int column = 0;
  const bool has_number = take_last_number(file, bracketed ? ',' : ':', column);
  if (!take_last_number(file, bracketed ? '(' : ':', line)) {
    if (bracketed || !has_number) return false;
    line = std::exchange(column, 0);
  }
  if (length > text.size() || file.starts_with(' ') || file.find_first_of("./") == file.npos)
    return false;
  message.file = file;
  message.line = line;
  message.column = column;
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ', length)));
  return true;
}

Message parse_message(std::string_view line_of_output) {
  Message message{.line_of_output = std::string(line_of_output),
                  .text = std::string(line_of_output)};
  if (read_cmake_heading(line_of_output, message)) return message;
  if (line_of_output.starts_with(' ') || line_of_output.starts_with("In file included")) {
    return message;
  }
  std::string_view rest = line_of_output;
  for (const std::string_view source : {"[engine] ", "[game] ", "[lua] "})
    take_prefix(rest, source);
  bool has_level = take_level(rest, message.level);
  if (take_place(rest, message)) {
    has_level = has_level || take_level(rest, message.level);
    const bool is_context = rest.starts_with("required ") || rest.starts_with("in ");
    if (!has_level) message.level = is_context ? LogLevel::info : LogLevel::error;
  } else if (!has_level) {
    for (const std::string_view sign :
         {": error", ": fatal error", "undefined reference", "multiple definition"}) {
      if (rest.find(sign) != std::string_view::npos) message.level = LogLevel::error;
    }
  }
  message.text = rest;
  return message;
}

void Reporter::say(LogLevel level, const std::string& text) const {
  const char* prefix = level == LogLevel::error     ? "error: "
                       : level == LogLevel::warning ? "warning: "
                                                    : "";
  on_message({.level = level, .line_of_output = prefix + text, .text = text});
}

Status Reporter::go_on() const {
  if (wants_cancel()) return Error{"cancelled"};
  return {};
}

Reporter Reporter::part(double from, double to) const {
  Reporter scaled = *this;
  scaled.on_progress = [whole = on_progress, from, to](std::string_view step, double fraction) {
    whole(step, from + (to - from) * fraction);
  };
  return scaled;
}

}  // namespace vitrine::project
