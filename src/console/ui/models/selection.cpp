#include "console/ui/models/selection.hpp"

#include <algorithm>

namespace vitrine::app {

EntityGroup EntityGroup::of(std::vector<Entity> entities) {
  std::erase(entities, Entity{});
  const std::size_t count = entities.size();
  return {count, [entities = std::move(entities)] { return entities; }};
}

EntityGroup EntityGroup::of(std::size_t count, std::function<std::vector<Entity>()> list) {
  constexpr std::size_t few = 10'000;
  return count <= few ? of(list()) : EntityGroup{count, std::move(list)};
}

std::vector<Entity> Selection::recent() const {
  constexpr std::size_t most = 20;
  std::vector<Entity> entities;
  for (std::size_t i = visits_.size() - 1; i > 0 && entities.size() < most; --i) {
    const Entity visited = visits_[i].entity;
    if (std::count(entities.begin(), entities.end(), visited) == 0) entities.push_back(visited);
  }
  return entities;
}

void Selection::select(Entity entity, Travel travel) {
  select(entity, travel, EntityGroup::of({entity}));
}

void Selection::select(Entity entity, Travel travel, EntityGroup group) {
  set_group(std::move(group));
  if (!entity || entity == this->entity()) return;
  const bool browsing = travel == Travel::browse && visits_[position_].travel == Travel::browse;
  if (!browsing) ++position_;
  visits_.resize(position_);
  visits_.push_back({entity, travel});
  changed.notify();
}

void Selection::set_group(EntityGroup group) {
  group_ = std::move(group);
  group_changed.notify();
}

void Selection::reset() {
  visits_.resize(1);
  go_to(0);
}

void Selection::go_back() {
  if (can_go_back()) go_to(position_ - 1);
}

void Selection::go_forward() {
  if (can_go_forward()) go_to(position_ + 1);
}

void Selection::go_to(std::size_t position) {
  position_ = position;
  set_group(EntityGroup::of({entity()}));
  changed.notify();
}

}  // namespace vitrine::app
