#include "console/ui/widgets/grid.hpp"

#include <QHelpEvent>
#include <QScrollBar>
#include <QToolTip>
#include <algorithm>
#include <limits>

#include "console/ui/jobs.hpp"
#include "console/ui/text.hpp"
#include "console/ui/widgets/assembly.hpp"

namespace vitrine::app {
namespace {

// Widths come from a sample of the rows, and only for the first columns.
constexpr std::size_t fitted_rows = 24;
constexpr std::size_t fitted_columns = 64;
constexpr int widest_fit = 320;
constexpr int narrowest_stretch = 70;

QFont strong_font(QFont font) {
  font.setWeight(QFont::DemiBold);
  return font;
}

int to_scroll_value(std::size_t value) {
  return static_cast<int>(std::min<std::size_t>(value, std::numeric_limits<int>::max()));
}

}  // namespace

Grid::Grid(const GridModel& model, const QString& name, GridOptions options)
    : model_(model), options_(options), text_(font()), strong_text_(font()) {
  name_widget(this, name);
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::StrongFocus);
  viewport()->setMouseTracking(true);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  horizontalScrollBar()->setSingleStep(24);
  measure_font();
}

void Grid::measure_font() {
  text_ = TextBatch(font());
  strong_text_ = TextBatch(strong_font(font()));
  row_height_ = std::max(fontMetrics().height() + 8, 22) + (options_.roomy ? 3 : 0);
}

void Grid::reload() {
  columns_ = model_.columns();
  row_count_ = model_.row_count();
  grouped_ = std::any_of(columns_.begin(), columns_.end(),
                         [](const GridColumn& column) { return !column.group.isEmpty(); });
  selection_.remove(row_count_, std::numeric_limits<std::size_t>::max());
  if (current_row_ >= row_count_) current_row_.reset();
  if (current_column_ >= columns_.size()) current_column_ = 0;
  fit_columns();
  lay_out();
}

void Grid::reload_and_follow() {
  QScrollBar& bar = *verticalScrollBar();
  const bool at_end = bar.value() == bar.maximum();
  reload();
  if (at_end) bar.setValue(bar.maximum());
}

Grid::Width& Grid::width_of(std::size_t column) {
  return widths_[columns_[column].group + '\n' + columns_[column].title];
}

int Grid::indent_of(const Cell& cell) {
  return cell.depth * indent + (cell.branch == Branch::none ? 0 : indent + 2);
}

int Grid::content_width(const Cell& cell) const {
  return indent_of(cell) + (cell.icon == Icon::none ? 0 : icon_advance) +
         (cell.swatch.isValid() ? icon_advance : 0) +
         (cell.strong ? strong_text_ : text_).width(cell.text) +
         (cell.note.isEmpty() ? 0 : text_.width(cell.note) + padding);
}

int Grid::fitting_width(std::size_t column) const {
  const GridColumn& heading = columns_[column];
  int width = heading.min_chars * text_.width("0");
  if (options_.header) {
    width = std::max(width, strong_text_.width(heading.title) + (on_sort ? icon_size : 0));
    const bool alone =
        (column == 0 || columns_[column - 1].group != heading.group) &&
        (column + 1 == columns_.size() || columns_[column + 1].group != heading.group);
    if (alone) width = std::max(width, text_.width(heading.group));
  }
  const std::size_t samples = column < fitted_columns ? std::min(fitted_rows, row_count_) : 0;
  for (std::size_t i = 0; i < samples; ++i) {
    const std::size_t row = samples == 1 ? 0 : i * (row_count_ - 1) / (samples - 1);
    width = std::max(width, content_width(model_.cell(row, column)));
  }
  return std::min(width, widest_fit) + 2 * padding + 1;
}

// Columns only ever grow, so that live values do not make them flutter.
void Grid::fit_columns() {
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    Width& width = width_of(column);
    if (width.chosen || columns_[column].stretch) continue;
    width.pixels = std::max(width.pixels, fitting_width(column));
  }
}

