#include "game/ecs/storage/bookmarks.hpp"

#include "base/checksum.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace vitrine::detail::inline ecs {
namespace {

std::string_view file_name_of(const CallSite& site) {
  const std::string_view path = site.file;
  return path.substr(path.find_last_of("/\\") + 1);
}

}  // namespace

std::uint64_t hash_name(std::string_view name, std::uint64_t seed) {
  return hash_bytes(text_bytes(name), seed);
}

std::string describe_site(const CallSite& site) {
  return std::string{file_name_of(site)}.append(":").append(std::to_string(site.line));
}

std::uint64_t hash_site(const CallSite& site) {
  if (site.file == nullptr) return 0;
  return hash_name(file_name_of(site), std::uint64_t{site.line} << 32 | site.column);
}

std::uint32_t free_slot(std::vector<std::uint32_t> taken) {
  std::sort(taken.begin(), taken.end());
  std::uint32_t slot = 0;
  for (const std::uint32_t other : taken) slot += other == slot ? 1 : 0;
  return slot;
}

std::vector<std::size_t> match_bookmarks(std::span<const Bookmark> live,
                                         std::span<const Bookmark> saved) {
  std::vector<std::size_t> places(live.size(), unmatched);
  if (std::ranges::equal(live, saved)) {
    std::iota(places.begin(), places.end(), 0);
    return places;
  }
  std::multimap<Bookmark, std::size_t> open;
  for (std::size_t at = 0; at < saved.size(); ++at) open.emplace(saved[at], at);
  for (std::size_t at = 0; at < live.size(); ++at) {
    const auto found = open.lower_bound(live[at]);
    if (found != open.end() && found->first == live[at]) places[at] = open.extract(found).mapped();
  }
  return places;
}

}  // namespace vitrine::detail::inline ecs
