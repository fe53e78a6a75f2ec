#include "snapshot/block_builder.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::detail {
namespace {

// A block ends early once its records or its heaps are this large, so that it stays a handy unit.
constexpr std::size_t block_bytes = std::size_t{16} << 20;
// The size of the heaps is looked at whenever the block has a multiple of this many rows.
constexpr std::size_t heap_check_rows = 256;

std::span<const Entity> first_entities(const Buffer& buffer, std::size_t rows) {
  if (buffer.owner == nullptr) return {};
  return {reinterpret_cast<const Entity*>(buffer.bytes.data()), rows};
}

}  // namespace

std::shared_ptr<const void> join_owners(std::vector<std::shared_ptr<const void>> owners) {
  std::erase(owners, nullptr);
  owners.erase(std::unique(owners.begin(), owners.end()), owners.end());
  if (owners.size() == 1) return std::move(owners.front());
  return std::make_shared<const decltype(owners)>(std::move(owners));
}

void BlockBuilder::begin(std::span<const CopyPlan* const> plans, std::size_t expected_rows) {
  width_ = plans.size();
  if (lanes_.size() < width_) lanes_.resize(width_);
  std::size_t row_size = sizeof(Entity);
  has_heap_ = false;
  for (std::size_t i = 0; i < width_; ++i) {
    lanes_[i].plan = plans[i];
    lanes_[i].heap.clear();
    lanes_[i].lost_values = false;
    row_size += plans[i]->record_size;
    has_heap_ = has_heap_ || !plans[i]->heap.empty();
  }
  row_limit_ = std::clamp<std::size_t>(block_bytes / row_size, 1, max_block_rows);
  expected_rows_ = expected_rows;
}

void BlockBuilder::add(std::size_t count, const Entity* entities, const Entity* targets,
                       std::span<const void* const> objects) {
  for (std::size_t done = 0; done < count;) {
    std::size_t run = std::min(count - done, row_limit_ - rows_);
    if (rows_ + run > capacity_) make_room(run, entities != nullptr, targets != nullptr);
    if (has_heap_) run = std::min(run, heap_check_rows - rows_ % heap_check_rows);

    const std::size_t at = rows_ * sizeof(Entity);
    if (entities != nullptr)
      std::memcpy(&entities_.bytes[at], entities + done, run * sizeof(Entity));
    if (targets != nullptr) std::memcpy(&targets_.bytes[at], targets + done, run * sizeof(Entity));
    for (std::size_t i = 0; i < width_; ++i) {
      Lane& lane = lanes_[i];
      const CopyPlan& plan = *lane.plan;
      if (plan.record_size == 0) continue;
      const std::byte* source = static_cast<const std::byte*>(objects[i]) + done * plan.object_size;
      std::byte* records = &lane.records.bytes[rows_ * plan.record_size];
      if (!copy_records(plan, source, run, records, lane.heap)) lane.lost_values = true;
    }
    rows_ += run;
    done += run;
    if (block_is_full()) close_block();
  }
}

std::vector<Block> BlockBuilder::end() {
  close_block();
  return std::exchange(blocks_, {});
}

void BlockBuilder::release_memory() {
  for (Lane& lane : lanes_) {
    if (lane.heap.size() == 0) lane.heap = {};
  }
}

void BlockBuilder::make_room(std::size_t count, bool has_entities, bool has_targets) {
  std::size_t wanted = std::max(2 * capacity_, rows_ + count);
  if (expected_rows_ >= rows_ + count) {
    wanted = expected_rows_;
  } else if (!blocks_.empty()) {
    wanted = std::max<std::size_t>(wanted, blocks_.back().rows);
  }
  capacity_ = std::min(wanted, row_limit_);

  if (has_entities) move_to_larger(entities_, sizeof(Entity));
  if (has_targets) move_to_larger(targets_, sizeof(Entity));
  for (Lane& lane : lanes()) {
    if (lane.plan->record_size != 0) move_to_larger(lane.records, lane.plan->record_size);
  }
}

void BlockBuilder::move_to_larger(Buffer& buffer, std::size_t row_size) {
  Buffer larger = require_memory(arena_.allocate(capacity_ * row_size));
  copy_bytes(larger.bytes.data(), buffer.bytes.first(rows_ * row_size));
  buffer = std::move(larger);
}

bool BlockBuilder::block_is_full() {
  if (rows_ == row_limit_) return true;
  if (!has_heap_ || rows_ % heap_check_rows != 0) return false;
  std::size_t heap_bytes = 0;
  for (const Lane& lane : lanes()) heap_bytes += lane.heap.size();
  return heap_bytes >= block_bytes;
}

void BlockBuilder::close_block() {
  Block block{.rows = static_cast<std::uint32_t>(rows_),
              .entities = first_entities(entities_, rows_),
              .targets = first_entities(targets_, rows_)};
  block.columns.reserve(width_);
  std::vector<std::shared_ptr<const void>> owners;
  owners.reserve(2 + 2 * width_);
  owners.push_back(std::exchange(entities_, {}).owner);
  owners.push_back(std::exchange(targets_, {}).owner);
  for (Lane& lane : lanes()) {
    Buffer heap;
    if (lane.heap.size() != 0) heap = require_memory(arena_.allocate(lane.heap.size()));
    copy_bytes(heap.bytes.data(), lane.heap.bytes());
    lane.heap.clear();
    block.columns.push_back({lane.records.bytes.first(rows_ * lane.plan->record_size), heap.bytes});
    owners.push_back(std::exchange(lane.records, {}).owner);
    owners.push_back(std::move(heap.owner));
  }
  if (rows_ != 0) {
    block.storage = join_owners(std::move(owners));
    blocks_.push_back(std::move(block));
  }
  expected_rows_ -= std::min(expected_rows_, rows_);
  rows_ = 0;
  capacity_ = 0;
}

}  // namespace vitrine::detail