// A number that is cut short misleads, so it gets room as soon as it is seen.
void Grid::widen_for(const Cell& cell, std::size_t column) {
  const int needed = std::min(content_width(cell), widest_fit) + 2 * padding + 1;
  if (needed <= column_width(column) || columns_[column].stretch) return;
  Width& width = width_of(column);
  if (width.chosen || needed <= width.pixels) return;
  width.pixels = needed;
  call_later(this, [this] { lay_out(); });
}

void Grid::lay_out() {
  const auto stretches = [&](std::size_t i) { return columns_[i].stretch && !width_of(i).chosen; };
  int spare = viewport()->width();
  int stretching = 0;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (stretches(i)) {
      stretching += columns_[i].weight;
    } else {
      spare -= width_of(i).pixels;
    }
  }
  edges_.assign(1, 0);
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const int least = std::max(narrowest_stretch, columns_[i].min_chars * text_.width("0"));
    edges_.push_back(edges_.back() + (stretches(i)
                                          ? std::max(spare * columns_[i].weight / stretching, least)
                                          : width_of(i).pixels));
  }
  const auto page = static_cast<std::size_t>(page_rows());
  verticalScrollBar()->setRange(0, to_scroll_value(row_count_ - std::min(page, row_count_)));
  verticalScrollBar()->setPageStep(page_rows());
  horizontalScrollBar()->setRange(0, std::max(0, edges_.back() - viewport()->width()));
  horizontalScrollBar()->setPageStep(viewport()->width());
  repaint_cells();
}

int Grid::header_height() const {
  return options_.header ? row_height_ + 2 + (grouped_ ? row_height_ - 6 : 0) : 0;
}

int Grid::page_rows() const {
  return std::max(1, (viewport()->height() - header_height()) / row_height_);
}

int Grid::pinned_width() const {
  return options_.pin_first_column && !columns_.empty() ? edges_[1] : 0;
}

int Grid::column_left(std::size_t column) const {
  if (column == 0 && options_.pin_first_column) return 0;
  return edges_[column] - horizontalScrollBar()->value();
}

int Grid::column_width(std::size_t column) const { return edges_[column + 1] - edges_[column]; }

std::optional<std::size_t> Grid::column_at(int x) const {
  if (x >= pinned_width()) x += horizontalScrollBar()->value();
  if (x < 0 || x >= edges_.back()) return {};
  return std::upper_bound(edges_.begin(), edges_.end(), x) - edges_.begin() - 1;
}

std::optional<std::size_t> Grid::column_edge_at(QPoint point) const {
  constexpr int reach = 4;
  if (point.y() >= header_height()) return {};
  const auto column = column_at(point.x() - reach);
  return column != column_at(point.x() + reach) ? column : std::nullopt;
}

std::optional<GridIndex> Grid::index_at(QPoint point) const {
  if (point.y() < header_height() || columns_.empty()) return {};
  const std::size_t row = visible_rows().begin + (point.y() - header_height()) / row_height_;
  if (row >= row_count_) return {};
  GridIndex index{row, column_at(point.x()).value_or(columns_.size() - 1)};
  if (const std::size_t parts = model_.cell(row, index.column).parts.size(); parts > 0) {
    const auto across =
        static_cast<std::size_t>(std::max(0, point.x() - column_left(index.column)));
    index.part =
        std::min(parts - 1, across * parts / static_cast<std::size_t>(column_width(index.column)));
  }
  return index;
}

RowRanges::Range Grid::visible_rows() const {
  const std::size_t first = std::min<std::size_t>(verticalScrollBar()->value(), row_count_);
  return {first, std::min(row_count_, first + page_rows() + 1)};
}

