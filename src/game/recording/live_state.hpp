#pragma once

#include "base/buffer_pool.hpp"

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <map>
#include <span>
#include <utility>

namespace vitrine::recording {

// New records for all the rows of one column. Its heap, if it has one, stays.
struct ColumnUpdate {
  std::size_t run = 0;  // counting the tables, and then the pools
  std::size_t column = 0;
  detail::Buffer records;
};

// The game's latest state: a snapshot, and the columns that have been copied again since.
class LiveState {
 public:
  void replace(Snapshot snapshot);
  // Each has the size of the column that it replaces.
  void apply(std::span<const ColumnUpdate> updates);
  void replace_attachment(std::size_t place, Attachment attachment) {
    snapshot_.attachments[place] = std::move(attachment);
  }
  // Neither it nor a copy of it outlasts the next change.
  [[nodiscard]] const Snapshot& view() const { return snapshot_; }

 private:
  Snapshot snapshot_;
  std::map<std::pair<std::size_t, std::size_t>, std::shared_ptr<const void>> owners_;
};

}  // namespace vitrine::recording
