// Takes the same calls as a SnapshotWriter, but compares the rows with a state where they lie. In a
// small World, building a snapshot costs many times more than that, and most steps change a column
// or nothing.
#pragma once

#include "game/recording/live_state.hpp"
#include "game/snapshot/record_layouts.hpp"

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace vitrine::probing {

class ChangeFinder {
 public:
  // Past a few megabytes, the cost of a snapshot is that of comparing, and it shares single blocks.
  [[nodiscard]] static bool suits(const Snapshot& state);

  // The types of a schema's components, in order.
  explicit ChangeFinder(std::span<const TypeInfo* const> types);

  // `state` has that schema, suits(), and lives until finish().
  void begin(const Snapshot& state);
  // The number of rows is exact.
  void begin_table(std::span<const ComponentIndex> components, std::size_t rows);
  void add_rows(std::span<const Entity> entities, std::span<const void* const> columns);
  void begin_pool(ComponentIndex component, std::size_t rows);
  void add_pool_rows(std::size_t count, const Entity* entities, const Entity* targets,
                     const void* objects);
  std::span<std::byte> add_attachment(std::string_view name, std::size_t size);
  // The columns that differ. Nothing if more than records does: then only a snapshot will do.
  [[nodiscard]] std::optional<std::vector<recording::ColumnUpdate>> finish();

 private:
  struct Lane {
    const detail::CopyPlan* plan = nullptr;
    std::byte* updated = nullptr;  // null while it has agreed
  };

  void begin_run(std::span<const ComponentIndex> components, const std::vector<Block>& blocks,
                 std::size_t rows);
  void compare_rows(std::size_t count, const Entity* entities, const Entity* targets,
                    std::span<const void* const> columns);
  void compare_column(std::size_t column, const std::byte* objects, std::size_t count);
  void compare_attachment();

  detail::RecordLayouts layouts_{SnapshotText::without_fields};
  std::vector<TypeIndex> types_;
  detail::BufferPool pool_;

  const Snapshot* state_ = nullptr;
  bool same_shape_ = false;
  std::size_t tables_ = 0;  // begun so far, like the next two
  std::size_t pools_ = 0;
  std::size_t attachments_ = 0;
  const Block* block_ = nullptr;
  std::size_t row_ = 0;
  std::vector<Lane> lanes_;
  std::vector<std::byte> attachment_;
  std::vector<recording::ColumnUpdate> updates_;
};

}  // namespace vitrine::probing
