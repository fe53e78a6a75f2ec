#pragma once

#include "game/probe/stored_field.hpp"

#include <vitrine/snapshot.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

namespace vitrine::probing {

// Finds entities in a list, which must outlive it.
class EntityPlaces {
 public:
  explicit EntityPlaces(std::span<const Entity> entities);
  [[nodiscard]] std::optional<std::size_t> find(Entity entity) const;

 private:
  [[nodiscard]] std::size_t first_slot(Entity entity) const;

  std::span<const Entity> entities_;
  std::vector<std::uint32_t> slots_;  // places, counted from 1
};

// Numbers the entities of a snapshot in the order of its tables. One more row, with no entity,
// comes last and holds the resources.
class StateRows {
 public:
  explicit StateRows(const Snapshot& state);

  [[nodiscard]] const Schema& schema() const { return *state_.schema; }
  [[nodiscard]] std::span<const Entity> entities() const { return entities_; }
  [[nodiscard]] std::size_t size() const { return entities_.size(); }
  [[nodiscard]] std::optional<std::size_t> find(Entity entity);

  // Calls visit(row, StoredValue) for each value of the field.
  template <class Visit>
  void for_each_value(const StoredField& field, Visit visit) {
    const auto visit_cell = [&](std::size_t row, const Column& column, std::size_t at) {
      field.for_each_value(column, at, [&](StoredValue value) { visit(row, value); });
    };
    std::size_t first = 0;
    for (const Table& table : state_.tables) {
      const auto& components = table.components;
      const auto column = static_cast<std::size_t>(
          std::find(components.begin(), components.end(), field.component()) - components.begin());
      for (const Block& block : table.blocks) {
        for (std::size_t at = 0; column < components.size() && at < block.rows; ++at) {
          visit_cell(first + at, block.columns[column], at);
        }
        first += block.rows;
      }
    }
    for (const Pool& pool : state_.pools) {
      if (pool.component != field.component()) continue;
      for (const Block& block : pool.blocks) {
        for (std::size_t at = 0; at < block.rows; ++at) {
          if (const auto row = pool_row(field, block, at)) visit_cell(*row, block.columns[0], at);
        }
      }
    }
  }

 private:
  std::optional<std::size_t> pool_row(const StoredField& field, const Block& block, std::size_t at);

  const Snapshot& state_;
  std::vector<Entity> entities_;
  std::optional<EntityPlaces> places_;
};

}  // namespace vitrine::probing
