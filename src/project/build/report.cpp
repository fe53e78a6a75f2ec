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

bool take_number(std::string_view& text, int& number) {
  if (text.starts_with('-')) return false;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) return false;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return true;
}

bool take_level(std::string_view& text, Level& level) {
  constexpr std::array<std::pair<std::string_view, Level>, 4> words{{{"fatal error", Level::error},
                                                                     {"error", Level::error},
                                                                     {"warning", Level::warning},
                                                                     {"note", Level::note}}};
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

// "file:12:5: ", "file:12: " or "file(12,5): "
bool take_place(std::string_view& text, Message& message) {
  const std::size_t last = std::min(text.find(": "), text.size());
  for (std::size_t at = text.find_first_of(":(", 1); at < last;
       at = text.find_first_of(":(", at + 1)) {
    const bool bracketed = text[at] == '(';
    std::string_view rest = text.substr(at + 1);
    int line = 0;
    int column = 0;
    if (!take_number(rest, line)) continue;
    if (std::string_view more = rest;
        take_prefix(more, bracketed ? "," : ":") && take_number(more, column)) {
      rest = more;
    }
    const std::string_view file = text.substr(0, at);
    if (!take_prefix(rest, bracketed ? "): " : ": ") || file.starts_with(' ') ||
        file.find_first_of("./") == std::string_view::npos) {
      continue;
    }
    message.file = file;
    message.line = line;
    message.column = column;
    text = rest.substr(std::min(rest.size(), rest.find_first_not_of(' ')));
    return true;
  }
  return false;
}

// "CMake Error at CMakeLists.txt:4 (add_library):"
bool read_cmake_heading(std::string_view text, Message& message) {
  if (!text.starts_with("CMake Error") && !text.starts_with("CMake Warning")) return false;
  message.level = text.starts_with("CMake Error") ? Level::error : Level::warning;
  const std::size_t at = text.find(" at ");
  const std::size_t colon = text.rfind(':', text.rfind(" ("));
  if (at == std::string_view::npos || colon == std::string_view::npos || colon < at) return true;
  if (std::string_view rest = text.substr(colon + 1); take_number(rest, message.line)) {
    message.file = text.substr(at + 4, colon - at - 4);
  }
  return true;
}

}  // namespace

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
    if (!has_level) message.level = is_context ? Level::note : Level::error;
  } else if (!has_level) {
    for (const std::string_view sign :
         {": error", ": fatal error", "undefined reference", "multiple definition"}) {
      if (rest.find(sign) != std::string_view::npos) message.level = Level::error;
    }
  }
  message.text = rest;
  return message;
}

void Reporter::progress(std::string_view step, double fraction) const {
  if (on_progress) on_progress(step, fraction);
}

void Reporter::message(const Message& message) const {
  if (on_message) on_message(message);
}

void Reporter::say(Level level, const std::string& text) const {
  const char* prefix = level == Level::error     ? "error: "
                       : level == Level::warning ? "warning: "
                                                 : "";
  message({.level = level, .line_of_output = prefix + text, .text = text});
}

Status Reporter::go_on() const {
  if (wants_cancel && wants_cancel()) return Error{"cancelled"};
  return {};
}

Reporter Reporter::part(double from, double to) const {
  Reporter scaled = *this;
  scaled.on_progress = [whole = on_progress, from, to](std::string_view step, double fraction) {
    if (whole) whole(step, from + (to - from) * fraction);
  };
  return scaled;
}

}  // namespace vitrine::project
