#pragma once

#include <vitrine/snapshot.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "console/formats/vecs_messages.hpp"
#include "console/formats/vecs_snapshot.hpp"

namespace vitrine::hub {

// The watched entities of a VECS game. Its updates are bare lists of values, so the names come from
// the latest snapshot. Once an entity's values suggest another archetype they are shown unnamed,
// until the next snapshot: taking one unasked would stall the game, or even crash it.
class VecsWatches {
 public:
  // `entities` is sorted, and no two share an index.
  void set_entities(const std::vector<Entity>& entities);
  void learn_names(formats::VecsSnapshot snapshot);
  // False if the update says nothing about a watched entity.
  bool apply(const formats::VecsMessage& update);

  struct Report {
    std::vector<Entity> answered;  // sorted
    Snapshot rows;                 // those of them that are alive
    std::vector<Entity> unnamed;
  };
  [[nodiscard]] Report report();

 private:
  struct Entry {
    bool answered = false;
    std::optional<std::string> values;
    std::optional<std::size_t> table;  // in `names_`
  };

  void find_tables(bool of_all);
  [[nodiscard]] std::optional<Table> named_row(Entity entity, const Entry& entry);
  [[nodiscard]] Table unnamed_row(Entity entity, const Entry& entry);

  std::map<Entity, Entry> entries_;
  formats::VecsSnapshot names_;
  std::shared_ptr<const Schema> schema_;  // that of `names_`, and last the unnamed values
  detail::BufferArena arena_;
};

}  // namespace vitrine::hub
