#pragma once

#include "game/probe/rollback_hints.hpp"
#include "game/probe/undo_store.hpp"
#include "game/snapshot/value_reviver.hpp"

#include <vitrine/source.hpp>

#include <functional>
#include <optional>
#include <vector>

namespace vitrine::probing {

// Puts values from a snapshot of a Source back into it.
class Restorer {
 public:
  // `hints` is null unless the Source is a World.
  Restorer(Source& source, RollbackHints* hints, const OldState& old, const UndoStore& handles)
      : source_(source),
        hints_(hints),
        state_(old.snapshot),
        values_(old.values),
        handles_(handles) {}

  // The components that the snapshot's entities have.
  [[nodiscard]] std::vector<ComponentIndex> entity_components() const;
  [[nodiscard]] std::vector<ComponentIndex> relations() const;  // among those
  [[nodiscard]] std::optional<ComponentIndex> find(const wire::ComponentName& name) const;
  // While the Source is still as in the snapshot: what restore() will need besides.
  Result<OldState::Values> keep(ComponentIndex component) const;
  // Whether restore() can give the component to an entity that has lost it.
  [[nodiscard]] bool can_add(ComponentIndex component) const;

  // Decides for each stored value, by its entity and its target as they are called now.
  using Filter = std::function<bool(Entity entity, Entity target)>;
  // Adds the component where it is missing, and overwrites it elsewhere.
  Status restore(ComponentIndex component, const Filter& wanted);
  // Of the components that restore() has not brought back whole.
  [[nodiscard]] const std::vector<std::string>& shortfalls() const { return shortfalls_; }

 private:
  struct Stretch {
    const Block* block;
    const Column* column;
  };

  [[nodiscard]] std::vector<Stretch> stretches(ComponentIndex component) const;
  [[nodiscard]] std::optional<SourceComponent> live(ComponentIndex component) const;
  [[nodiscard]] const OldState::Values& values_of(ComponentIndex component) const;
  [[nodiscard]] bool is_listed_as_pairs(ComponentIndex group) const;
  [[nodiscard]] ComponentSlot stored_slot(ComponentIndex component, std::uint64_t id,
                                          const Block& block, std::size_t row) const;
  Status put(const ComponentSlot& slot, const TypeInfo* type, void* object);
  Status put_part(const ComponentSlot& slot, const TypeInfo& type,
                  const detail::ValueReviver& reviver, const Column& column, std::size_t row);

  Source& source_;
  RollbackHints* hints_;
  const Snapshot& state_;
  const std::map<ComponentIndex, OldState::Values>& values_;
  const UndoStore& handles_;
  value::SharedObjects shared_;
  std::vector<std::string> shortfalls_;
};

}  // namespace vitrine::probing
