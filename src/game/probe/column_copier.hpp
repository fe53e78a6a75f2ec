#pragma once

#include "game/probe/write_hints.hpp"
#include "game/recording/live_state.hpp"
#include "game/snapshot/record_layouts.hpp"

#include <optional>
#include <span>
#include <vector>

namespace vitrine::probing {

// Copies single columns, to the same bytes as a snapshot would.
class ColumnCopier {
 public:
  // Nothing if one of them has a heap, or does not fit `state`: then only a snapshot will do.
  [[nodiscard]] std::optional<std::vector<recording::ColumnUpdate>> copy(
      std::span<const WrittenColumn> columns, const Snapshot& state);
  void trim(std::chrono::milliseconds unused_for) { pool_.trim(unused_for); }

 private:
  std::optional<recording::ColumnUpdate> copy(const WrittenColumn& column, const Snapshot& state);

  detail::RecordLayouts types_{SnapshotText::without_fields};
  detail::BufferPool pool_;
};

}  // namespace vitrine::probing
