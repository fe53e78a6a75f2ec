#include "game/match/shared_values.hpp"

#include <map>
#include <utility>
#include <vector>

#include "game/match/value.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/limits.hpp"
#include "game/snapshot/shared_index.hpp"

namespace vitrine::analysis {
namespace {

// The objects that one column lacks, and where the link to each lies behind its heap.
using LinkPlaces = std::map<detail::SharedKey, std::size_t>;
using LinksByColumn = std::map<const Column*, LinkPlaces>;

struct LinkedStorage {
  std::vector<std::vector<std::byte>> columns;
  std::vector<std::shared_ptr<const void>> blocks;
};

// Makes the column a copy that may be written to, with room for its links.
void copy_with_room(Column& column, LinkPlaces& places, LinkedStorage& storage) {
  std::size_t end = column.heap.size() + 1;
  for (auto& [object, place] : places) place = std::exchange(end, end + sizeof(value::SharedLink));
  std::vector<std::byte>& bytes = storage.columns.emplace_back(column.records.size() + end);
  std::byte* const heap = bytes.data() + column.records.size();
  detail::copy_bytes(bytes.data(), column.records);
  detail::copy_bytes(heap, column.heap);
  column = {{bytes.data(), column.records.size()}, {heap, column.heap.size()}};
}

// Returns the places by the columns of `shown`, which is a copy of `stored`.
LinksByColumn copy_columns(const Snapshot& stored, LinksByColumn lacking, Snapshot& shown) {
  const auto storage = std::make_shared<LinkedStorage>();
  LinksByColumn copied;
  for (std::size_t run = 0; run < stored.tables.size() + stored.pools.size(); ++run) {
    const Block* original = detail::block_run(stored, run).blocks.data();
    for (Block& block : detail::blocks_of_run(shown, run)) {
      storage->blocks.push_back(block.storage);
      for (std::size_t at = 0; at < block.columns.size(); ++at) {
        const auto found = lacking.find(&original->columns[at]);
        if (found == lacking.end()) continue;
        copy_with_room(block.columns[at], found->second, *storage);
        copied[&block.columns[at]] = std::move(found->second);
        block.storage = storage;
      }
      ++original;
    }
  }
  return copied;
}

}  // namespace

std::optional<Snapshot> with_shared_values(const Snapshot& stored) {
  LinksByColumn lacking;
  bool has_links = false;  // as a part of an earlier result has
  detail::for_each_shared_pointer(stored, [&](const Column& column, Value pointer) {
    has_links |= is_link(pointer);
    if (pointer.length() == 0) lacking[&column].try_emplace(detail::shared_key(pointer));
  });
  if (has_links || lacking.empty()) return std::nullopt;

  std::optional<Snapshot> shown = stored;
  LinksByColumn places = copy_columns(stored, std::move(lacking), *shown);
  const detail::SharedHolders holders = detail::holders_with_values(*shown);
  detail::for_each_shared_pointer(*shown, [&](const Column& column, Value pointer) {
    if (pointer.length() != 0) return;
    const auto holder = holders.find(detail::shared_key(pointer));
    const std::size_t place = places[&column][detail::shared_key(pointer)];
    if (holder == holders.end() || place > detail::max_heap_size) return;
    const Value full = holder->second;
    detail::store_bytes(const_cast<std::byte*>(column.heap.data()) + place,
                        value::SharedLink{full.record(), full.heap().data(), full.heap().size()});
    detail::store_bytes(const_cast<std::byte*>(pointer.record()),
                        HeapRange{static_cast<std::uint32_t>(place), 0});
  });
  return shown;
}

}  // namespace vitrine::analysis
