#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "console/hub/game.hpp"
#include "console/query/inspect.hpp"
#include "console/ui/models/edits.hpp"
#include "console/ui/widgets/grid_model.hpp"

namespace vitrine::app {

// A row for each watched entity and, beneath it, one for each of its values: when it was added,
// and now.
class WatchTable : public GridModel {
 public:
  WatchTable() = default;
  // Living entities start open while they are few; `flipped` are the exceptions. Call it in a Job.
  WatchTable(const std::vector<hub::Watch>& watches, const std::set<Entity>& flipped,
             const symbols::Programs& programs);

  [[nodiscard]] std::vector<GridColumn> columns() const override;
  [[nodiscard]] std::size_t row_count() const override { return lines_.size(); }
  [[nodiscard]] Cell cell(std::size_t row, std::size_t column) const override;
  [[nodiscard]] Tone row_tone(std::size_t row) const override;

  [[nodiscard]] Entity entity_at(std::size_t row) const { return lines_[row].entity; }
  [[nodiscard]] std::optional<EditTarget> target_at(std::size_t row) const;

 private:
  struct Line {
    Entity entity;
    hub::WatchState state = hub::WatchState::waiting;
    Branch branch = Branch::leaf;  // A leaf is one value; the others are entities.
    std::string name;
    ViewPtr added_view;
    ViewPtr now_view;
    std::optional<analysis::TreeNode> added;
    std::optional<analysis::TreeNode> now;
  };

  void append_values(const Line& entity);
  [[nodiscard]] static Cell name_cell(const Line& line);

  std::vector<Line> lines_;
};

}  // namespace vitrine::app
