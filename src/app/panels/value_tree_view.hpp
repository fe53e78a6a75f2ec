#pragma once

#include "app/models/value_tree.hpp"
#include "app/widgets/grid.hpp"

namespace vitrine::app {

struct Workspace;
class ValueEditor;

// The editable tree of an entity or of the resources, for any panel that needs one.
class ValueTreeView : public QWidget {
 public:
  ValueTreeView(Workspace& workspace, const QString& name);

  void show_values(Inspection inspection, bool editable);
  [[nodiscard]] Grid& grid() const { return *grid_; }

 private:
  void toggle(std::size_t row);
  void activate(GridIndex index);
  void fill_menu(QMenu& menu, std::size_t row);
  void remove(std::size_t row);

  Workspace& workspace_;
  ValueTree tree_;
  Grid* grid_;
  ValueEditor* editor_;
};

}  // namespace vitrine::app
