#pragma once

#include <vitrine/snapshot.hpp>
#include <vitrine/type_info.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace vitrine {

// Turns live objects into a Snapshot. Keep one writer for many snapshots: it reuses the memory of
// those that have been dropped, and fresh memory costs several times more than the copy itself.
class SnapshotWriter {
 public:
  SnapshotWriter();
  SnapshotWriter(SnapshotWriter&&) noexcept;
  SnapshotWriter& operator=(SnapshotWriter&&) noexcept;
  ~SnapshotWriter();

  // Declares the next component of this snapshot; indices count up from 0. The writer fills in
  // `component.type`, and the name where it is empty. `type` must outlive the writer.
  ComponentIndex add_component(const TypeInfo& type, SchemaComponent component = {});

  void begin_table(std::span<const ComponentIndex> components);
  // Appends to the current table. columns[i] points to entities.size() contiguous objects of its
  // i-th component, and may be null for a tag. Blocks are cut the same way however the rows are
  // divided among calls.
  void add_rows(std::span<const Entity> entities, std::span<const void* const> columns);

  void begin_pool(ComponentIndex component);
  // Appends `count` contiguous objects to the current pool. `entities` and `targets` are null where
  // the component's role has none.
  void add_pool_rows(std::size_t count, const Entity* entities, const Entity* targets,
                     const void* objects);

  // Room for an attachment, aligned to 64 bytes, which the caller fills before finish().
  std::span<std::byte> add_attachment(std::string name, std::size_t size);

  // Hands over the snapshot, and leaves the writer ready for the next.
  [[nodiscard]] Snapshot finish(std::string name = {}, std::uint64_t frame = 0);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vitrine
