#include "game/ecs/storage/tables.hpp"

#include <algorithm>
#include <bit>

namespace vitrine::detail::inline ecs {
namespace {

constexpr std::size_t min_chunk_rows = 16;
constexpr std::size_t max_column_bytes = 1 << 20;

// A power of two, so that freed columns fit other archetypes. Each chunk is as large as all before
// it together, up to the limit.
std::uint32_t chunk_rows(const Archetype& archetype, std::size_t wanted) {
  std::size_t widest = 1;
  for (const Archetype::Column& column : archetype.columns)
    widest = std::max<std::size_t>(widest, column.size);
  const std::size_t limit =
      std::min<std::size_t>(max_chunk_rows, std::bit_ceil(max_column_bytes / widest));
  const std::size_t rows = std::max({wanted, archetype.capacity, min_chunk_rows});
  return static_cast<std::uint32_t>(std::bit_ceil(std::min(rows, limit)));
}

}  // namespace

std::byte* Tables::allocate_column(const Component& component, std::uint32_t capacity) {
  return allocator_->allocate(std::size_t{component.size} * capacity, component.type->alignment);
}

void Tables::free_column(const Component& component, std::byte* column, std::uint32_t capacity) {
  allocator_->free(column, std::size_t{component.size} * capacity, component.type->alignment);
}

Chunk& Tables::next_chunk(Archetype& archetype, std::size_t wanted) {
  if (archetype.used == archetype.chunks.size()) add_spare(archetype, wanted);
  return *archetype.chunks[archetype.used];
}

void Tables::add_spare(Archetype& archetype, std::size_t wanted) {
  const std::uint32_t capacity = chunk_rows(archetype, wanted);
  const std::size_t column_count = archetype.columns.size();
  auto** columns = allocator_->allocate_array<std::byte*>(column_count);
  Entity* entities = allocator_->allocate_array<Entity>(capacity);
  for (std::size_t i = 0; i < column_count; ++i) {
    columns[i] = allocate_column(*archetype.columns[i].component, capacity);
  }
  Chunk& chunk = index_->new_chunk();
  chunk = {0, capacity, chunk.id, &archetype, entities, columns};
  archetype.chunks.push_back(&chunk);
  archetype.capacity += capacity;
  publish(chunk);
}

void Tables::reserve(Archetype& archetype, std::size_t more_rows) {
  std::size_t room = archetype.last->capacity - archetype.last->count;
  for (std::size_t at = archetype.used; room < more_rows; ++at) {
    if (at == archetype.chunks.size()) add_spare(archetype, more_rows - room);
    room += archetype.chunks[at]->capacity;
  }
}

void Tables::publish(const Chunk& chunk) {
  std::size_t column = 0;
  for (Component* component : chunk.archetype->components) {
    std::byte* base = component->size != 0 ? chunk.columns[column++] : tag_column;
    if (!component->keeps_bases()) continue;
    if (chunk.id >= component->bases.size()) {
      component->bases.resize(std::bit_ceil(std::size_t{chunk.id} + 8));
      keys_->publish(*component);
    }
    component->bases[chunk.id] = base;
  }
}

void Tables::unpublish(const Chunk& chunk, const Archetype& archetype) {
  for (Component* component : archetype.components) {
    if (component->keeps_bases()) component->bases[chunk.id] = nullptr;
  }
}

void Tables::write_records(const Chunk& chunk, std::uint32_t first, std::uint32_t rows) {
  const EntityTable table = *table_;
  const std::uint32_t id = chunk.id;
  for (const std::uint32_t end = first + rows; first < end; first += rows) {
    // Fresh handles count up. Their records then lie side by side, and both loops are vectorised.
    const Entity* entities = chunk.entities + first;
    const Entity lowest = entities[0];
    rows = std::min(end - first, EntityTable::page_rows - lowest.index() % EntityTable::page_rows);
    std::uint64_t gaps = entities[rows - 1].bits() ^ (lowest.bits() + rows - 1);
    if (gaps == 0) {
      for (std::size_t at = 0; at < rows; ++at) gaps |= entities[at].bits() ^ (lowest.bits() + at);
    }
    if (gaps == 0) {
      Record* records = &table.record(lowest.index());
      for (std::size_t at = 0; at < rows; ++at)
        records[at] = {lowest, id, first + static_cast<std::uint32_t>(at)};
      continue;
    }
    for (std::uint32_t at = 0; at < rows; ++at)
      table.record(entities[at].index()) = {entities[at], id, first + at};
  }
}

void Tables::append_handles(Archetype& archetype, std::span<const Entity> handles,
                            std::size_t wanted) {
  while (!handles.empty()) {
    Chunk& chunk = room(archetype, wanted);
    const auto rows = static_cast<std::uint32_t>(
        std::min<std::size_t>(handles.size(), chunk.capacity - chunk.count));
    std::copy_n(handles.begin(), rows, chunk.entities + chunk.count);
    write_records(chunk, chunk.count, rows);
    commit(chunk, rows);
    handles = handles.subspan(rows);
    wanted -= rows;
  }
}

void Tables::start_using(Chunk& chunk) {
  Archetype& archetype = *chunk.archetype;
  VITRINE_ASSERT(archetype.chunks[archetype.used] == &chunk, "chunks are filled in order");
  if (archetype.used++ == 0) {
    ++occupied_;
    renew(archetype);
  }
  used_chunks_changed(archetype);
}

void Tables::stop_using_last(Archetype& archetype) {
  VITRINE_ASSERT(archetype.used != 0 && archetype.last->count == 0, "the last chunk is empty");
  if (--archetype.used == 0) {
    --occupied_;
    archetype.order = 0;
  }
  // One spare stays, so that an entity that comes and goes at the boundary allocates nothing.
  while (archetype.chunks.size() > archetype.used + 1 &&
         archetype.capacity - archetype.chunks.back()->capacity >= archetype.reserved) {
    release_last_spare(archetype);
  }
  used_chunks_changed(archetype);
}

void Tables::used_chunks_changed(Archetype& archetype) {
  archetype.last = archetype.used != 0 ? archetype.chunks[archetype.used - 1] : &full_chunk;
  archetype.open = archetype.hooked ? &full_chunk : archetype.last;
  if (!archetype.noted) news.push_back(&archetype);
  archetype.noted = true;
}

void Tables::renew(Archetype& archetype) {
  archetype.order = ++last_order_;
  if (occupancies_.size() > 2 * occupied_ + 32) drop_stale_occupancies();
  occupancies_.push_back({archetype.mask, &archetype, archetype.order});
  used_chunks_changed(archetype);
}

void Tables::drop_stale_occupancies() {
  std::erase_if(occupancies_, [](const Occupancy& entry) { return !entry.current(); });
}

std::span<Archetype* const> Tables::list_occupied() {
  listed_.clear();
  for_each_occupied([&](Archetype& archetype) { listed_.push_back(&archetype); });
  return listed_;
}

std::span<Chunk* const> Tables::detach_all(Archetype& archetype) {
  if (archetype.used == 0) return {};
  detached_.assign(archetype.used_chunks().begin(), archetype.used_chunks().end());
  for (const Chunk* chunk : detached_) archetype.capacity -= chunk->capacity;
  archetype.chunks.erase(archetype.chunks.begin(),
                         archetype.chunks.begin() + static_cast<std::ptrdiff_t>(archetype.used));
  archetype.used = 0;
  archetype.order = 0;
  --occupied_;
  used_chunks_changed(archetype);
  return detached_;
}

void Tables::adopt(Chunk& chunk, const Edge& edge, std::byte* gained) {
  const Archetype& from = *chunk.archetype;
  Archetype& to = *edge.to;
  VITRINE_ASSERT((gained != nullptr) == (to.columns.size() > from.columns.size()), "columns match");
  unpublish(chunk, from);
  if (from.columns.size() != to.columns.size()) {
    std::byte** old = chunk.columns;
    chunk.columns = allocator_->allocate_array<std::byte*>(to.columns.size());
    std::byte** rest = std::copy_n(old, edge.column, chunk.columns);
    std::size_t kept_from = edge.column;
    if (gained != nullptr) {
      *rest++ = gained;
    } else {
      free_column(*from.columns[edge.column].component, old[kept_from++], chunk.capacity);
    }
    std::copy(old + kept_from, old + from.columns.size(), rest);
    allocator_->free(old, from.columns.size() * sizeof(std::byte*));
  }
  chunk.archetype = &to;
  to.chunks.insert(to.chunks.begin() + static_cast<std::ptrdiff_t>(to.used), &chunk);
  to.capacity += chunk.capacity;
  publish(chunk);
  start_using(chunk);
}

void Tables::free_columns(Chunk& chunk, const Archetype& archetype) {
  unpublish(chunk, archetype);
  for (std::size_t i = 0; i < archetype.columns.size(); ++i) {
    free_column(*archetype.columns[i].component, chunk.columns[i], chunk.capacity);
  }
  allocator_->free(chunk.columns, archetype.columns.size() * sizeof(std::byte*));
  chunk.columns = nullptr;
}

void Tables::destroy_entities(Chunk& chunk, const Archetype& archetype) {
  free_columns(chunk, archetype);
  index_->give_back_all(chunk);
}

void Tables::release(Chunk& chunk) {
  free_columns(chunk, *chunk.archetype);
  allocator_->free(chunk.entities, chunk.capacity * sizeof(Entity));
  index_->delete_chunk(chunk);
}

void Tables::truncate(Archetype& archetype, std::size_t rows) {
  while (rows != 0) {
    Chunk& last = *archetype.last;
    const auto dropped = static_cast<std::uint32_t>(std::min<std::size_t>(rows, last.count));
    last.count -= dropped;
    rows -= dropped;
    if (last.count == 0) stop_using_last(archetype);
  }
}

void Tables::release_last_spare(Archetype& archetype) {
  VITRINE_ASSERT(archetype.chunks.back()->count == 0, "a spare chunk has no rows");
  archetype.capacity -= archetype.chunks.back()->capacity;
  release(*archetype.chunks.back());
  archetype.chunks.pop_back();
}

void Tables::release_spares(Archetype& archetype) {
  while (archetype.chunks.size() > archetype.used) release_last_spare(archetype);
  archetype.reserved = 0;
}

}  // namespace vitrine::detail::inline ecs
