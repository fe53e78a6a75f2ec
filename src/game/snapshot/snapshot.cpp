#include <vitrine/snapshot.hpp>

#include "game/snapshot/block_layout.hpp"

namespace vitrine {
namespace {

std::size_t rows_in_blocks(const std::vector<Block>& blocks) {
  std::size_t rows = 0;
  for (const Block& block : blocks) rows += block.rows;
  return rows;
}

}  // namespace

std::shared_ptr<const Schema> detail::empty_schema() { return std::make_shared<const Schema>(); }

std::size_t Snapshot::entity_count() const {
  std::size_t count = 0;
  for (const Table& table : tables) count += rows_in_blocks(table.blocks);
  return count;
}

std::size_t Snapshot::component_count() const {
  const auto counts = [&](ComponentIndex index) {
    return schema->components[index].role == Role::component;
  };
  std::size_t count = 0;
  for (const Table& table : tables) {
    const std::size_t rows = rows_in_blocks(table.blocks);
    for (const ComponentIndex index : table.components) count += counts(index) ? rows : 0;
  }
  for (const Pool& pool : pools) count += counts(pool.component) ? rows_in_blocks(pool.blocks) : 0;
  return count;
}

std::size_t Snapshot::byte_count() const {
  std::size_t count = 0;
  for (const detail::BlockRun& run : detail::block_runs(*this)) {
    for (const Block& block : run.blocks) count += detail::content_size(block);
  }
  for (const Attachment& attachment : attachments) count += attachment.bytes.size();
  return count;
}

}  // namespace vitrine
