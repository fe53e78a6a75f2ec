#pragma once

#include "console/ui/models/value_tree.hpp"
#include "console/ui/value_editor.hpp"
#include "console/ui/widgets/grid.hpp"

namespace vitrine::app {

struct Workspace;

// Keeps the values of a tree in place of a game.
class TreeKeeper : public ValueKeeper {
 public:
  virtual void adorn(const ValueTree::Line& line, std::size_t column, Cell& cell) const = 0;
  virtual void fill_menu(QMenu& menu, const ValueTree::Line& line) = 0;
  virtual void remove(const ValueTree::Line& line) = 0;
  virtual void follow(Entity link) = 0;
};

// The editable tree of an entity or of the resources, for any panel that needs one.
class ValueTreeView : public QWidget {
 public:
  ValueTreeView(Workspace& workspace, const QString& name, TreeKeeper* keeper = nullptr);

  void show_values(Inspection inspection, bool editable);
  void finish_editing() { editor_->finish(); }
  [[nodiscard]] const ValueTree& tree() const { return tree_; }
  [[nodiscard]] Grid& grid() const { return *grid_; }

 private:
  void defer_to_keeper();
  void toggle(std::size_t row);
  void activate(GridIndex index);
  void fill_menu(QMenu& menu, std::size_t row);
  void remove(std::size_t row);

  Workspace& workspace_;
  TreeKeeper* keeper_;
  ValueTree tree_;
  Grid* grid_;
  ValueEditor* editor_;
};

}  // namespace vitrine::app
