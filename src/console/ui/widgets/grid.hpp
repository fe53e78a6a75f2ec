// The table, list and tree of every panel. Qt's item views keep state for each row and take seconds
// to select ten million; nothing here costs more than the rows on screen.
// grid.cpp lays it out, grid_paint.cpp draws it, and grid_input.cpp takes mouse and keys;
// grid_drop.cpp takes what is dragged to it.
#pragma once

#include <QAbstractScrollArea>
#include <QBasicTimer>
#include <QHash>
#include <functional>
#include <optional>

#include "console/ui/widgets/grid_model.hpp"
#include "console/ui/widgets/row_ranges.hpp"
#include "console/ui/widgets/text_batch.hpp"

class QMenu;

namespace vitrine::app {

struct GridIndex {
  std::size_t row = 0;
  std::size_t column = 0;
  std::optional<std::size_t> part;  // of a cell that has parts
};

// Where dragged rows or data would land.
struct GridDrop {
  enum class Side : std::uint8_t { before, onto, after };

  std::optional<std::size_t> row;  // None for the room below the last.
  Side side = Side::onto;
};

enum class DragPhase : std::uint8_t { begin, move, end };

struct GridOptions {
  bool header = true;
  bool stripes = true;
  bool cell_cursor = false;  // Left and right move among the columns.
  bool pin_first_column = false;
  bool roomy = false;  // Higher rows, for boxes.
};

class Grid : public QAbstractScrollArea {
 public:
  // `model` must outlive the grid's last paint. `name` is for screen readers and tests.
  Grid(const GridModel& model, const QString& name, GridOptions options = {});

  // Call after the model's rows or columns changed; after a change of values, repaint_cells().
  void reload();
  // The same, for a log: if the view was at the end, it stays there.
  void reload_and_follow();
  void repaint_cells() { viewport()->update(); }

  [[nodiscard]] const GridModel& model() const { return model_; }
  [[nodiscard]] const std::vector<GridColumn>& columns() const { return columns_; }
  [[nodiscard]] std::optional<GridIndex> current() const;
  [[nodiscard]] const RowRanges& selection() const { return selection_; }
  [[nodiscard]] RowRanges::Range visible_rows() const;
  [[nodiscard]] QRect cell_rect(GridIndex index) const;  // in the viewport
  [[nodiscard]] QRect header_rect(std::size_t column) const;
  [[nodiscard]] int row_height() const { return row_height_; }
  [[nodiscard]] std::optional<GridSort> sort() const { return sort_; }

  // These do not call back.
  void set_current(std::optional<std::size_t> row);
  void set_selection(RowRanges rows, std::optional<std::size_t> current);
  void set_current_column(std::size_t column);
  void set_sort(std::optional<GridSort> sort);
  void scroll_to(std::size_t row);
  // Shown in place of rows when there are none.
  void set_placeholder(const QString& text);

  void select_all();
  // Ascending, then descending, then not at all.
  void cycle_sort(std::size_t column);

  std::function<void(std::size_t row)> on_current;
  std::function<void()> on_selection;
  std::function<void()> on_scroll;
  std::function<void(GridIndex)> on_click;
  std::function<void(GridIndex)> on_activate;      // double click, Enter, F2, or a click on a tick
  std::function<void(std::size_t row)> on_toggle;  // a branch's arrow, or Space
  std::function<void(Entity)> on_link;             // a click on it, or Ctrl+Enter
  std::function<void()> on_sort;
  std::function<void()> on_delete;
  std::function<void()> on_copy;  // By default the selected cells' text is copied.
  std::function<void(QMenu&, GridIndex)> on_menu;
  std::function<void(GridIndex, int pixels, DragPhase)> on_drag;
  std::function<void(GridIndex)> on_tap;      // a click on a box that did not become a drag
  std::function<void(QMenu&)> on_blank_menu;  // below the last row
  std::function<void()> on_blank_click;
  std::function<void(GridDrop)> on_move_rows;  // The selected rows were dragged there.
  // Data of `mime_type` from elsewhere.
  void take_drops(const QString& mime_type,
                  std::function<void(const QByteArray&, GridDrop)> dropped);