QRect Grid::cell_rect(GridIndex index) const {
  const auto below = static_cast<std::ptrdiff_t>(index.row - visible_rows().begin);
  const int rows = static_cast<int>(std::clamp<std::ptrdiff_t>(below, -10000, 10000));
  const QRect whole(column_left(index.column), header_height() + rows * row_height_,
                    column_width(index.column), row_height_);
  if (!index.part) return whole;
  const int parts =
      std::max(1, static_cast<int>(model_.cell(index.row, index.column).parts.size()));
  const int part = static_cast<int>(*index.part);
  const auto edge = [&](int i) { return whole.left() + (whole.width() - padding / 2) * i / parts; };
  return {edge(part), whole.top(), edge(part + 1) - edge(part), row_height_};
}

QRect Grid::header_rect(std::size_t column) const {
  return {column_left(column), 0, column_width(column), header_height()};
}

std::optional<GridIndex> Grid::current() const {
  if (!current_row_ || columns_.empty()) return {};
  return GridIndex{*current_row_, current_column_};
}

void Grid::set_current(std::optional<std::size_t> row) {
  current_row_ = row < row_count_ ? row : std::nullopt;
  selection_.clear();
  if (current_row_) {
    anchor_ = *row;
    selection_.add(*row, *row + 1);
  }
  repaint_cells();
}

void Grid::set_selection(RowRanges rows, std::optional<std::size_t> current) {
  if (current != current_row_) set_current(current);
  selection_ = std::move(rows);
  repaint_cells();
}

void Grid::set_current_column(std::size_t column) {
  if (column >= columns_.size()) return;
  current_column_ = column;
  if (options_.cell_cursor) reveal_column(column);
  repaint_cells();
}

void Grid::set_sort(std::optional<GridSort> sort) {
  sort_ = sort;
  repaint_cells();
}

void Grid::cycle_sort(std::size_t column) {
  if (!on_sort) return;
  if (!sort_ || sort_->column != column) {
    set_sort(GridSort{column});
  } else {
    set_sort(sort_->descending ? std::nullopt : std::optional(GridSort{column, true}));
  }
  on_sort();
}

void Grid::set_placeholder(const QString& text) {
  placeholder_ = text;
  repaint_cells();
}

void Grid::scroll_to(std::size_t row) {
  QScrollBar& bar = *verticalScrollBar();
  const int target = to_scroll_value(row);
  bar.setValue(std::clamp(bar.value(), target - page_rows() + 1, target));
}

void Grid::reveal_column(std::size_t column) {
  if (column == 0 && options_.pin_first_column) return;
  QScrollBar& bar = *horizontalScrollBar();
  const int showing_end = std::max(bar.value(), edges_[column + 1] - viewport()->width());
  bar.setValue(std::min(showing_end, edges_[column] - pinned_width()));
}

QString Grid::tooltip_at(QPoint point) const {
  if (point.y() < header_height()) {
    const auto column = column_at(point.x());
    return column ? columns_[*column].tooltip : QString();
  }
  const auto index = index_at(point);
  if (!index) return {};
  const Cell cell = model_.cell(index->row, index->column);
  const bool cut_short = content_width(cell) > column_width(index->column) - 2 * padding;
  if (!cut_short) return cell.tooltip;
  return (cell.text + "  " + cell.note + '\n' + cell.tooltip).trimmed();
}

bool Grid::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QAbstractScrollArea::viewportEvent(event);
  const auto& help = static_cast<const QHelpEvent&>(*event);
  QToolTip::showText(help.globalPos(), tooltip_text(tooltip_at(help.pos())), viewport());
  return true;
}

void Grid::changeEvent(QEvent* event) {
  if (event->type() == QEvent::FontChange) measure_font();
  QAbstractScrollArea::changeEvent(event);
}

void Grid::resizeEvent(QResizeEvent*) {
  lay_out();
  if (on_scroll) on_scroll();
}

void Grid::scrollContentsBy(int, int) {
  repaint_cells();
  if (on_scroll) on_scroll();
}

}  // namespace vitrine::app
