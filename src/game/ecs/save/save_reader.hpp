// Matches a snapshot's components with a World's, and checks all that could go wrong, so that
// restoring or merging it afterwards cannot fail halfway.
#pragma once

#include "game/ecs/save/rollback.hpp"
#include "game/ecs/save/snapshot_tools.hpp"
#include "game/ecs/save/stored_names.hpp"
#include "game/ecs/storage/index_set.hpp"
#include "game/ecs/storage/values.hpp"
#include "game/value/migration.hpp"

#include <cstddef>
#include <map>
#include <span>
#include <vector>

namespace vitrine::detail::inline ecs {

class SaveReader : Immovable {
 public:
  // One block's values of one component.
  struct Values {
    ComponentIndex index;
    Component* component;
    const Block* block;
    const Column* column;
  };

  // A block of a table, with the values for each column of its archetype.
  struct Rows {
    const Block* block;
    std::vector<Values> columns;
  };

  // When restoring, entities keep the components that are not saved, and an unknown type replaces
  // one of its name from an earlier save. `kept` is for a Rollback.
  SaveReader(WorldState& world, const Snapshot& snapshot, bool restoring,
             std::shared_ptr<const KeptValues> kept = nullptr);

  ~SaveReader();

  Status open();
  // Without it, the new stand-ins go, and the types that they replaced come back.
  void commit();
  // Of the values that were read, those that the snapshot could not store as they were.
  void warn_of_losses() const;

  // Whether the World made the snapshot itself.
  [[nodiscard]] bool own() const { return own_; }
  // Whether the World that made the snapshot had met this type.
  [[nodiscard]] bool knows(const Component& component) { return names_.has(component); }
  [[nodiscard]] Rollback& rollback() { return rollback_; }
  [[nodiscard]] Treatment treatment(const Component& component) const {
    return rollback_.treatment(component);
  }
  // Whether its present values go. If not, an entity that has one keeps it.
  [[nodiscard]] bool replaces(const Component& component) const {
    return replaces_values(treatment(component));
  }
  // Null for one that is left out.
  [[nodiscard]] Component* component(ComponentIndex index) const { return components_[index]; }
  // Also for one of which the snapshot has no values. Call it before commit().
  Result<Component*> find(ComponentIndex index);
  [[nodiscard]] value::SharedObjects& shared() { return shared_; }
  // It leaves out those that are neither replaced nor can be made afresh, unless they are
  // `carried`.
  [[nodiscard]] Archetype& archetype_of(const Table& table, bool with_groups,
                                        std::span<Component* const> carried = {});
  [[nodiscard]] Rows rows_of(const Table& table, const Block& block,
                             const Archetype& archetype) const;
  // All that does not go from a table to a table: the pools, and types whose storage has changed.
  [[nodiscard]] std::span<const Values> loose() const { return loose_; }

  void construct(const Values& values, std::size_t first, std::size_t count, void* memory) const;
  // For a value that is not replaced: gives it those of its saved fields that it is to take.
  void overlay(const Values& values, std::size_t row, void* object) const;

  // In place if the entity has the component, so that its address holds.
  void load_sparse(const Values& values, std::size_t row, Entity entity) const;

  // Without looking for cycles again, which takes as long as the chain is.
  void load_pair(const Values& values, std::size_t row, Entity source, Entity target);
  void load_pair(Component& relation, Entity source, Entity target, ValueSource data);

  // Builds one value aside, and passes it to use(ValueSource).
  template <class F>
  void with_value(const Values& values, std::size_t row, F use) {
    const TypeInfo& type = *values.component->type;
    aside_.resize(type.size + type.alignment);
    void* value = aside_.data();
    std::size_t room = aside_.size();
    std::align(type.alignment, type.size, value, room);
    construct(values, row, 1, value);
    const Cleanup destroy{[&] { destroy_values(type, value); }};
    use(ValueSource::moved(value));
  }

 private:
  Status match_and_check();
  Status match(ComponentIndex index);
  Result<Component*> find_or_stand_in(const SchemaComponent& stored);
  const TypeInfo* find_known_pointer(std::string_view element);
  Status check_values(ComponentIndex index, const Block& block, const Column& column,
                      bool from_table);
  Status check_table(const Table& table);
  Status check_pairs(const Pool& pool);
  Status check_memory() const;

  WorldState& world_;
  SnapshotTools& tools_;
  const Snapshot& snapshot_;
  bool restoring_;
  bool own_;
  StoredNames names_;
  Rollback rollback_;
  std::vector<bool> matched_;
  std::vector<Component*> components_;
  std::map<ComponentIndex, Component*> without_values_;
  IndexSet taken_;  // the ids in `components_`
  std::size_t stand_in_allowance_ = 0;
  std::size_t unknown_components_ = 0;
  std::vector<Values> loose_;
  std::vector<std::pair<Component*, Component*>> stand_ins_;  // after the one replaced, if any
  std::vector<std::byte> aside_;
  mutable value::SharedObjects shared_;
};

}  // namespace vitrine::detail::inline ecs
