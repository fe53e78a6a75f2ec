#pragma once

#include <QObject>
#include <cstdint>
#include <functional>
#include <optional>

#include "console/ui/models/edits.hpp"
#include "console/ui/widgets/grid.hpp"

class QLineEdit;

namespace vitrine::app {

struct Workspace;

// Whoever keeps the values, where that is not the game.
class ValueKeeper {
 public:
  virtual ~ValueKeeper() = default;

  [[nodiscard]] virtual QString obstacle() const = 0;
  virtual Status set(const EditTarget& target, std::string_view text, std::uint64_t gesture) = 0;
  // Opens a list to choose the value from, if it has one.
  virtual bool offer_choices(const EditTarget& target, QPoint place) = 0;
};

// Lets the user change the values in a grid, each with the editor that suits its type: a list for
// an enum or an entity, a colour dialog, a switch, a drag for a number, and text for all the rest.
class ValueEditor : public QObject {
 public:
  using Locate = std::function<std::optional<EditTarget>(GridIndex)>;

  // It belongs to `grid`, whose drags it takes over.
  ValueEditor(Workspace& workspace, Grid& grid, Locate locate, ValueKeeper* keeper = nullptr);

  // False if there is no value there.
  bool edit(GridIndex index);
  // Ends any typing, and keeps what was typed. Call it before the rows come to mean other things.
  void finish();
  // Editing, plotting and the like, for the value at `index`.
  void add_items(QMenu& menu, GridIndex index);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  [[nodiscard]] QString obstacle(const analysis::Field& field) const;
  Status set(const EditTarget& target, const std::string& text, std::uint64_t gesture);
  void edit_neighbour(bool forward);
  void apply(const EditTarget& target, const std::string& text, std::uint64_t gesture = 0);
  void edit_enum(const EditTarget& target, QPoint place);
  void edit_variant(const EditTarget& target, GridIndex index, QPoint place);
  void edit_color(const EditTarget& target, const QColor& color);
  void edit_as_text(const EditTarget& target, GridIndex index);
  bool commit_text();
  void step_number(int steps);
  void close_text();
  void drag(GridIndex index, int pixels, DragPhase phase);

  Workspace& workspace_;
  Grid& grid_;
  Locate locate_;
  ValueKeeper* keeper_;
  GridIndex edited_;
  QLineEdit* input_;
  std::optional<EditTarget> target_;  // of the text editor or the drag
  std::uint64_t gesture_ = 0;
};

}  // namespace vitrine::app
