#include "game/recording/live_state.hpp"

namespace vitrine::recording {

void LiveState::replace(Snapshot snapshot) {
  snapshot_ = std::move(snapshot);
  owners_.clear();
}

void LiveState::apply(std::span<const ColumnUpdate> updates) {
  const std::size_t tables = snapshot_.tables.size();
  for (const ColumnUpdate& update : updates) {
    std::span<const std::byte> rest = update.records.bytes;
    for (Block& block : update.run < tables ? snapshot_.tables[update.run].blocks
                                            : snapshot_.pools[update.run - tables].blocks) {
      std::span<const std::byte>& records = block.columns[update.column].records;
      records = rest.first(records.size());
      rest = rest.subspan(records.size());
    }
    owners_[{update.run, update.column}] = update.records.owner;
  }
}

}  // namespace vitrine::recording
