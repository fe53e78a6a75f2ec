#include "game/snapshot/block_builder.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"

namespace vitrine::detail {
namespace {

// A block ends early once its records or its heaps are this large, so that it stays a handy unit.
constexpr std::size_t block_bytes = std::size_t{16} << 20;
// The size of the heaps is looked at whenever the block has a multiple of this many rows.
constexpr std::size_t heap_check_rows = 256;

std::span<const Entity> as_entities(Bytes bytes) {
  return {reinterpret_cast<const Entity*>(bytes.data()), bytes.size() / sizeof(Entity)};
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
  row_bytes_ = 0;
  has_heap_ = false;
  for (std::size_t i = 0; i < width_; ++i) {
    lanes_[i].plan = plans[i];
    lanes_[i].heap.clear();
    lanes_[i].losses = {};
    row_bytes_ += plans[i]->record_size;
    has_heap_ = has_heap_ || !plans[i]->heap.empty();
  }
  row_limit_ =
      std::clamp<std::size_t>(block_bytes / (sizeof(Entity) + row_bytes_), 1, max_block_rows);
  expected_rows_ = expected_rows;
}

void BlockBuilder::add(std::size_t count, const Entity* entities, const Entity* targets,
                       std::span<const void* const> objects) {
  if (entities == nullptr && row_bytes_ == 0) row_limit_ = max_rows_without_bytes;
  for (std::size_t done = 0; done < count && !out_of_memory_;) {
    std::size_t run = std::min(count - done, row_limit_ - rows_);
    if (rows_ + run > capacity_) make_room(run, entities != nullptr, targets != nullptr);
    if (out_of_memory_) return;
    if (has_heap_) run = std::min(run, heap_check_rows - rows_ % heap_check_rows);
    VITRINE_ASSERT(run != 0 && rows_ + run <= capacity_, "the open block has room");

    if (entities != nullptr) put(entities_, sizeof(Entity), entities + done, run);
    if (targets != nullptr) put(targets_, sizeof(Entity), targets + done, run);
    for (std::size_t i = 0; i < width_; ++i) {
      const CopyPlan& plan = *lanes_[i].plan;
      if (plan.record_size == 0) continue;
      put_objects(lanes_[i], static_cast<const std::byte*>(objects[i]) + done * plan.object_size,
                  run);
    }
    rows_ += run;
    done += run;
    if (!out_of_memory_ && block_is_full()) close_block();
  }
}

void BlockBuilder::put(Piece& piece, std::size_t row_size, const void* rows, std::size_t count) {
  const std::size_t at = rows_ * row_size;
  const std::size_t size = count * row_size;
  if (piece.shared) {
    const Bytes earlier = piece.buffer.bytes;
    if (at + size <= earlier.size() && std::memcmp(&earlier[at], rows, size) == 0) return;
    if (!move_to_own(piece, row_size)) return;
  }
  std::memcpy(&piece.buffer.bytes[at], rows, size);
}

void BlockBuilder::put_objects(Lane& lane, const std::byte* objects, std::size_t count) {
  const CopyPlan& plan = *lane.plan;
  const bool shared = lane.records.shared;
  if (shared && plan.plain && plan.mask.empty() && plan.heap.empty()) {
    return put(lane.records, plan.record_size, objects, count);
  }
  if (shared) {
    scratch_.clear();
    out_of_memory_ = out_of_memory_ || !scratch_.reserve(count * plan.record_size);
    if (out_of_memory_) return;
  }
  std::byte* records =
      shared ? scratch_.data() : &lane.records.buffer.bytes[rows_ * plan.record_size];
  lane.losses |= copy_records(plan, objects, count, records, lane.heap);
  out_of_memory_ = out_of_memory_ || lane.heap.out_of_memory();
  if (shared) put(lane.records, plan.record_size, records, count);
}

void BlockBuilder::restart() {
  if (!shares_) return;
  earlier_ = std::exchange(current_, {});
  pool_.trim(std::chrono::seconds(2));
}

Buffer BlockBuilder::allocate(std::size_t size) {
  Buffer buffer = shares_ ? pool_.acquire(size) : arena_.allocate(size);
  out_of_memory_ = out_of_memory_ || !buffer.owner;
  return buffer;
}

Buffer BlockBuilder::earlier_piece(std::size_t index) const {
  const std::size_t block = current_.size();
  return block < earlier_.size() && index < earlier_[block].size() ? earlier_[block][index]
                                                                   : Buffer{};
}

std::vector<Block> BlockBuilder::end() {
  if (!out_of_memory_) close_block();
  return std::exchange(blocks_, {});
}

void BlockBuilder::discard() {
  lanes_.clear();
  blocks_.clear();
  current_.clear();
  entities_ = targets_ = {};
  width_ = rows_ = capacity_ = 0;
  out_of_memory_ = false;
}

void BlockBuilder::release_memory() {
  earlier_.clear();
  pool_.trim();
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

  if (has_entities) make_room(entities_, 0, sizeof(Entity));
  if (has_targets) make_room(targets_, 1, sizeof(Entity));
  for (std::size_t i = 0; i < width_; ++i) {
    const std::size_t size = lanes_[i].plan->record_size;
    if (size != 0) make_room(lanes_[i].records, 2 + 2 * i, size);
  }
}

void BlockBuilder::make_room(Piece& piece, std::size_t index, std::size_t row_size) {
  if (rows_ == 0) {
    piece.buffer = earlier_piece(index);
    piece.shared = piece.buffer.owner != nullptr;
  }
  if (!piece.shared) move_to_own(piece, row_size);
}

bool BlockBuilder::move_to_own(Piece& piece, std::size_t row_size) {
  Buffer own = allocate(capacity_ * row_size);
  if (!own.owner) return false;
  copy_bytes(own.bytes.data(), piece.buffer.bytes.first(rows_ * row_size));
  piece = {std::move(own)};
  return true;
}

Buffer BlockBuilder::close_heap(Lane& lane, std::size_t index) {
  if (lane.heap.size() == 0) return {};
  Buffer heap = earlier_piece(index);
  if (!same_bytes(heap.bytes, lane.heap.bytes())) {
    heap = allocate(lane.heap.size());
    if (heap.owner) copy_bytes(heap.bytes.data(), lane.heap.bytes());
  }
  lane.heap.clear();
  return heap;
}

bool BlockBuilder::block_is_full() {
  if (rows_ == row_limit_) return true;
  if (!has_heap_ || rows_ % heap_check_rows != 0) return false;
  std::size_t heap_bytes = 0;
  for (const Lane& lane : lanes()) heap_bytes += lane.heap.size();
  return heap_bytes >= block_bytes;
}

void BlockBuilder::close_block() {
  VITRINE_ASSERT(rows_ <= capacity_ && rows_ <= row_limit_, "a block keeps to its limit");
  std::vector<std::shared_ptr<const void>> owners;
  owners.reserve(2 + 2 * width_);
  std::vector<Buffer> pieces;
  const auto keep = [&](Buffer buffer, std::size_t size) {
    buffer.bytes = buffer.bytes.first(buffer.owner != nullptr ? size : 0);
    if (shares_) pieces.push_back(buffer);
    owners.push_back(std::move(buffer.owner));
    return Bytes(buffer.bytes);
  };
  Block block{.rows = static_cast<std::uint32_t>(rows_)};
  block.entities = as_entities(keep(std::exchange(entities_, {}).buffer, rows_ * sizeof(Entity)));
  block.targets = as_entities(keep(std::exchange(targets_, {}).buffer, rows_ * sizeof(Entity)));
  block.columns.reserve(width_);
  for (Lane& lane : lanes()) {
    const Bytes records =
        keep(std::exchange(lane.records, {}).buffer, rows_ * lane.plan->record_size);
    const std::size_t heap_size = lane.heap.size();
    block.columns.push_back({records, keep(close_heap(lane, owners.size()), heap_size)});
  }
  if (rows_ != 0) {
    if (shares_) current_.push_back(std::move(pieces));
    block.storage = join_owners(std::move(owners));
    blocks_.push_back(std::move(block));
  }
  expected_rows_ -= std::min(expected_rows_, rows_);
  rows_ = 0;
  capacity_ = 0;
}

}  // namespace vitrine::detail
