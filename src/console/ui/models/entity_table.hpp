#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "console/ui/models/edits.hpp"
#include "console/ui/models/live_values.hpp"
#include "console/ui/models/row_filter.hpp"
#include "console/ui/widgets/grid_model.hpp"
#include "console/ui/widgets/row_ranges.hpp"

namespace vitrine::app {

// The shown rows as a table: a line for each entity and a column for each field, or in the long
// form a line for each component. The snapshot gives the lines, and the game their latest values.
class EntityTable : public GridModel {
 public:
  explicit EntityTable(const LiveValues& live) : live_(live) {}

  // `flipped` has the keys of the columns whose visibility is not the default.
  void show(std::shared_ptr<const ShownRows> shown, const std::set<std::string>& flipped);
  // False if nothing changed.
  bool set_watched(std::set<Entity> watched) { return std::exchange(watched_, watched) != watched; }

  [[nodiscard]] std::vector<GridColumn> columns() const override;
  [[nodiscard]] std::size_t row_count() const override;
  [[nodiscard]] Cell cell(std::size_t line, std::size_t column) const override;
  [[nodiscard]] Tone row_tone(std::size_t line) const override;

  [[nodiscard]] const ShownRows& shown() const { return *shown_; }
  [[nodiscard]] const std::vector<analysis::Field>& fields() const { return fields_; }
  [[nodiscard]] const analysis::Field* field_at(std::size_t column) const;
  [[nodiscard]] Entity entity_at(std::size_t line) const;
  [[nodiscard]] std::optional<std::size_t> line_of(Entity entity) const;
  [[nodiscard]] std::optional<EditTarget> target_at(std::size_t line, std::size_t column) const;
  [[nodiscard]] EntityGroup group_of(const RowRanges& lines) const;
  // Any thread may call the result. It gives the lines as tab-separated text.
  [[nodiscard]] std::function<QString()> copier(const RowRanges& lines) const;

  [[nodiscard]] std::optional<RowOrder> order_of(GridSort sort) const;
  [[nodiscard]] std::optional<GridSort> sort_of(const RowOrder& order) const;

  // The key of the column that names each entity's archetype. No field can have it.
  static constexpr const char* archetype_key = "(archetype)";
  static constexpr std::size_t most_copied_lines = 100'000;

 private:
  [[nodiscard]] Reading read(std::size_t line) const;
  [[nodiscard]] const analysis::Field* field_in(const ViewPtr& view, std::size_t index) const;
  [[nodiscard]] Cell entity_cell(Entity entity, const Reading& reading) const;
  [[nodiscard]] Cell long_cell(std::size_t line, std::size_t column) const;
  [[nodiscard]] std::size_t first_field_column() const { return show_archetype_ ? 2 : 1; }

  const LiveValues& live_;
  std::shared_ptr<const ShownRows> shown_ = std::make_shared<const ShownRows>();
  std::vector<analysis::Field> fields_;
  bool show_archetype_ = false;
  std::set<Entity> watched_;

  // fields_ as the latest live view knows them, looked up when first drawn.
  mutable ViewPtr live_view_;
  mutable std::vector<std::optional<Result<analysis::Field>>> live_fields_;
};

}  // namespace vitrine::app
