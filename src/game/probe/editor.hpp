#pragma once

#include "game/probe/field_writes.hpp"
#include "game/probe/rollback_hints.hpp"
#include "game/probe/undo_store.hpp"
#include "game/wire/messages.hpp"

#include <vitrine/source.hpp>

namespace vitrine::probing {

// Checks a console's edits and applies them to a Source.
class Editor {
 public:
  explicit Editor(Source& source, RollbackHints* hints = nullptr)
      : source_(source), hints_(hints) {}

  wire::EditResult apply(const wire::EditRequest& request);
  // For a console that has left between two parts of a value.
  void finish_value();
  void forget_receipts() { store_.clear(); }

 private:
  Source& source_;
  RollbackHints* hints_;
  UndoStore store_;
  FieldWrites writes_;
};

}  // namespace vitrine::probing
