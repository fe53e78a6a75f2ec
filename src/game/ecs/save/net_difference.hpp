// Tells observers and change trackers what a restore amounts to: the components that go, come, or
// get another value. An entity that loses something which is not saved counts as going and coming,
// so that whoever made that thing makes it again. So do all entities when another World's file is
// loaded.
#pragma once

#include "game/ecs/save/restorer.hpp"

#include <cstdint>
#include <vector>

namespace vitrine::detail::inline ecs {

// All calls need a Hold.
class NetDifference {
 public:
  NetDifference(WorldState& world, const Restorer& restorer);

  // While the World is still the old one.
  void announce_losses();
  // Once it is the new one. Trackers come first, since an observer may ask a change filter.
  void stamp_gains();
  [[nodiscard]] bool has_gains_to_announce() const { return !gains_.empty(); }
  void announce_gains();

 private:
  struct Watched {
    Component* component;
    IndexSet keepers;
    std::vector<Entity> losers;
    std::vector<std::uint64_t>
        hashes;                   // Of the keepers' values, by index, where anyone needs them.
    bool all_may_differ = false;  // in parts that no hash covers
  };
  struct News {
    Component* component;
    Entity entity;
    Moment moment;
  };

  void announce(std::vector<News>& all, bool children_first);

  WorldState& world_;
  std::vector<Watched> watched_;
  std::vector<News> gains_;
};

}  // namespace vitrine::detail::inline ecs
