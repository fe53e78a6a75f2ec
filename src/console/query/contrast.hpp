// The two texts of a change, which must not look the same.
#pragma once

#include <string>
#include <utility>

#include "game/match/value.hpp"

namespace vitrine::analysis {

// The value_text() of each. If those are alike, as when both are cut short, it is the first part
// that differs, such as "… state[624]: 1" and "… state[624]: 2", or else their sizes or types.
[[nodiscard]] std::pair<std::string, std::string> contrasting_texts(Value before, Value after,
                                                                    double tolerance = 0);

// Shortens the way along a chain of shared objects, which may have thousands of steps.
[[nodiscard]] std::string without_middle(const std::string& path);

}  // namespace vitrine::analysis
