#include "game/ecs/save/net_difference.hpp"

#include "game/ecs/operations.hpp"
#include "game/value/walks.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

// In the hierarchy, from 1 for a root.
struct Depths {
  const Component& child_of;
  std::vector<std::uint32_t> known;  // by index

  std::uint32_t operator()(Entity entity) {
    std::uint32_t depth = 0;
    Entity above = entity;
    for (; above && known[above.index()] == 0; above = first_target(child_of, above)) ++depth;
    if (above) depth += known[above.index()];
    for (Entity step = entity; step != above; step = first_target(child_of, step))
      known[step.index()] = depth--;
    return known[entity.index()];
  }
};

}  // namespace

NetDifference::NetDifference(WorldState& world, const Restorer& restorer) : world_(world) {
  IndexSet renewed;
  for (Component* component : world.registry.in_name_order()) {
    if (!component->hooked) continue;
    if (watched_.empty()) renewed = restorer.losers_of_unsaved();
    Watched& watched = watched_.emplace_back(Watched{component});
    // A tracker has its own copy of plain data.
    if (restorer.rollback().changes_unseen(*component)) {
      watched.all_may_differ = true;
    } else if (restorer.rollback().treatment(*component) != Treatment::left &&
               component->size != 0 &&
               (component->is_observed_at(Moment::set) ||
                (component->tracker && !component->plain))) {
      watched.hashes.resize(world.entities.next_unused);
    }
    const IndexSet keepers =
        restorer.same_entities() ? restorer.keepers_of(*component) : IndexSet{};
    for_each_holder(world, *component, [&](Entity entity, const void* value) {
      const bool is_renewed = component->options.saved && renewed.contains(entity.index());
      if (is_renewed || !keepers.contains(entity.index())) return watched.losers.push_back(entity);
      watched.keepers.insert(entity.index());
      if (!watched.hashes.empty())
        watched.hashes[entity.index()] =
            hash(value::Live(*component->type, value), value::Hashed::addresses);
    });
  }
}

void NetDifference::announce_losses() {
  std::vector<News> losses;
  for (const Watched& watched : watched_) {
    if (!watched.component->is_observed_at(Moment::removed)) continue;
    for (const Entity entity : watched.losers)
      losses.push_back({watched.component, entity, Moment::removed});
  }
  announce(losses, true);
}

void NetDifference::stamp_gains() {
  for (const Watched& watched : watched_) {
    Component& component = *watched.component;
    ChangeTracker* tracker = component.tracker.get();
    const bool hears_additions = component.is_observed_at(Moment::added);
    const bool hears_values = component.is_observed_at(Moment::set);
    for (std::size_t at = 0; tracker != nullptr && at < watched.losers.size(); ++at)
      tracker->removed(watched.losers[at]);
    for_each_holder(world_, component, [&](Entity entity, const void* value) {
      const std::uint32_t index = entity.index();
      const bool is_new = !watched.keepers.contains(index);
      const bool differs =
          !is_new && (watched.all_may_differ ||
                      (!watched.hashes.empty() &&
                       watched.hashes[index] !=
                           hash(value::Live(*component.type, value), value::Hashed::addresses)));
      if (is_new && hears_additions) gains_.push_back({&component, entity, Moment::added});
      if ((is_new || differs) && hears_values) gains_.push_back({&component, entity, Moment::set});
      if (tracker == nullptr) return;
      if (is_new) return tracker->added(index, value);
      differs ? tracker->changed(index, value) : tracker->settle(index);
    });
  }
}

void NetDifference::announce_gains() { announce(gains_, false); }

void NetDifference::announce(std::vector<News>& all, bool children_first) {
  const Component* child_of = world_.registry.find(type_of<ChildOf>().name, Role::relation);
  if (!all.empty() && child_of != nullptr) {
    Depths depth_of{*child_of, std::vector<std::uint32_t>(world_.entities.next_unused)};
    std::ranges::stable_sort(all, {}, [&](const News& news) {
      return children_first ? ~depth_of(news.entity) : depth_of(news.entity);
    });
  }
  for (const auto& [component, entity, moment] : all)
    notify_observers(world_, *component, moment, entity, value_of(world_, *component, entity));
}

}  // namespace vitrine::detail::inline ecs
