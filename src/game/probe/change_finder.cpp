#include "game/probe/change_finder.hpp"

#include "base/assert.hpp"
#include "game/snapshot/program_files.hpp"
#include "game/snapshot/progress.hpp"
#include "game/snapshot/record_match.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace vitrine::probing {
namespace {

constexpr std::size_t most_compared_bytes = std::size_t{4} << 20;

bool same_handles(std::span<const Entity> stored, std::size_t first, const Entity* live,
                  std::size_t count) {
  return stored.empty() || std::equal(live, live + count, stored.data() + first);
}

}  // namespace

bool ChangeFinder::suits(const Snapshot& state) {
  const auto has_one_block = [](const auto& run) { return run.blocks.size() == 1; };
  return state.notes.empty() && state.byte_count() <= most_compared_bytes &&
         std::all_of(state.tables.begin(), state.tables.end(), has_one_block) &&
         std::all_of(state.pools.begin(), state.pools.end(), has_one_block);
}

ChangeFinder::ChangeFinder(std::span<const TypeInfo* const> types) {
  for (const TypeInfo* type : types) types_.push_back(layouts_.add(*type));
}

void ChangeFinder::begin(const Snapshot& state) {
  state_ = &state;
  same_shape_ = true;
  tables_ = pools_ = attachments_ = 0;
  updates_.clear();
}

void ChangeFinder::begin_table(std::span<const ComponentIndex> components, std::size_t rows) {
  same_shape_ = same_shape_ && tables_ < state_->tables.size() &&
                std::ranges::equal(components, state_->tables[tables_].components);
  if (same_shape_) begin_run(components, state_->tables[tables_++].blocks, rows);
}

void ChangeFinder::begin_pool(ComponentIndex component, std::size_t rows) {
  same_shape_ =
      same_shape_ && pools_ < state_->pools.size() && state_->pools[pools_].component == component;
  if (same_shape_) begin_run({&component, 1}, state_->pools[pools_++].blocks, rows);
}

void ChangeFinder::begin_run(std::span<const ComponentIndex> components,
                             const std::vector<Block>& blocks, std::size_t rows) {
  VITRINE_ASSERT(blocks.size() == 1, "the state suits a ChangeFinder");
  block_ = &blocks.front();
  same_shape_ = block_->rows == rows;
  row_ = 0;
  lanes_.clear();
  for (const ComponentIndex index : components) lanes_.push_back({&layouts_.plan(types_[index])});
}

void ChangeFinder::add_rows(std::span<const Entity> entities,
                            std::span<const void* const> columns) {
  if (same_shape_) compare_rows(entities.size(), entities.data(), nullptr, columns);
}

void ChangeFinder::add_pool_rows(std::size_t count, const Entity* entities, const Entity* targets,
                                 const void* objects) {
  if (same_shape_) compare_rows(count, entities, targets, {&objects, 1});
}

void ChangeFinder::compare_rows(std::size_t count, const Entity* entities, const Entity* targets,
                                std::span<const void* const> columns) {
  same_shape_ = row_ + count <= block_->rows &&
                same_handles(block_->entities, row_, entities, count) &&
                same_handles(block_->targets, row_, targets, count);
  for (std::size_t column = 0; same_shape_ && column < columns.size(); ++column) {
    if (lanes_[column].plan->record_size == 0) continue;
    compare_column(column, static_cast<const std::byte*>(columns[column]), count);
  }
  row_ += count;
}

void ChangeFinder::compare_column(std::size_t column, const std::byte* objects, std::size_t count) {
  Lane& lane = lanes_[column];
  const detail::CopyPlan& plan = *lane.plan;
  const Column& stored = block_->columns[column];
  const std::size_t start = row_ * plan.record_size;
  const std::byte* records = stored.records.data() + start;
  if (!plan.heap.empty() && !same_heap_parts(plan, objects, count, records, stored.heap)) {
    same_shape_ = false;
    return;
  }
  if (lane.updated == nullptr) {
    if (same_fixed_parts(plan, objects, count, records)) return;
    detail::Buffer memory = pool_.acquire(stored.records.size());
    same_shape_ = memory.owner != nullptr;
    if (!same_shape_) return;
    updates_.push_back({tables_ + pools_ - 1, column, std::move(memory)});
    lane.updated = updates_.back().records.bytes.data();
    detail::copy_bytes(lane.updated, stored.records.first(start));
  }
  copy_fixed_parts(plan, objects, count, lane.updated + start);
  // The ranges go on pointing into the heap that the state has.
  for (const detail::HeapCopy& step : plan.heap) {
    for (std::size_t at = step.to; at < count * plan.record_size; at += plan.record_size) {
      std::memcpy(lane.updated + start + at, records + at, step.size);
    }
  }
}

std::span<std::byte> ChangeFinder::add_attachment(std::string_view name, std::size_t size) {
  compare_attachment();
  same_shape_ = same_shape_ && attachments_ < state_->attachments.size() &&
                state_->attachments[attachments_++].name == name;
  attachment_.resize(size);
  return attachment_;
}

void ChangeFinder::compare_attachment() {
  if (!same_shape_ || attachments_ == 0) return;
  same_shape_ = detail::same_bytes(attachment_, state_->attachments[attachments_ - 1].bytes);
}

std::optional<std::vector<recording::ColumnUpdate>> ChangeFinder::finish() {
  compare_attachment();
  if (!updates_.empty()) pool_.trim(std::chrono::seconds(2));
  std::vector<recording::ColumnUpdate> updates = std::exchange(updates_, {});
  const std::size_t not_compared =
      (detail::find_progress(*state_) ? 1 : 0) + (detail::find_program(*state_) ? 1 : 0);
  if (!same_shape_ || tables_ != state_->tables.size() || pools_ != state_->pools.size() ||
      attachments_ + not_compared != state_->attachments.size()) {
    return std::nullopt;
  }
  return updates;
}

}  // namespace vitrine::probing
