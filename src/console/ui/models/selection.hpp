#pragma once

#include <vitrine/entity.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "console/ui/notifier.hpp"

namespace vitrine::app {

// Any number of entities, not yet listed. Any thread may call `list`.
struct EntityGroup {
  std::size_t count = 0;
  std::function<std::vector<Entity>()> list;

  [[nodiscard]] static EntityGroup of(std::vector<Entity> entities);
  // Lists a few at once, so that the group does not keep their snapshot alive.
  [[nodiscard]] static EntityGroup of(std::size_t count, std::function<std::vector<Entity>()> list);
};

enum class Travel : std::uint8_t {
  browse,  // Moving through a list: a run of these is one step of the history.
  jump,    // Following a link.
};

// The entity that the panels show, the way there, and the group that commands act on.
class Selection {
 public:
  [[nodiscard]] Entity entity() const { return visits_[position_].entity; }
  [[nodiscard]] const EntityGroup& group() const { return group_; }
  [[nodiscard]] std::vector<Entity> recent() const;  // the latest first

  // The group becomes this entity alone, unless another is given.
  void select(Entity entity, Travel travel = Travel::jump);
  void select(Entity entity, Travel travel, EntityGroup group);
  void set_group(EntityGroup group);
  void reset();

  [[nodiscard]] bool can_go_back() const { return position_ > 1; }
  [[nodiscard]] bool can_go_forward() const { return position_ + 1 < visits_.size(); }
  void go_back();
  void go_forward();

  Notifier<> changed;
  Notifier<> group_changed;

 private:
  struct Visit {
    Entity entity;
    Travel travel = Travel::jump;
  };

  void go_to(std::size_t position);

  std::vector<Visit> visits_{Visit{}};  // The first is "nothing selected".
  std::size_t position_ = 0;
  EntityGroup group_;
};

}  // namespace vitrine::app
