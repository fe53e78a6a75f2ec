#pragma once

#include "game/probe/undo_store.hpp"
#include "game/value/migration.hpp"

#include <vitrine/source.hpp>

#include <functional>
#include <optional>
#include <vector>

namespace vitrine::probing {

// Puts values from a snapshot of a Source back into it.
class Restorer {
 public:
  Restorer(Source& source, const Snapshot& state, const UndoStore& handles)
      : source_(source), state_(state), handles_(handles) {}

  // The components that the snapshot's entities have.
  [[nodiscard]] std::vector<ComponentIndex> entity_components() const;
  [[nodiscard]] std::optional<ComponentIndex> find(const wire::ComponentName& name) const;
  // Refuses a component whose snapshot does not say enough to make it again.
  Status check(ComponentIndex component) const;

  // Decides for each stored value, by its entity and its target as they are called now.
  using Filter = std::function<bool(Entity entity, Entity target)>;
  // Adds the component where it is missing, and overwrites it elsewhere.
  Status restore(ComponentIndex component, const Filter& wanted);

 private:
  struct Stretch {
    const Block* block;
    const Column* column;
  };

  [[nodiscard]] std::vector<Stretch> stretches(ComponentIndex component) const;
  [[nodiscard]] std::optional<SourceComponent> live(ComponentIndex component) const;
  Status put(const ComponentSlot& slot, const TypeInfo* type, void* object);

  Source& source_;
  const Snapshot& state_;
  const UndoStore& handles_;
  value::SharedObjects shared_;
};

}  // namespace vitrine::probing
