#pragma once

#include "game/ecs/storage/component.hpp"
#include "game/ecs/storage/flat_map.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace vitrine::detail::inline ecs {

// The components of one World, by id and by name.
class ComponentRegistry {
 public:
  explicit ComponentRegistry(Allocator& allocator) : allocator_(&allocator) {}

  // A name that is taken gets a number: "Item (2)".
  Component& add(std::string_view name, const TypeInfo& type, Role role,
                 const ComponentOptions& options);
  void set_origin(Component& component, std::string origin);
  Component& tag(std::uint64_t number);
  Component& tag(std::string_view name);
  Component& group(Component& relation, Entity target);

  [[nodiscard]] Component* find(ComponentId id) const {
    const auto index = static_cast<std::size_t>(id);
    return index < by_id_.size() ? by_id_[index].get() : nullptr;
  }
  [[nodiscard]] Component* find(std::string_view name, Role role) const;
  // "Item", "Item (2)" and so on, in the order in which the World met them.
  [[nodiscard]] std::vector<Component*> namesakes(std::string_view name, Role role) const;
  // Among those that there were at the last freeze(). Safe while another thread adds more.
  [[nodiscard]] Component* find_frozen(ComponentId id) const {
    const auto index = static_cast<std::size_t>(id);
    return index < frozen_.size() ? frozen_[index] : nullptr;
  }
  void freeze();

  template <class F>
  void for_each(F visit) const {
    // By index, since a visit may add components.
    for (std::size_t id = 0; id < by_id_.size(); ++id) {
      if (by_id_[id] && !by_id_[id]->unlisted) visit(*by_id_[id]);
    }
  }
  [[nodiscard]] std::span<Component* const> in_name_order();

  // Whether there is a sparse set or a relation for destroy to look at.
  [[nodiscard]] bool has_side_storage() const { return has_side_storage_; }
  // Whether some type has a destructor that may change the World.
  [[nodiscard]] bool has_destructors() const { return has_destructors_; }
  // Puts sparse_sets and relations in name order. Nothing may be walking them.
  void sort_side_storage();

  // Frees the name for another component. The component itself stays, unlisted.
  void unlist(Component& component);
  void relist(Component& component);
  // The group must be in no archetype and no query.
  void forget_group(Component& group);

  // Those that destroying an entity, or ending a frame, has to visit.
  std::vector<Component*> sparse_sets;
  std::vector<Component*> relations;
  std::vector<Component*> event_queues;
  std::vector<Component*> tracked;

 private:
  Component& add_unnamed(const TypeInfo& type, Role role, const ComponentOptions& options);

  Allocator* allocator_;
  std::vector<std::unique_ptr<Component>> by_id_;
  std::vector<std::uint32_t> free_ids_;
  std::unordered_multimap<std::string_view, Component*> by_name_;
  std::unordered_multimap<std::string_view, Component*> numbered_;  // By name without the number.
  FlatMap<Component*> numbered_tags_;
  std::vector<Component*> name_order_;
  std::vector<Component*> frozen_;
  bool side_storage_sorted_ = true;
  bool has_side_storage_ = false;
  bool has_destructors_ = false;
};

}  // namespace vitrine::detail::inline ecs
