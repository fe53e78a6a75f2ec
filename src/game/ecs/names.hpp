#pragma once

#include <vitrine/world.hpp>

#include <cstddef>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace vitrine::detail::inline ecs {

// Finds entities by name. It is made at the first look-up, and keeps up through change filters, so
// names cost nothing until then and can be written in any way.
class NameIndex {
 public:
  explicit NameIndex(World& world);

  // `thoroughly` also looks for names that were written through a reference kept from earlier.
  void catch_up(const World& world, bool thoroughly);
  // The World keeps its list of removals until this has read it, so each frame does.
  void forget_removed();
  // Among the children of `parent`, or the roots. The first child, or the root with the lowest
  // index.
  [[nodiscard]] Entity find(const World& world, Entity parent, std::string_view name) const;

 private:
  struct Entry {
    std::size_t hash;
    std::size_t position;
  };

  void forget(Entity entity);

  QueryHandle renamed_;
  QueryHandle unnamed_;
  std::unordered_map<std::size_t, std::vector<Entity>> by_hash_;
  std::unordered_map<Entity, Entry> entries_;
};

}  // namespace vitrine::detail::inline ecs
