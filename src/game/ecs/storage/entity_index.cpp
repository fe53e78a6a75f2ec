#include "game/ecs/storage/entity_index.hpp"

#include "game/ecs/misuse.hpp"

#include <algorithm>
#include <memory>

namespace vitrine::detail::inline ecs {
namespace {

constexpr std::uint32_t first_page_rows = 64;
// Leaves the last page out, so that no slot has the index of the default handle.
constexpr std::uint32_t max_slots = 0U - EntityTable::page_rows;

}  // namespace

EntityIndex::EntityIndex(EntityTable& table, Allocator& allocator)
    : table_(&table), allocator_(&allocator) {
  static_cast<void>(new_chunk());  // Chunk 0 is what free slots point to.
}

Entity EntityIndex::take_slowly() {
  while (table_->free_top != table_->free_begin || segments_.size() > 1) {
    if (table_->free_top == table_->free_begin) {
      pop_segment();
      continue;
    }
    const Entity last = *--table_->free_top;
    if (last.generation() != Record::last_generation) return {last.index(), last.generation() + 1};
    retired_.push_back(last);
  }
  if (table_->next_unused == max_slots) end_program("the World has run out of entity slots");
  return {table_->next_unused++, 0};
}

void EntityIndex::take(std::span<Entity> handles) {
  std::size_t done = 0;
  while (done < handles.size() &&
         (table_->free_top != table_->free_begin || segments_.size() > 1)) {
    handles[done++] = take();
  }
  const std::size_t left = handles.size() - done;
  const std::uint32_t first = table_->next_unused;
  if (left > max_slots - first) end_program("the World has run out of entity slots");
  for (std::size_t i = 0; i < left; ++i) handles[done + i] = Entity::from_bits(first + i);
  table_->next_unused += static_cast<std::uint32_t>(left);
}

void EntityIndex::add_page() {
  const std::uint32_t old_capacity = table_->capacity;
  if (old_capacity >= EntityTable::page_rows) {
    pages_.push_back(allocator_->allocate_array<Record>(EntityTable::page_rows));
    std::uninitialized_value_construct_n(pages_.back(), EntityTable::page_rows);
    table_->capacity += EntityTable::page_rows;
  } else {
    // The first page grows, so that a small World stays small.
    const std::uint32_t rows = std::max(first_page_rows, old_capacity * 4);
    Record* page = allocator_->allocate_array<Record>(rows);
    std::uninitialized_value_construct_n(page, rows);
    if (old_capacity != 0) {
      std::copy_n(pages_[0], old_capacity, page);
      allocator_->free(pages_[0], old_capacity * sizeof(Record));
    }
    pages_.assign(1, page);
    table_->capacity = rows;
  }
  table_->pages = pages_.data();
  table_->unused_limit = segments_.size() > 1 ? 0 : table_->capacity;
}

void EntityIndex::add_segment() {
  const std::uint32_t rows =
      segments_.empty() ? first_page_rows : std::min(segments_.back().capacity * 4, max_chunk_rows);
  push_segment({allocator_->allocate_array<Entity>(rows), 0, rows, nullptr});
}

void EntityIndex::push_segment(const Segment& segment) {
  if (!segments_.empty() && table_->free_top == table_->free_begin) pop_segment();
  if (!segments_.empty()) {
    segments_.back().count = static_cast<std::uint32_t>(table_->free_top - table_->free_begin);
  }
  segments_.push_back(segment);
  expose_top();
}

void EntityIndex::pop_segment() {
  spent_.push_back(segments_.back());
  segments_.pop_back();
  expose_top();
}

void EntityIndex::expose_top() {
  const Segment top = segments_.empty() ? Segment{} : segments_.back();
  table_->free_begin = top.handles;
  table_->free_top = top.handles + top.count;
  table_->free_end = top.handles + top.capacity;
  table_->unused_limit = segments_.size() > 1 ? 0 : table_->capacity;
}

void EntityIndex::give_back_all(Chunk& chunk) {
  VITRINE_ASSERT(chunk.count <= table_->alive, "a chunk's entities are counted as alive");
  chunk.archetype = nullptr;
  table_->alive -= chunk.count;
  push_segment({chunk.entities, chunk.count, chunk.capacity, &chunk});
}

std::vector<Entity> EntityIndex::take_back(std::span<const Entity> sorted) {
  std::vector<Entity> taken;
  if (segments_.empty()) return taken;
  segments_.back().count = static_cast<std::uint32_t>(table_->free_top - table_->free_begin);
  const auto take_if_wanted = [&](Entity handle) {
    if (!std::binary_search(sorted.begin(), sorted.end(), handle)) return false;
    taken.push_back(handle);
    return true;
  };
  for (auto segment = segments_.rbegin();
       segment != segments_.rend() && taken.size() < sorted.size(); ++segment) {
    Entity* end =
        std::remove_if(segment->handles, segment->handles + segment->count, take_if_wanted);
    segment->count = static_cast<std::uint32_t>(end - segment->handles);
  }
  expose_top();
  std::sort(taken.begin(), taken.end());
  return taken;
}

void EntityIndex::free_spent() {
  for (const Entity entity : retired_) table_->record(entity.index()) = {};
  for (const Segment& segment : spent_) {
    allocator_->free(segment.handles, segment.capacity * sizeof(Entity));
    if (segment.chunk != nullptr) delete_chunk(*segment.chunk);
  }
  spent_.clear();
}

Chunk& EntityIndex::new_chunk() {
  if (!free_chunks_.empty()) {
    Chunk& chunk = *chunks_[free_chunks_.back()];
    free_chunks_.pop_back();
    return chunk;
  }
  if (chunks_.size() == Record::max_chunks) end_program("the World has run out of chunks");
  Chunk& chunk = chunk_store_.emplace_back();
  chunk.id = table_->chunk_count;
  chunks_.push_back(&chunk);
  table_->chunks = chunks_.data();
  ++table_->chunk_count;
  return chunk;
}

void EntityIndex::delete_chunk(Chunk& chunk) {
  VITRINE_ASSERT(chunk.id != 0 && chunk.capacity != 0, "a chunk is deleted once");
  chunk = {.id = chunk.id};
  free_chunks_.push_back(chunk.id);
}

std::vector<std::span<const Entity>> EntityIndex::free_handles() const {
  std::vector<std::span<const Entity>> parts;
  for (const Segment& segment : segments_) parts.emplace_back(segment.handles, segment.count);
  if (!parts.empty()) parts.back() = {table_->free_begin, table_->free_top};
  return parts;
}

void EntityIndex::reset(std::uint32_t next_unused, std::span<const Entity> free,
                        std::span<const Entity> retired) {
  const bool keeps_chunks = std::ranges::any_of(
      segments_, [](const Segment& segment) { return segment.chunk != nullptr; });
  if (keeps_chunks) {
    for (const std::span<const Entity> part : free_handles()) {
      for (const Entity entity : part) table_->record(entity.index()) = {};
    }
  }
  while (!segments_.empty()) pop_segment();
  free_spent();

  table_->next_unused = next_unused;
  cover();
  retired_.assign(retired.begin(), retired.end());
  while (!free.empty()) {
    add_segment();
    const std::size_t count = std::min<std::size_t>(free.size(), segments_.back().capacity);
    table_->free_top = std::copy_n(free.begin(), count, table_->free_top);
    free = free.subspan(count);
  }
}

void EntityIndex::repack() {
  std::vector<Entity> free;
  for (const std::span<const Entity> part : free_handles())
    free.insert(free.end(), part.begin(), part.end());
  reset(table_->next_unused, free, std::vector<Entity>{retired_});
}

}  // namespace vitrine::detail::inline ecs
