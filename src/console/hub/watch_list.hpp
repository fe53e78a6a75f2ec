#pragma once

#include "console/hub/game.hpp"

#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace vitrine::hub {

// The watch lists of games that have gone, by name and World. Each passes to one next run.
class WatchMemory {
 public:
  void remember(const GameInfo& game, std::vector<Watch> watches);
  // Each is waiting, and still has the value from when it was added.
  [[nodiscard]] std::vector<Watch> take(const GameInfo& game);

 private:
  mutable std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::vector<Watch>> lists_;
};

[[nodiscard]] std::vector<Entity> sorted_entities(const std::vector<Watch>& watches);

// Those of `watches` that the game was asked about, brought up to date with its answer.
[[nodiscard]] std::map<Entity, Watch> updated_watches(const std::vector<Watch>& watches,
                                                      std::span<const Entity> asked, Snapshot rows);

}  // namespace vitrine::hub
