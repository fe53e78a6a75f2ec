#pragma once

#include "game/probe/rollback_hints.hpp"
#include "game/recording/live_state.hpp"

#include <vitrine/source.hpp>

#include <functional>
#include <optional>
#include <vector>

namespace vitrine::probing {

// One column of Source::snapshot(), where it is in the game.
struct WrittenColumn {
  std::optional<std::size_t> table;  // none for a resource
  ComponentIndex component = 0;
  std::vector<ObjectRun> objects;
};

// What a scheduler knows about the changes between its systems, which spares copying everything
// after each. It is asked only while nothing but the scheduler has had control since remember().
class WriteHints : public RollbackHints {
 public:
  virtual void remember() = 0;
  // Whether nothing has changed since, apart from what a system has declared.
  [[nodiscard]] virtual bool undisturbed() = 0;
  // What the system that has just run can have changed, or nothing if that may be anything.
  [[nodiscard]] virtual std::optional<std::vector<WrittenColumn>> system_writes() = 0;

  // Source::snapshot(), but sharing the columns that are as in the last call. It may be called
  // whoever has had control.
  virtual Result<Snapshot> shared_snapshot() = 0;
  // The columns that differ from `state`, which is the last shared_snapshot() with all updates
  // since. Nothing if only a snapshot will do. It too may be called whoever has had control.
  [[nodiscard]] virtual std::optional<std::vector<recording::ColumnUpdate>> changes_from(
      const Snapshot& state) = 0;
  // The attachment with the clocks and readers, which those two leave out of account.
  [[nodiscard]] virtual Attachment progress() = 0;
  virtual void release_memory() = 0;

  // These two may be asked at any moment, on the game's thread.
  // Calls `look`, which may take snapshots, unless a row is half moved or threads are at work.
  [[nodiscard]] virtual bool look_if_whole(const std::function<void()>& look) = 0;
  [[nodiscard]] virtual bool in_system() = 0;

 protected:
  ~WriteHints() = default;
};

}  // namespace vitrine::probing
