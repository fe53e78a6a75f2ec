#pragma once

#include <vitrine/entity.hpp>

#include <string_view>
#include <unordered_map>

#include "project/document/document.hpp"
#include "project/document/fields.hpp"

namespace vitrine::editing {

// Which entity of the edit host shows which object. Ids last; entities do not outlast a host, or
// the undoing of a deletion. In a game that plays, the component SceneObject has the id.
class EntityMap {
 public:
  // None, or empty, if there is no counterpart.
  [[nodiscard]] Entity entity(std::string_view id) const;
  [[nodiscard]] document::ObjectId id(Entity entity) const;
  [[nodiscard]] std::size_t size() const { return entities_.size(); }

  // With no entity, it forgets the object.
  void set(document::ObjectId id, Entity entity);
  void reserve(std::size_t count);

 private:
  document::IdMap<Entity> entities_;
  std::unordered_map<Entity, document::ObjectId> ids_;
};

// In the editor's own values, an entity is only a number that stands for an id. It is made up when
// first asked for.
class ObjectNumbers : public EntityMap, public document::FieldContext {
 public:
  Entity entity_for(std::string_view object) override;
  std::string id_of(Entity number) override { return id(number); }
};

}  // namespace vitrine::editing
