// What a recording may hold, besides the limits of each state. docs/limits.md has the same figures.
#pragma once

#include "game/snapshot/list_limit.hpp"

#include <cstddef>

namespace vitrine::recording {

inline constexpr detail::ListLimit record_limit{std::size_t{1} << 26, "records"};
inline constexpr detail::ListLimit system_limit{65536, "systems"};
inline constexpr detail::ListLimit system_name_limit{std::size_t{1} << 20,
                                                     "names that systems list"};
inline constexpr detail::ListLimit step_limit{std::size_t{1} << 20, "steps in a frame"};
inline constexpr detail::ListLimit piece_limit{std::size_t{1} << 22, "pieces in a state"};
// A layout may have this many pieces, and more for each byte of the patch and the state before it.
inline constexpr std::size_t max_pieces_without_bytes = 65536;
inline constexpr std::size_t max_pieces_per_byte = 4;

}  // namespace vitrine::recording
