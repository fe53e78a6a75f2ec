#pragma once

#include "game/ecs/storage/component.hpp"
#include "game/ecs/storage/flat_map.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vitrine::detail::inline ecs {

// The first components by id as bits, so that most matching needs no search.
class ComponentMask {
 public:
  static constexpr std::uint32_t width = 128;

  void set(std::uint32_t id) { words_[id / 64] |= std::uint64_t{1} << id % 64; }
  [[nodiscard]] bool has(std::uint32_t id) const { return (words_[id / 64] >> id % 64 & 1) != 0; }
  [[nodiscard]] bool has_all(const ComponentMask& other) const {
    return ((other.words_[0] & ~words_[0]) | (other.words_[1] & ~words_[1])) == 0;
  }
  [[nodiscard]] bool has_any(const ComponentMask& other) const {
    return ((other.words_[0] & words_[0]) | (other.words_[1] & words_[1])) != 0;
  }

 private:
  std::uint64_t words_[2] = {};
};

// Leads to the archetype that has one component more, or one less. Columns are sorted by id, so
// the whole move plan is where that component's column is: those after it shift by one.
struct Edge {
  Archetype* to = nullptr;
  std::uint32_t column = 0;
};

// Stands in where there is no chunk to append to.
inline Chunk full_chunk;

// The entities that have exactly one set of table components. Rows are added after the last and a
// hole is filled from the last, so their order does not depend on how they are cut into chunks.
class Archetype {
 public:
  struct Column {
    std::uint32_t size;
    Component* component;
  };

  [[nodiscard]] bool has(const Component& component) const {
    if (component.id < ComponentMask::width) return mask.has(component.id);
    return std::binary_search(components.begin(), components.end(), &component, by_id);
  }
  [[nodiscard]] std::uint32_t column_of(const Component& component) const {
    const auto at = std::ranges::partition_point(
        columns, [&](const Column& column) { return column.component->id < component.id; });
    return static_cast<std::uint32_t>(at - columns.begin());
  }
  [[nodiscard]] std::span<Chunk* const> used_chunks() const { return {chunks.data(), used}; }
  [[nodiscard]] std::size_t size() const {
    std::size_t rows = 0;
    for (const Chunk* chunk : used_chunks()) rows += chunk->count;
    return rows;
  }
  template <class F>
  void for_each_entity(F visit) const {
    for (const Chunk* chunk : used_chunks())
      std::for_each(chunk->entities, chunk->entities + chunk->count, visit);
  }

  static bool by_id(const Component* a, const Component* b) { return a->id < b->id; }

  Chunk* last = &full_chunk;  // The last chunk that has rows.
  Chunk* open = &full_chunk;  // The same, unless a component is hooked.
  bool plain = true;
  bool hooked = false;
  bool noted = false;  // Its list of used chunks has changed, and queries have yet to hear.
  ComponentMask mask;
  std::vector<Column> columns;  // Without the tags.
  FlatMap<Edge> edges;

  std::vector<Component*> components;
  std::vector<Component*> in_name_order;  // In which user code meets them.
  std::vector<Chunk*> chunks;             // Those with rows, then spares.
  std::size_t used = 0;
  std::size_t capacity = 0;
  std::size_t reserved = 0;  // Spares are kept up to this capacity.
  // Archetypes are visited in the order in which they last became non-empty. 0 while empty.
  std::uint64_t order = 0;
};

}  // namespace vitrine::detail::inline ecs
