#pragma once

#include <vitrine/snapshot.hpp>
#include <vitrine/type_info.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace vitrine {

// Which values are stored with the text of their type's to_string or operator<<. Making text costs
// far more than copying.
enum class SnapshotText : std::uint8_t {
  none,            // for saves: only where nothing but bytes is saved
  without_fields,  // where some compiler has nothing else to show
  always,          // beside the fields as well
};

struct SnapshotWriterOptions {
  SnapshotText text = SnapshotText::without_fields;
  // Compare each column with the last snapshot's, and share it if it is the same. For snapshots in
  // quick succession; the writer then keeps the last one alive.
  bool share_unchanged = false;
};

// Turns live objects into a Snapshot. Keep one writer for many snapshots: it reuses the memory of
// those that have been dropped, and fresh memory costs several times more than the copy itself.
// Equal objects, written in the same order, give equal bytes.
class SnapshotWriter {
 public:
  SnapshotWriter();
  explicit SnapshotWriter(const SnapshotWriterOptions& options);
  SnapshotWriter(SnapshotWriter&&) noexcept;
  SnapshotWriter& operator=(SnapshotWriter&&) noexcept;
  ~SnapshotWriter();

  // Declares the next component of this snapshot; indices count up from 0. The writer fills in
  // `component.type`, and the name where it is empty. `type` must outlive the writer.
  ComponentIndex add_component(const TypeInfo& type, SchemaComponent component = {});

  // `expected_rows` is a hint that saves copying when the rows come in several calls.
  void begin_table(std::span<const ComponentIndex> components, std::size_t expected_rows = 0);
  // Appends to the current table. columns[i] points to entities.size() contiguous objects of its
  // i-th component, and may be null for a tag. Blocks are cut the same way however the rows are
  // divided among calls.
  void add_rows(std::span<const Entity> entities, std::span<const void* const> columns);

  void begin_pool(ComponentIndex component, std::size_t expected_rows = 0);
  // Appends `count` contiguous objects to the current pool. `entities` and `targets` are null where
  // the component's role has none.
  void add_pool_rows(std::size_t count, const Entity* entities, const Entity* targets,
                     const void* objects);

  // Room for an attachment, aligned to 64 bytes, which the caller fills before finish(). It is
  // empty if memory has run out.
  [[nodiscard]] std::span<std::byte> add_attachment(std::string name, std::size_t size);

  // Hands over the snapshot, and leaves the writer ready for the next. It fails if memory ran out
  // on the way.
  Result<Snapshot> finish(std::string name = {}, std::uint64_t frame = 0);
  // Forgets a snapshot that was begun and not finished, as when a to_string has thrown.
  void discard();

  // Gives the memory kept for reuse back to the system.
  void release_memory();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vitrine
