#include "editor/model/entity_map.hpp"

#include <utility>

namespace vitrine::editing {

Entity EntityMap::entity(std::string_view id) const {
  const auto found = entities_.find(id);
  return found != entities_.end() ? found->second : Entity{};
}

document::ObjectId EntityMap::id(Entity entity) const {
  const auto found = ids_.find(entity);
  return found != ids_.end() ? found->second : document::ObjectId{};
}

void EntityMap::set(document::ObjectId id, Entity entity) {
  const auto [slot, added] = entities_.try_emplace(id, entity);
  if (!added) ids_.erase(std::exchange(slot->second, entity));
  if (entity) {
    ids_[entity] = std::move(id);
  } else {
    entities_.erase(slot);
  }
}

void EntityMap::reserve(std::size_t count) {
  entities_.reserve(2 * count);
  ids_.reserve(2 * count);
}

Entity ObjectNumbers::entity_for(std::string_view object) {
  if (!object.empty() && !entity(object))
    set(std::string(object), Entity(static_cast<std::uint32_t>(size()), 0));
  return entity(object);
}

}  // namespace vitrine::editing
