#pragma once

#include <optional>
#include <string>
#include <vector>

#include "console/query/view.hpp"

namespace vitrine::analysis {

// Parents, children and names, from the relation vitrine::ChildOf and the component
// vitrine::EntityName. Cheap to make; the View must outlive it.
class Hierarchy {
 public:
  explicit Hierarchy(const View& view);

  [[nodiscard]] std::optional<ComponentIndex> relation() const { return child_of_; }
  // The entities with no parent that have children or a name. This one reads whole columns.
  [[nodiscard]] RowList roots() const;
  [[nodiscard]] RowList children(Row row) const;  // in order
  // For each row, or empty if nothing has a parent. This one too reads whole columns.
  [[nodiscard]] std::vector<std::uint32_t> child_counts() const;
  [[nodiscard]] std::optional<Row> parent(Row row) const;
  // From the root down to `row` itself.
  [[nodiscard]] std::vector<Row> lineage(Row row) const;

  [[nodiscard]] std::string name(Row row) const;   // printable; empty if it has none
  [[nodiscard]] std::string title(Row row) const;  // "#42 turret", or "#42"
  [[nodiscard]] std::string path(Row row) const;   // "ship/#7/turret"

 private:
  const View* view_;
  std::optional<ComponentIndex> child_of_;
  std::optional<ComponentIndex> name_;
};

}  // namespace vitrine::analysis
