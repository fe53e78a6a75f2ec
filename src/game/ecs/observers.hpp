#pragma once

#include "game/ecs/storage/entity_store.hpp"

namespace vitrine::detail::inline ecs {

// Adds, calls and removes the observers in the components' lists. One that is removed stays in its
// list until drop_removed(), since it may be the one that is running.
class Observers {
 public:
  ObserverId add(EntityStore& store, Component& component, Moment moment,
                 std::unique_ptr<Observer> observer);
  void remove(const ComponentRegistry& registry, ObserverId id);
  void drop_removed(EntityStore& store);
  void notify(Component& component, Moment moment, Entity entity, void* value);
  // While observers hear that the value is about to be removed.
  ScopedValue<const void*> see_off(const void* value) { return {leaving_, value}; }

  [[nodiscard]] bool ever_added() const { return last_id_ != 0; }
  [[nodiscard]] bool has_removed() const { return has_removed_; }
  [[nodiscard]] bool running() const { return running_; }
  [[nodiscard]] bool is_leaving(const void* value) const { return value == leaving_; }

 private:
  std::uint64_t last_id_ = 0;
  const void* leaving_ = nullptr;
  bool running_ = false;
  bool has_removed_ = false;
};

}  // namespace vitrine::detail::inline ecs
