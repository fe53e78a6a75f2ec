#include <vitrine/snapshot.hpp>

#include "game/snapshot/block_layout.hpp"

namespace vitrine {
namespace {

std::size_t rows_in_blocks(std::span<const Block> blocks) {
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
  std::size_t count = 0;
  for (const detail::BlockRun& run : detail::block_runs(*this)) {
    const std::size_t rows = rows_in_blocks(run.blocks);
    for (const ComponentIndex index : run.components)
      count += schema->components[index].role == Role::component ? rows : 0;
  }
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
