// Keeps the news of each frame for every clock of fixed steps, until that clock takes a step.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace vitrine::runtime {

// News needs add(const News&). Each clock must collect or take between one post and the next, or it
// counts as gone. It is an aggregate so that it can be saved.
template <class News>
struct Unstepped {
  struct Share {
    std::uint64_t clock = 0;
    bool has_latest = false;
    News news{};
  };

  News latest{};
  std::vector<Share> shares{};

  void post(News news) {
    latest = std::move(news);
    std::erase_if(shares, [](const Share& share) { return !share.has_latest; });
    for (Share& share : shares) share.has_latest = false;
  }

  News& collect(std::uint64_t clock) {
    const auto known = std::ranges::find(shares, clock, &Share::clock);
    Share& share = known != shares.end() ? *known : shares.emplace_back(Share{.clock = clock});
    if (!std::exchange(share.has_latest, true)) share.news.add(latest);
    return share.news;
  }

  [[nodiscard]] News take(std::uint64_t clock) { return std::exchange(collect(clock), {}); }
};

}  // namespace vitrine::runtime
