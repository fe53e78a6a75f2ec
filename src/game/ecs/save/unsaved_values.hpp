// Carries across a restore the components and pairs whose values it does not replace: those that
// are not saved, or cannot be copied.
//
// A snapshot for rollback lists who had them; a save does not even do that.
// So an entity that has a value now keeps it, unless the snapshot says that it had none. One
// that had a value then, and has lost it since, gets a default one if there is such a thing.
#pragma once

#include "game/ecs/save/save_reader.hpp"

#include <deque>
#include <map>
#include <vector>

namespace vitrine::detail::inline ecs {

[[nodiscard]] inline bool is_blank_on_load(const Component& component) {
  return component.options.blank_on_load && !component.options.saved && component.keeps_bases() &&
         can_construct(*component.type);
}

class UnsavedValues : Immovable {
 public:
  // Without `same_entities`, the snapshot's handles mean other entities than the World's.
  UnsavedValues(WorldState& world, const Snapshot& snapshot, SaveReader& reader,
                const Progress* progress, bool same_entities);

  // Whether the snapshot says who has it.
  [[nodiscard]] bool is_listed(const Component& component) const;
  // The components that the table leaves out, but that all its entities will have.
  [[nodiscard]] std::vector<Component*> blank_in(const Table& table) const;
  // The components that an entity of this table will have only if it has them now.
  [[nodiscard]] std::vector<Component*> carried_into(const Table& table) const;

  // Empties the column.
  void set_aside(const Chunk& chunk, std::size_t column);
  void put_back(const Component& component, Entity entity, void* target);

  // Empties the store.
  void set_pairs_aside(Component& relation);
  void put_back_pair(Component& relation, Entity source, Entity target);

  // Puts back the pairs that the snapshot is silent on, and destroys what is left.
  void finish();

 private:
  struct Column {
    Column(Allocator& allocator, const Component& kept)
        : component(&kept), pool(allocator, *kept.type) {}

    const Component* component;
    ValuePool pool;
    FlatMap<void*> values;  // By handle.
  };
  struct Pairs {
    Component* relation;
    std::vector<std::pair<Entity, Entity>> in_order;
    std::map<std::pair<Entity, Entity>, void*> data;
  };

  Column& column_for(const Component& component);

  WorldState& world_;
  SaveReader& reader_;
  const Table* first_table_;
  bool shows_unsaved_;
  bool same_entities_;
  std::vector<Component*> unlisted_;
  std::vector<std::pair<Component*, std::span<const std::uint32_t>>> blanks_;
  std::deque<Column> columns_;
  std::vector<Pairs> pairs_;
};

}  // namespace vitrine::detail::inline ecs
