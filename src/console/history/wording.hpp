// Pieces of the doctor's sentences.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "console/history/walk.hpp"

namespace vitrine::diagnosis {

// "A", "A and B", "A, B and C", "A, B, C, D, E, F and 9 more"
[[nodiscard]] std::string listed(std::span<const std::string> names);
// "the system move", "code outside any system", "the console"; or nothing if it is not known.
[[nodiscard]] std::string doer(const Moment& when);
// " by the system move", or nothing.
[[nodiscard]] std::string by_whom(const Moment& when);
// What goes into Finding::system.
[[nodiscard]] std::string known_system(const Moment& when);
// Whether a type is Vitrine's own, so that no cure may ask for a change to it.
[[nodiscard]] bool is_built_in(std::string_view type_name);

}  // namespace vitrine::diagnosis
