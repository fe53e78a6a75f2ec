// What a system can ask for, besides the terms of terms.hpp, a Query, an EventReader and World&.
#pragma once

#include <vitrine/world.hpp>

#include <cstdint>
#include <utility>

namespace vitrine {

struct Time {
  float delta = 0;     // Seconds since the last frame; in a fixed phase, its step.
  double elapsed = 0;  // The sum of all deltas so far.
  std::uint64_t frame = 0;
  // How far the frame is from the last step of "fixed_update" to the next, from 0 to 1. In a fixed
  // phase, the same for that phase.
  float blend = 0;
};

// Structural changes that take effect when the system has finished, in the order of its rows,
// however many threads ran it. spawn returns the handle that the entity will have.
class Commands {
 public:
  explicit Commands(World* world) : world_(world) {}

  template <class... Ts>
  Entity spawn(Ts... components) const {
    return world_->spawn(std::move(components)...);
  }
  template <class... Ts>
  Entity instantiate(Entity prefab, const Ts&... overrides) const {
    return world_->instantiate(prefab, overrides...);
  }
  Entity clone(Entity original) const { return world_->clone(original); }
  void destroy(Entity entity) const { world_->destroy(entity); }

  template <class... Ts>
  void set(Entity entity, Ts... components) const {
    world_->set(entity, std::move(components)...);
  }
  template <class... Ts>
  void remove(Entity entity) const {
    world_->remove<Ts...>(entity);
  }
  void add(Entity entity, ComponentId tag) const { world_->add(entity, tag); }
  void remove(Entity entity, ComponentId tag) const { world_->remove(entity, tag); }
  template <class T>
  void append(Entity entity, T instance) const {
    world_->append(entity, std::move(instance));
  }

  template <class R>
  void relate(Entity source, Entity target, R data = {}) const {
    detail::Core& core = detail::core_of(*world_);
    detail::add_pair(core, detail::resolve(core, detail::RelationKey<R>::key), source, target,
                     std::addressof(data), detail::Outcome::unwanted);
  }
  template <class R>
  void unrelate(Entity source, Entity target = {}) const {
    world_->unrelate<R>(source, target);
  }
  void set_parent(Entity child, Entity parent) const {
    detail::set_parent(detail::core_of(*world_), child, parent, World::last_child,
                       detail::Outcome::unwanted);
  }

  template <class T>
  void set_resource(T value) const {
    world_->set_resource(std::move(value));
  }

  [[nodiscard]] bool alive(Entity entity) const { return world_->alive(entity); }

 private:
  World* world_;
};

// Events join their queue when the system has finished, in the order of its rows.
template <class E>
class EventWriter {
 public:
  explicit EventWriter(World* world) : world_(world) {}
  void send(E event) const { world_->send(std::move(event)); }

 private:
  World* world_;
};

}  // namespace vitrine
