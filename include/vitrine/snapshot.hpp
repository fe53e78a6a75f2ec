// A World at one moment: a schema plus raw columns. The same bytes are the wire payload, the file,
// the save game and the rollback state. A Snapshot is immutable once made, and cheap to copy:
// copies share their bytes.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/schema.hpp>
#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace vitrine {

inline constexpr std::uint32_t max_block_rows = 65536;

struct Column {
  std::span<const std::byte> records;  // rows x SchemaType::size, aligned to 64 bytes
  std::span<const std::byte> heap;
};

// A run of 1 to max_block_rows rows, the unit of sending, sharing and parallel work. Any block may
// be short: large values make for fewer rows.
struct Block {
  std::uint32_t rows = 0;
  std::span<const Entity> entities;     // Empty for resources and events.
  std::span<const Entity> targets;      // Relations only: row i relates entities[i] to targets[i].
  std::vector<Column> columns;          // One for each of Table::components, or one in a Pool.
  std::shared_ptr<const void> storage;  // Keeps the spans alive.
};

// The entities of one archetype. Every entity is in exactly one table.
struct Table {
  std::vector<ComponentIndex> components;
  std::vector<Block> blocks;
};

// What lives outside the archetypes: a sparse or stable component, the pairs of a relation (in
// order, so ChildOf lists each parent's children in order), a resource, or a queue of events.
struct Pool {
  ComponentIndex component = 0;
  std::vector<Block> blocks;
};

// Private state of the program that made the snapshot, such as a World's free slots. Tools carry it
// along unread.
struct Attachment {
  std::string name;
  std::span<const std::byte> bytes;
  std::shared_ptr<const void> storage;
};

namespace detail {
[[nodiscard]] std::shared_ptr<const Schema> empty_schema();
}

struct Snapshot {
  std::string name;  // of the game or World
  std::uint64_t frame = 0;
  std::shared_ptr<const Schema> schema = detail::empty_schema();
  std::vector<Table> tables;
  std::vector<Pool> pools;
  std::vector<Attachment> attachments;
  std::vector<std::string> notes;  // What a reader should be told, such as rows that were dropped.

  [[nodiscard]] std::size_t entity_count() const;
  // Instances of components that entities have, in tables and pools: not run-time tags or pairs.
  [[nodiscard]] std::size_t component_count() const;
  [[nodiscard]] std::size_t byte_count() const;
};

// Checks a snapshot that was put together by hand, as reading checks one from a file. The entities
// that pools and fields name need not be in a table.
Status validate_snapshot(const Snapshot& snapshot);

struct SnapshotFileOptions {
  bool compress = false;  // With zstd, if this build has it. Only such builds can read the file.
};

// The .vsnap format (docs/snapshot-format.md). Writing a file is atomic. Reading checks every size,
// offset and checksum, so that what comes back can be used without further checks.
Status write_snapshot(const Snapshot& snapshot, const std::string& path,
                      const SnapshotFileOptions& options = {});
Result<Snapshot> read_snapshot(const std::string& path);
[[nodiscard]] std::vector<std::byte> encode_snapshot(const Snapshot& snapshot);
Result<Snapshot> decode_snapshot(std::span<const std::byte> bytes);

// What changed from `base` to `snapshot`. Decoding gives `snapshot` back byte for byte, sharing
// unchanged blocks with `base`, and refuses a base that would give anything else.
[[nodiscard]] std::vector<std::byte> encode_delta(const Snapshot& base, const Snapshot& snapshot);
Result<Snapshot> decode_delta(const Snapshot& base, std::span<const std::byte> bytes);

// Nothing is encoded that could not be decoded, such as a snapshot over the limits. These two then
// return the reason; encode_snapshot and encode_delta print it, and return no bytes.
Result<std::vector<std::byte>> try_encode_snapshot(const Snapshot& snapshot);
Result<std::vector<std::byte>> try_encode_delta(const Snapshot& base, const Snapshot& snapshot);

}  // namespace vitrine
