#pragma once

#include <QSet>
#include <functional>
#include <optional>
#include <vector>

#include "console/query/inspect.hpp"
#include "console/ui/models/edits.hpp"
#include "console/ui/widgets/grid_model.hpp"

namespace vitrine::app {

// An entity, or the resources, taken apart.
struct Inspection {
  ViewPtr view;
  Entity entity;
  std::vector<analysis::TreeNode> nodes;
  ViewPtr whole;  // Keeps alive any nodes that were taken from a second snapshot.
  // Rows of `view` that are edited along with the entity. Where they differ, no value is shown.
  std::vector<analysis::Row> others;
};

// An Inspection as rows of a name and a value. It remembers by name which branches the user has
// opened or closed, so they stay that way from frame to frame and from entity to entity.
class ValueTree : public GridModel {
 public:
  struct Line {
    const analysis::TreeNode* node = nullptr;
    const analysis::TreeNode* top = nullptr;  // the component or relation that it belongs to
    Entity pair_target;
    QString path;
    int depth = 0;
    bool open = false;
  };

  void show(Inspection inspection);
  void toggle(std::size_t row);
  // The last word on each cell.
  std::function<void(const Line&, std::size_t column, Cell&)> adorn;
  void set_editable(bool editable) { editable_ = editable; }

  [[nodiscard]] std::vector<GridColumn> columns() const override;
  [[nodiscard]] std::size_t row_count() const override { return lines_.size(); }
  [[nodiscard]] Cell cell(std::size_t row, std::size_t column) const override;
  [[nodiscard]] Tone row_tone(std::size_t row) const override;

  [[nodiscard]] const Inspection& inspection() const { return inspection_; }
  [[nodiscard]] const Line& line(std::size_t row) const { return lines_[row]; }
  [[nodiscard]] std::optional<EditTarget> target_at(std::size_t row,
                                                    std::optional<std::size_t> part = {}) const;
  // The key of the map's value in that row.
  [[nodiscard]] std::optional<EditTarget> key_at(std::size_t row) const;
  // The component, tag or pair that removing this row would take from the entity.
  [[nodiscard]] std::optional<wire::ComponentName> removable_at(std::size_t row) const;

 private:
  void flatten();
  void append(Line line);
  [[nodiscard]] Cell name_cell(const Line& line) const;
  [[nodiscard]] Cell value_cell(const Line& line) const;
  [[nodiscard]] bool is_mixed(const Line& line, const analysis::TreeNode& node) const;

  Inspection inspection_;
  std::vector<Line> lines_;
  QSet<QString> flipped_;
  bool editable_ = false;
};

}  // namespace vitrine::app
