#include "game/ecs/save/net_difference.hpp"

#include "game/ecs/operations.hpp"
#include "game/value/walks.hpp"

namespace vitrine::detail::inline ecs {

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
  for (const Watched& watched : watched_) {
    Component& component = *watched.component;
    if (component.observers.empty()) continue;
    for (const Entity entity : watched.losers) {
      notify_observers(world_, component, Moment::removed, entity,
                       value_of(world_, component, entity));
    }
  }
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

void NetDifference::announce_gains() {
  for (const Gain& gain : gains_) {
    notify_observers(world_, *gain.component, gain.moment, gain.entity,
                     value_of(world_, *gain.component, gain.entity));
  }
}

}  // namespace vitrine::detail::inline ecs
