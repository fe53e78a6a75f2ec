// The parents and children of a snapshot as rows. A parent may have a million children, so the rows
// are kept as stretches of sibling lists, with a break only where a branch is open.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "console/query/hierarchy.hpp"
#include "console/ui/models/indexed_snapshot.hpp"
#include "console/ui/widgets/grid_model.hpp"

namespace vitrine::app {

class HierarchyTree : public GridModel {
 public:
  HierarchyTree() = default;
  // Opens the entities in `open`, and every ancestor of `reveal`. Call it in a Job.
  HierarchyTree(ViewPtr view, std::set<Entity> open, Entity reveal);

  [[nodiscard]] std::vector<GridColumn> columns() const override;
  [[nodiscard]] std::size_t row_count() const override { return row_count_; }
  [[nodiscard]] Cell cell(std::size_t row, std::size_t column) const override;

  [[nodiscard]] Entity entity_at(std::size_t row) const;
  [[nodiscard]] const std::set<Entity>& open() const { return open_; }
  [[nodiscard]] std::optional<std::size_t> row_of(Entity entity) const;
  [[nodiscard]] bool has_parent(Entity entity) const;

 private:
  struct Stretch {
    std::size_t first_row = 0;
    analysis::RowList siblings;
    std::size_t begin = 0;  // within `siblings`
    std::size_t end = 0;
    analysis::Row parent = analysis::no_row;
    int depth = 0;
  };

  void lay_out(const analysis::Hierarchy& hierarchy);
  [[nodiscard]] const Stretch& stretch_at(std::size_t row) const;

  ViewPtr view_;
  std::optional<analysis::Hierarchy> hierarchy_;
  std::shared_ptr<const std::vector<std::uint32_t>> child_counts_;
  std::set<Entity> open_;
  std::vector<Stretch> stretches_;
  std::size_t row_count_ = 0;
};

}  // namespace vitrine::app
