#include "console/hub/watch_list.hpp"

#include "base/lists.hpp"
#include "console/query/diff.hpp"
#include "console/query/view.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::hub {

void WatchMemory::remember(const GameInfo& game, std::vector<Watch> watches) {
  for (Watch& watch : watches) watch = {watch.entity, WatchState::waiting, watch.added};
  const std::lock_guard lock(mutex_);
  if (watches.empty()) {
    lists_.erase({game.name, game.world});
  } else {
    lists_[{game.name, game.world}] = std::move(watches);
  }
}

std::vector<Watch> WatchMemory::take(const GameInfo& game) {
  const std::lock_guard lock(mutex_);
  auto list = lists_.extract({game.name, game.world});
  return list ? std::move(list.mapped()) : std::vector<Watch>();
}

std::vector<Entity> sorted_entities(const std::vector<Watch>& watches) {
  std::vector<Entity> entities = mapped(watches, &Watch::entity);
  std::sort(entities.begin(), entities.end());
  return entities;
}

std::map<Entity, Watch> updated_watches(const std::vector<Watch>& watches,
                                        std::span<const Entity> asked, Snapshot rows) {
  const auto now = std::make_shared<const Snapshot>(std::move(rows));
  const analysis::View now_view(*now);
  std::map<const Snapshot*, analysis::View> added_views;
  std::map<Entity, Watch> updated;
  for (Watch watch : watches) {
    if (!std::binary_search(asked.begin(), asked.end(), watch.entity)) continue;
    if (now_view.find(watch.entity)) {
      watch.now = now;
      if (!watch.added) watch.added = now;
      const analysis::View& added_view =
          added_views.try_emplace(watch.added.get(), *watch.added).first->second;
      const bool same = analysis::entity_changes(added_view, now_view, watch.entity).empty();
      watch.state = same ? WatchState::unchanged : WatchState::changed;
    } else {
      watch.state = WatchState::destroyed;
    }
    updated.emplace(watch.entity, watch);
  }
  return updated;
}

}  // namespace vitrine::hub
