// Types and snapshots that the tests of the snapshot module share.
#pragma once

#include <gmock/gmock.h>
#include <vitrine/reflect.hpp>
#include <vitrine/snapshot_writer.hpp>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "game/snapshot/value_loader.hpp"

namespace sample {

enum class Team : std::uint8_t { red, green, blue };

struct Position {
  float x, y;
  bool operator==(const Position&) const = default;
};

struct Padded {
  char letter;
  double value;
  bool flag;
  bool operator==(const Padded&) const = default;
};

struct Tree {
  std::int32_t value = 0;
  std::vector<Tree> children;
  bool operator==(const Tree&) const = default;
};

struct Frozen {
  bool operator==(const Frozen&) const = default;
};

struct Unit {
  std::string name;
  Team team = Team::red;
  std::optional<Padded> bonus;
  std::vector<std::string> titles;
  std::array<std::string, 2> hands;
  std::vector<Frozen> marks;
  vitrine::Entity friend_of;
  Tree skills;
  bool operator==(const Unit&) const = default;
};

[[nodiscard]] Unit unit(std::uint32_t seed);

}  // namespace sample

namespace vitrine::test {

using ::testing::HasSubstr;

[[nodiscard]] std::vector<Entity> first_entities(std::size_t count, std::uint32_t from = 0);

template <class... T>
void add_table(SnapshotWriter& writer, const std::vector<Entity>& entities,
               const std::vector<T>&... columns) {
  const ComponentIndex components[] = {writer.add_component(type_of<T>())...};
  const void* const objects[] = {columns.data()...};
  writer.begin_table(components);
  writer.add_rows(entities, objects);
}

template <class T>
Snapshot snapshot_of(const std::vector<T>& values, SnapshotWriterOptions options = {}) {
  SnapshotWriter writer(options);
  add_table(writer, first_entities(values.size()), values);
  return *writer.finish();
}

// A column of the first table, as objects.
template <class T>
Result<std::vector<T>> load_column(const Snapshot& snapshot, std::size_t column = 0) {
  const Table& table = snapshot.tables.at(0);
  const TypeIndex stored = snapshot.schema->components[table.components[column]].type;
  const auto loader = detail::ValueLoader::make(*snapshot.schema, stored, type_of<T>());
  if (!loader) return loader.error();
  std::vector<T> values;
  for (const Block& block : table.blocks) {
    value::SharedObjects shared;
    if (Status status = loader->check(block.columns[column], block.rows, shared); !status) {
      return status.error();
    }
    T* objects = std::allocator<T>().allocate(block.rows);
    loader->construct(block.columns[column], 0, block.rows, objects, shared);
    for (std::size_t i = 0; i < block.rows; ++i) values.push_back(std::move(objects[i]));
    std::destroy_n(objects, block.rows);
    std::allocator<T>().deallocate(objects, block.rows);
  }
  return values;
}

// Has one of everything that the format can hold. tests/game/snapshot/samples has it frozen.
[[nodiscard]] Snapshot sample_snapshot(std::uint32_t frame = 7);

// The message of a failure, or "no error".
template <class Outcome>
std::string message_of(const Outcome& outcome) {
  return outcome ? "no error" : outcome.error().message;
}

}  // namespace vitrine::test
