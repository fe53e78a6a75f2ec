// Finding a reader of events or changes again: after a restore, or when it is made anew.
//
// A reader whose place in the source has moved since a save borrows the position of the next saved
// one of its name. That stays where it is, in case its true owner is yet to come.
#pragma once

#include "game/snapshot/progress.hpp"

#include <vitrine/detail/call_site.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::detail::inline ecs {

// A saved reader that the program has not made again by then is taken to be gone. The count starts
// once each saved Schedule has run.
inline constexpr std::uint32_t frames_to_claim = 600;

[[nodiscard]] std::uint64_t hash_name(std::string_view name, std::uint64_t seed = 0);
// "game.cpp:12". Both leave out the folder, which differs from one machine to the next.
[[nodiscard]] std::string describe_site(const CallSite& site);
[[nodiscard]] std::uint64_t hash_site(const CallSite& site);

// The lowest that is not among those taken.
[[nodiscard]] std::uint32_t free_slot(std::vector<std::uint32_t> taken);

inline constexpr std::size_t unmatched = ~std::size_t{0};
// For each of `live`, its place in `saved`.
[[nodiscard]] std::vector<std::size_t> match_bookmarks(std::span<const Bookmark> live,
                                                       std::span<const Bookmark> saved);

}  // namespace vitrine::detail::inline ecs
