#include "game/probe/field_writes.hpp"

#include <utility>

namespace vitrine::probing {

void FieldWrites::add(const ComponentSlot& slot, std::vector<Entity> entities) {
  if (!batches_.empty()) {
    const Batch& last = batches_.back();
    const bool same_component =
        last.slot.component == slot.component && last.slot.target == slot.target;
    if (same_component && last.entities == entities) return;
  }
  batches_.push_back({slot, std::move(entities)});
}

void FieldWrites::announce(Source& source) {
  for (Batch& batch : std::exchange(batches_, {})) {
    for (const Entity entity : batch.entities) {
      // An observer of an earlier one may have changed anything.
      batch.slot.entity = entity;
      if ((!entity || source.alive(entity)) && source.get(batch.slot)) source.changed(batch.slot);
    }
  }
}

}  // namespace vitrine::probing
