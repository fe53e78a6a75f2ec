#pragma once

#include <QFrame>
#include <functional>
#include <optional>
#include <vector>

#include "console/ui/widgets/grid.hpp"

class QLineEdit;

namespace vitrine::app {

struct PickItem {
  QString text;
  QString detail;
  Icon icon = Icon::none;
  bool checked = false;
  QString obstacle;  // Why it cannot be chosen, shown in place of `detail`.
  // Called with the new state of the tick, or with true in a list that has no ticks.
  std::function<void(bool)> choose;
  std::function<void()> remove;  // by Shift+Delete
};

struct PickOptions {
  QString prompt;
  bool multiple = false;  // Items have ticks, and the list stays open.
  int width = 340;
  // An item for what has been typed, such as an entity's id.
  std::function<std::optional<PickItem>(const QString&)> item_for;
};

// A popup list that narrows as one types: the command palette, the filters' pick lists, the column
// chooser and the editor of an enum. It deletes itself when it closes.
class PickList : public QFrame {
 public:
  PickList(QWidget* parent, std::vector<PickItem> items, PickOptions options);

  void open_at(QPoint global);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void narrow();
  void show_items();
  void choose(std::size_t row);

  std::vector<PickItem> items_;
  PickOptions options_;
  std::vector<std::size_t> shown_;
  ListModel model_;
  QLineEdit* search_;
  Grid* grid_;
};

void open_pick_list(QWidget* parent, QPoint global, std::vector<PickItem> items,
                    PickOptions options);

}  // namespace vitrine::app
