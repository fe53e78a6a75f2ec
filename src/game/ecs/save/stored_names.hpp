// Finds the component of a World that a component of a snapshot means.
#pragma once

#include "game/ecs/storage/namesakes.hpp"
#include "game/ecs/world_state.hpp"

#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace vitrine::detail::inline ecs {

class StoredNames {
 public:
  // In a World's own snapshot, each name still means what it did.
  StoredNames(WorldState& world, const Schema* schema, bool own)
      : world_(world), schema_(schema), own_(own) {}

  // Not for tags. For a group it finds the relation. Null if the program has no such type; an error
  // if it has several, and there is no telling which is meant.
  Result<Component*> find(const SchemaComponent& stored);

  // Whether the World that made the snapshot had met this type.
  [[nodiscard]] bool has(const Component& component);

 private:
  // The stored components of one role and name, but for its number.
  struct Family {
    std::vector<const SchemaComponent*> members;
    std::vector<NamesakeMatch> matches;  // Empty where the name alone will do.
    bool matched = false;
  };

  Family& family_of(std::string_view name, Role role);
  void match(Family& family);
  Component* find_as_spelled_here(std::string_view stored, Role role);
  Component* find_stand_in(const SchemaComponent& stored);

  WorldState& world_;
  const Schema* schema_;
  bool own_;
  std::map<std::pair<Role, std::string_view>, Family> families_;
};

}  // namespace vitrine::detail::inline ecs
