// Shows classes by their fields, from the debug information of the program that made a snapshot
// (docs/debug-information.md).
#pragma once

#include <vitrine/snapshot.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "game/recording/recording.hpp"

namespace vitrine::symbols {

// Hears why a class stays as bytes, once for each cause, on the thread that met it.
using NoteHandler = std::function<void(const std::string&)>;

// Remembers what it has read, so that each build is read once. Copies share that. Any thread may
// call anything.
class Programs {
 public:
  explicit Programs(NoteHandler on_note = {});

  // Where to look before the paths that a snapshot gives: programs, libraries, their debug files,
  // or folders that hold those. Call it before the first snapshot.
  void look_first_in(std::vector<std::string> paths) const;

  // The snapshot with fields for its raw types, which analysis::as_stored() takes away again; or
  // else the snapshot as it is. The first call for a build may take seconds, so make it on a
  // worker.
  [[nodiscard]] Snapshot with_fields(Snapshot snapshot) const;
  // The same for every frame and step.
  [[nodiscard]] std::shared_ptr<const recording::Recording> with_fields(
      const recording::Recording& recording) const;

  // Looks again for what was missing, and tells again. It waits for any reading under way.
  void try_again() const;
  // Ends any reading soon. From now on nothing is read, and the handler is not called.
  void close() const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace vitrine::symbols