 protected:
  bool event(QEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dragMoveEvent(QDragMoveEvent* event) override;
  void dragLeaveEvent(QDragLeaveEvent*) override { show_drop({}); }
  void dropEvent(QDropEvent* event) override;
  void timerEvent(QTimerEvent* event) override;
  bool viewportEvent(QEvent* event) override;
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void scrollContentsBy(int dx, int dy) override;
  void paintEvent(QPaintEvent* event) override;
  void focusInEvent(QFocusEvent*) override { repaint_cells(); }
  void focusOutEvent(QFocusEvent*) override { repaint_cells(); }
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  static constexpr int padding = 8;
  static constexpr int icon_size = 14;
  static constexpr int icon_advance = 19;
  static constexpr int indent = 14;

  enum class Gesture : std::uint8_t {
    none,
    select,
    resize,
    maybe_drag,
    drag,
    tap,
    maybe_move,
    move
  };
  struct Width {
    int pixels = 0;
    bool chosen = false;  // by the user
  };

  void measure_font();
  void fit_columns();
  void lay_out();
  void widen_for(const Cell& cell, std::size_t column);
  void reveal_column(std::size_t column);
  [[nodiscard]] Width& width_of(std::size_t column);
  [[nodiscard]] int fitting_width(std::size_t column) const;
  [[nodiscard]] int content_width(const Cell& cell) const;
  [[nodiscard]] static int indent_of(const Cell& cell);
  [[nodiscard]] int header_height() const;
  [[nodiscard]] int page_rows() const;
  [[nodiscard]] int pinned_width() const;
  [[nodiscard]] int column_left(std::size_t column) const;
  [[nodiscard]] int column_width(std::size_t column) const;
  [[nodiscard]] std::optional<std::size_t> column_at(int x) const;
  [[nodiscard]] std::optional<std::size_t> column_edge_at(QPoint point) const;
  [[nodiscard]] std::optional<GridIndex> index_at(QPoint point) const;
  [[nodiscard]] bool is_on_link(const Cell& cell, GridIndex index, QPoint point) const;
  [[nodiscard]] QString tooltip_at(QPoint point) const;

  void paint_rows(QPainter& painter, const Colors& c);
  void paint_columns(QPainter& painter, const Colors& c, std::size_t first, std::size_t end);
  void paint_cell(QPainter& painter, const Colors& c, GridIndex index);
  void paint_parts(QPainter& painter, const Colors& c, const Cell& cell, GridIndex index);
  void paint_drop(QPainter& painter, const Colors& c);
  void paint_title(QPainter& painter, const Colors& c, std::size_t column, bool leftmost);
  void paint_icon(QPainter& painter, Icon icon, const QColor& color, int x, const QRect& box);

  void move_to(std::size_t row, Qt::KeyboardModifiers modifiers);
  void flip_selected(std::size_t row);
  void selection_changed();
  void move_sideways(bool right);
  bool navigate(const QKeyEvent& event);
  bool act_on_current(const QKeyEvent& event);
  void press_cell(GridIndex index, const QMouseEvent& event);
  void update_pointer(QPoint point);
  void copy();
  void open_menu(std::optional<GridIndex> index, QPoint global);
  [[nodiscard]] GridDrop drop_at(QPoint point, bool between_rows) const;
  void show_drop(std::optional<GridDrop> drop);

  const GridModel& model_;
  GridOptions options_;
  TextBatch text_;
  TextBatch strong_text_;
  int row_height_ = 0;
  std::size_t row_count_ = 0;
  std::vector<GridColumn> columns_;
  bool grouped_ = false;
  QHash<QString, Width> widths_;  // by name, so that they outlast a change of columns
  std::vector<int> edges_{0};
  QString placeholder_;

  RowRanges selection_;
  std::optional<std::size_t> current_row_;
  std::size_t current_column_ = 0;
  std::size_t anchor_ = 0;
  std::optional<GridSort> sort_;

  Gesture gesture_ = Gesture::none;
  GridIndex gesture_index_;
  int gesture_x_ = 0;
  QPoint pointer_;  // at the press, and then while rows are dragged
  QBasicTimer edge_scroll_;
  std::optional<GridDrop> drop_;
  QString drop_type_;
  std::function<void(const QByteArray&, GridDrop)> on_drop_;
};

}  // namespace vitrine::app
