// Gives a World's rows, in a snapshot's order, to a SnapshotWriter or to what takes the same calls.
#pragma once

#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/save/snapshot_tools.hpp"
#include "game/ecs/save/world_progress.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace vitrine::detail::inline ecs {

template <class Writer>
class WorldWalk {
 public:
  // A component's index in the writer is its place in `declared`.
  WorldWalk(WorldState& world, Writer& writer, std::vector<const Component*> declared)
      : world_(world), writer_(writer), declared_(std::move(declared)) {
    for (std::size_t index = 0; index < declared_.size(); ++index) {
      const std::uint32_t id = declared_[index]->id;
      if (id >= index_by_id_.size()) index_by_id_.resize(id + 1, left_out);
      index_by_id_[id] = static_cast<ComponentIndex>(index);
    }
  }

  [[nodiscard]] std::span<const Component* const> declared() const { return declared_; }

  void everything() {
    world_.tables.for_each_occupied([&](const Archetype& archetype) {
      begin_table(archetype, archetype.size());
      for (const Chunk* chunk : archetype.used_chunks()) add_rows(*chunk, 0, chunk->count);
    });
    for (const Component* component : declared_) {
      if (component->sparse) {
        begin_pool(*component, component->sparse->size());
        for_each_holder(world_, *component, [&](Entity entity, const void* value) {
          writer_.add_pool_rows(1, &entity, nullptr, value);
        });
      } else if (component->pairs) {
        begin_pool(*component, component->pairs->size());
        for (const Link* link : component->pairs->in_order(component->options.exclusive))
          add_pair_row(*link);
      } else if (component->events) {
        add_events(*component);
      } else {
        add_resource(*component);
      }
    }
    add_slots();
  }

  // `shows_unsaved` says whether the types that are not saved were declared.
  void add_progress(bool shows_unsaved) {
    ByteSink sink;
    encode_progress(save_progress(world_, shows_unsaved), sink);
    attach(writer_, progress_attachment, {sink.bytes()});
  }

  void only(std::span<const Entity> wanted) {
    std::vector<Entity> entities;
    std::copy_if(wanted.begin(), wanted.end(), std::back_inserter(entities),
                 [&](Entity entity) { return world_.alive(entity); });
    const auto archetype_of = [&](Entity entity) { return world_.chunk_of(entity)->archetype; };
    std::sort(entities.begin(), entities.end(), [&](Entity a, Entity b) {
      return std::pair{archetype_of(a)->order, a} < std::pair{archetype_of(b)->order, b};
    });
    entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
    for (auto first = entities.begin(); first != entities.end();) {
      const Archetype* archetype = archetype_of(*first);
      const auto end = std::find_if(
          first, entities.end(), [&](Entity entity) { return archetype_of(entity) != archetype; });
      begin_table(*archetype, static_cast<std::size_t>(end - first));
      for (; first != end; ++first)
        add_rows(*world_.chunk_of(*first), world_.entities.record(first->index()).row(), 1);
    }
    for (const Component* component : declared_) {
      if (component->sparse || component->pairs) add_side_rows(*component, entities);
      add_resource(*component);
    }
  }

 private:
  static constexpr ComponentIndex left_out = ~ComponentIndex{0};

  void begin_table(const Archetype& archetype, std::size_t rows) {
    table_.clear();
    for (const Component* component : archetype.components) {
      if (component->id < index_by_id_.size() && index_by_id_[component->id] != left_out)
        table_.push_back(index_by_id_[component->id]);
    }
    std::sort(table_.begin(), table_.end());
    writer_.begin_table(table_, rows);
  }

  void add_rows(const Chunk& chunk, std::uint32_t first, std::uint32_t rows) {
    columns_.clear();
    for (const ComponentIndex index : table_)
      columns_.push_back(value_in(*declared_[index], chunk, first));
    writer_.add_rows({chunk.entities + first, rows}, columns_);
  }

  void begin_pool(const Component& component, std::size_t rows) {
    if (rows != 0) writer_.begin_pool(index_by_id_[component.id], rows);
  }

  void add_pair_row(const Link& link) {
    writer_.add_pool_rows(1, &link.source, &link.pair.target, link.pair.data);
  }

  void add_side_rows(const Component& component, std::span<const Entity> entities) {
    std::size_t rows = 0;
    for (const Entity entity : entities) {
      rows += component.sparse ? std::size_t{component.sparse->contains(entity.index())}
                               : component.pairs->list(entity, Side::source).size;
    }
    begin_pool(component, rows);
    for (const Entity entity : entities) {
      if (component.pairs) {
        component.pairs->for_each(component.pairs->list(entity, Side::source), Side::source,
                                  [&](const Link& link) { add_pair_row(link); });
      } else if (const void* value = component.sparse->find(entity.index())) {
        writer_.add_pool_rows(1, &entity, nullptr, value);
      }
    }
  }

  void add_resource(const Component& component) {
    if (!component.has_resource) return;
    begin_pool(component, 1);
    writer_.add_pool_rows(1, nullptr, nullptr, component.resource);
  }

  void add_events(const Component& component) {
    const EventQueue& queue = *component.events;
    if (queue.first() == queue.end()) return;
    begin_pool(component, queue.end() - queue.first());
    for (std::uint64_t number = queue.first(); number < queue.end(); ++number)
      writer_.add_pool_rows(1, nullptr, nullptr, queue.at(number));
  }

  void add_slots() {
    SlotsHeader header{attachment_version, world_.entities.next_unused, 0,
                       world_.index.retired().size()};
    std::vector<std::span<const std::byte>> parts{std::as_bytes(std::span{&header, 1})};
    for (const std::span<const Entity> handles : world_.index.free_handles()) {
      header.free_count += handles.size();
      parts.push_back(std::as_bytes(handles));
    }
    // Inside a loop, the handles of waiting spawns are in no table. They go down as free.
    const std::vector<Entity> promised = world_.commands.promised_handles();
    header.free_count += promised.size();
    parts.push_back(std::as_bytes(std::span{promised}));
    parts.push_back(std::as_bytes(world_.index.retired()));
    attach(writer_, slots_attachment, parts);
  }

  WorldState& world_;
  Writer& writer_;
  std::vector<const Component*> declared_;
  std::vector<ComponentIndex> index_by_id_;
  std::vector<ComponentIndex> table_;
  std::vector<const void*> columns_;
};

}  // namespace vitrine::detail::inline ecs
