// The text of a Rewound for a rewind that has worked, but not for every value. A console of release
// 1.0 shows any text as a problem, and so does not take it for a plain success either.
#pragma once

#include <string>
#include <string_view>

namespace vitrine::wire {

inline constexpr std::string_view rewound_in_part = "rewound, but could not bring back ";

[[nodiscard]] inline std::string rewind_answer(const std::string& unrestored) {
  return unrestored.empty() ? "" : std::string(rewound_in_part) + unrestored;
}

[[nodiscard]] inline bool has_rewound(std::string_view answer) {
  return answer.empty() || answer.starts_with(rewound_in_part);
}

}  // namespace vitrine::wire
