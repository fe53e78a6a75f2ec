// A snapshot as the console shows it: a row for each entity, a named column for each field.
//
// Like the other indices, names and columns are made when first needed.
#pragma once

#include <vitrine/status.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "console/query/field.hpp"
#include "console/query/names.hpp"
#include "game/match/lazy.hpp"
#include "game/match/row_index.hpp"

namespace vitrine::analysis {

class View : public RowIndex {
 public:
  explicit View(Snapshot snapshot) : View(std::make_unique<const Snapshot>(std::move(snapshot))) {}

  // Builds every index that single rows need. Call it on a worker before a UI thread reads a large
  // View, so that no first look-up there has to wait.
  void build_indices() const;

  // Components of every role
  // As a query spells it: "Health", "tag(47)", "ChildOf", "`Pair<int>`"; a group is "Team(#3)".
  [[nodiscard]] const std::string& label(ComponentIndex component) const {
    return names().label(component);
  }
  [[nodiscard]] const Names& names() const { return names_.get(*this); }
  // By the full name in the schema.
  [[nodiscard]] std::optional<ComponentIndex> find_component(std::string_view name,
                                                             Role role = Role::component) const;

  // Fields
  // The leaves of each component in use, and one column for each tag and relation in use.
  [[nodiscard]] std::span<const Field> columns() const;
  [[nodiscard]] Field whole(ComponentIndex component) const;
  // Takes a Field's name or key, or any other path that a query could name.
  Result<Field> find_field(std::string_view name, Globals globals = Globals::last) const;
  // For a call that chooses entities. It refuses the field of a resource or an event.
  Result<Field> find_entity_field(std::string_view name) const;
  // The field of another View. A resource never stands in for a component of its type.
  Result<Field> find_again(std::string_view key) const {
    return find_field(key, Globals::if_marked);
  }

  using RowIndex::value;
  [[nodiscard]] Value value(Row row, const Field& field) const {
    return field.in(value(row, field.component));
  }

 private:
  explicit View(std::unique_ptr<const Snapshot> snapshot)
      : RowIndex(*snapshot), owned_(std::move(snapshot)) {}

  std::unique_ptr<const Snapshot> owned_;
  mutable Lazy<Names> names_;
  mutable Lazy<std::vector<Field>> columns_;
};

}  // namespace vitrine::analysis
