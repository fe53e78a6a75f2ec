#pragma once

#include <QObject>
#include <cstdint>
#include <functional>
#include <optional>

#include "app/models/edits.hpp"
#include "app/widgets/grid.hpp"

class QLineEdit;

namespace vitrine::app {

struct Workspace;

// Lets the user change the values in a grid, each with the editor that suits its type: a list for
// an enum or an entity, a colour dialog, a switch, a drag for a number, and text for all the rest.
class ValueEditor : public QObject {
 public:
  using Locate = std::function<std::optional<EditTarget>(GridIndex)>;

  // It belongs to `grid`, whose drags it takes over.
  ValueEditor(Workspace& workspace, Grid& grid, Locate locate);

  // False if there is no value there.
  bool edit(GridIndex index);
  // Editing, plotting and the like, for the value at `index`.
  void add_items(QMenu& menu, GridIndex index);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void apply(const EditTarget& target, const std::string& text, std::uint64_t gesture = 0);
  void edit_enum(const EditTarget& target, QPoint place);
  void edit_color(const EditTarget& target, const QColor& color);
  void edit_as_text(const EditTarget& target, GridIndex index);
  bool commit_text();
  void step_number(int steps);
  void close_text();
  void drag(GridIndex index, int pixels, DragPhase phase);

  Workspace& workspace_;
  Grid& grid_;
  Locate locate_;
  QLineEdit* input_;
  std::optional<EditTarget> target_;  // of the text editor or the drag
  std::uint64_t gesture_ = 0;
};

}  // namespace vitrine::app
