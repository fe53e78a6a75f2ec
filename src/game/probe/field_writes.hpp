#pragma once

#include <vitrine/source.hpp>

#include <vector>

namespace vitrine::probing {

// The components whose fields an edit has written. The Source hears of each once all parts of its
// value are there, since an observer may act on it, or even correct it.
class FieldWrites {
 public:
  // `slot` has all but the entity.
  void add(const ComponentSlot& slot, std::vector<Entity> entities);
  void announce(Source& source);

 private:
  struct Batch {
    ComponentSlot slot;
    std::vector<Entity> entities;
  };

  std::vector<Batch> batches_;
};

}  // namespace vitrine::probing
