// What `vitrine run` and the host that it supervises say to each other, one line at a time.
//
// Orders go to the host's stdin, and the host ends at once when that does. Reports come on its
// stdout after `report_mark`, among whatever the game prints.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace vitrine::wire::host_words {

inline constexpr std::string_view report_mark = "\x1e\x1evitrine-host ";

// Orders
inline constexpr std::string_view start = "start";
inline constexpr std::string_view resume = "resume";      // FILE
inline constexpr std::string_view attach = "attach";      // Dial the console, after a resume.
inline constexpr std::string_view save = "save";          // FILE; then wait for the next order.
inline constexpr std::string_view carry_on = "carry-on";  // after a save
inline constexpr std::string_view quit = "quit";          // as if the game had asked to
inline constexpr std::string_view leave = "leave";        // Another host has taken over.

// Reports
inline constexpr std::string_view ready = "ready";      // The game's code is loaded.
inline constexpr std::string_view running = "running";  // It has run its first frame.
inline constexpr std::string_view saved = "saved";
inline constexpr std::string_view not_saved = "not-saved";  // WHY
inline constexpr std::string_view hung = "hung";            // SECONDS
inline constexpr std::string_view recovered = "recovered";
inline constexpr std::string_view finished = "finished";  // Whatever its exit status, no crash.

// Both: X Y WIDTH HEIGHT of the window
inline constexpr std::string_view place = "place";

[[nodiscard]] inline std::string line(std::string_view word, std::string_view rest = {}) {
  return std::string(word) + ' ' + std::string(rest);
}

[[nodiscard]] inline std::pair<std::string, std::string> split(std::string_view text) {
  const std::size_t gap = text.find(' ');
  if (gap == std::string_view::npos) return {std::string(text), ""};
  return {std::string(text.substr(0, gap)), std::string(text.substr(gap + 1))};
}

// The layout of a package, beside its program.
inline constexpr std::string_view package_data = "data";
inline constexpr std::string_view package_mark = "packaged.txt";  // in `package_data`

}  // namespace vitrine::wire::host_words
