#include "game/recording/live_state.hpp"

#include "base/assert.hpp"
#include "game/snapshot/block_layout.hpp"

namespace vitrine::recording {

void LiveState::replace(Snapshot snapshot) {
  snapshot_ = std::move(snapshot);
  owners_.clear();
}

void LiveState::apply(std::span<const ColumnUpdate> updates) {
  for (const ColumnUpdate& update : updates) {
    std::span<const std::byte> rest = update.records.bytes;
    for (Block& block : detail::blocks_of_run(snapshot_, update.run)) {
      std::span<const std::byte>& records = block.columns[update.column].records;
      records = rest.first(records.size());
      rest = rest.subspan(records.size());
    }
    VITRINE_ASSERT(rest.empty(), "an update has the size of its column");
    owners_[{update.run, update.column}] = update.records.owner;
  }
}

}  // namespace vitrine::recording
