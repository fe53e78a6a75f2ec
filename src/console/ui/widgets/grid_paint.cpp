#include <QPainter>
#include <algorithm>

#include "console/ui/widgets/grid.hpp"

namespace vitrine::app {

namespace {

void paint_box(QPainter& painter, const Colors& c, const QRect& box) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(c.line);
  painter.setBrush(c.panel);
  painter.drawRoundedRect(QRectF(box).adjusted(2.5, 2.5, -1.5, -1.5), 4, 4);
  painter.restore();
}

}  // namespace

void Grid::paintEvent(QPaintEvent*) {
  const Colors& c = colors();
  const QRect area = viewport()->rect();
  QPainter painter(viewport());
  painter.fillRect(area, c.base);
  if (row_count_ == 0) {
    painter.setPen(c.dim);
    painter.drawText(area.adjusted(16, header_height(), -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     placeholder_);
  }
  if (columns_.empty()) return;
  paint_rows(painter, c);

  const int pinned = pinned_width();
  if (pinned > 0) {
    paint_columns(painter, c, 0, 1);
    painter.fillRect(pinned - 1, 0, 1, area.height(), c.line);
    painter.setClipRect(area.adjusted(pinned, 0, 0, 0));
  }
  if (const auto first = column_at(pinned)) {
    paint_columns(painter, c, *first, column_at(area.right()).value_or(columns_.size() - 1) + 1);
  }
  paint_drop(painter, c);
}

void Grid::paint_rows(QPainter& painter, const Colors& c) {
  const int width = viewport()->width();
  const auto [first, end] = visible_rows();
  for (std::size_t row = first; row < end; ++row) {
    const QRect band(0, cell_rect({row, 0}).top(), width, row_height_);
    const Tone tone = model_.row_tone(row);
    if (selection_.contains(row)) {
      painter.fillRect(band, c.selection);
    } else if (options_.stripes && row % 2 == 1) {
      painter.fillRect(band, c.stripe);
    }
    if (tone == Tone::dim) {
      if (!selection_.contains(row)) painter.fillRect(band, c.panel);
    } else if (tone != Tone::normal) {
      painter.fillRect(band, translucent(tone == Tone::warning ? 0xffc400 : c.of(tone), 44));
    }
    if (row == current_row_ && hasFocus())
      painter.fillRect(0, band.top(), 2, row_height_, c.accent);
  }
  if (options_.header) {
    painter.fillRect(0, 0, width, header_height(), c.panel);
    painter.fillRect(0, header_height() - 1, width, 1, c.line);
  }
}

void Grid::paint_columns(QPainter& painter, const Colors& c, std::size_t first, std::size_t end) {
  const auto rows = visible_rows();
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    for (std::size_t column = first; column < end; ++column) paint_cell(painter, c, {row, column});
  }
  for (std::size_t column = first; options_.header && column < end; ++column) {
    paint_title(painter, c, column, column == first);
  }
  text_.draw(painter);
  strong_text_.draw(painter);
}

void Grid::paint_icon(QPainter& painter, Icon icon, const QColor& color, int x, const QRect& box) {
  painter.drawPixmap(x, box.top() + (box.height() - icon_size) / 2,
                     icon_pixmap(icon, color, icon_size, devicePixelRatioF()));
}

void Grid::paint_parts(QPainter& painter, const Colors& c, const Cell& cell, GridIndex index) {
  const QColor axes[] = {c.danger, c.good, c.accent, c.dim};
  for (std::size_t i = 0; i < cell.parts.size(); ++i) {
    const QRect whole = cell_rect({index.row, index.column, i});
    paint_box(painter, c, whole);
    const QRect box = whole.adjusted(padding, 0, -padding + 2, 0);
    text_.add(box, cell.parts[i].label, axes[std::min<std::size_t>(i, 3)]);
    text_.add(box.adjusted(text_.width(cell.parts[i].label) + 2, 0, 0, 0), cell.parts[i].text,
              c.text, true);
  }
}

void Grid::paint_drop(QPainter& painter, const Colors& c) {
  if (!drop_) return;
  const int width = viewport()->width();
  const bool on_row = drop_->row && *drop_->row < row_count_;
  const int top = cell_rect({on_row ? *drop_->row : row_count_, 0}).top();
  if (on_row && drop_->side == GridDrop::Side::onto) {
    painter.setPen(c.accent);
    return painter.drawRect(1, top, width - 3, row_height_ - 1);
  }
  const int left = padding + (on_row ? indent_of(model_.cell(*drop_->row, 0)) : 0);
  const int y = on_row && drop_->side == GridDrop::Side::after ? top + row_height_ : top;
  painter.fillRect(left, y - 1, width - left - padding, 2, c.accent);
}

void Grid::paint_cell(QPainter& painter, const Colors& c, GridIndex index) {
  const Cell cell = model_.cell(index.row, index.column);
  const QRect whole = cell_rect(index);
  if (options_.cell_cursor && hasFocus() && index.row == current_row_ &&
      index.column == current_column_) {
    painter.setPen(c.accent);
    painter.drawRect(whole.adjusted(0, 0, -1, -1));
  }
  if (cell.bar >= 0.01F) {
    const int length = static_cast<int>(std::min(cell.bar, 1.0F) * (whole.width() - padding));
    painter.fillRect(whole.right() - padding / 2 - length, whole.top() + 3, length + 1,
                     whole.height() - 6, translucent(c.accent, 52));
  }

  if (cell.marked)
    painter.fillRect(whole.left() + 3, whole.top() + 4, 3, whole.height() - 8, c.accent);
  if (!cell.parts.empty()) return paint_parts(painter, c, cell, index);
  if (cell.boxed) paint_box(painter, c, whole.adjusted(0, 0, -padding / 2, 0));

  QRect box = whole.adjusted(padding + indent_of(cell), 0, -padding, 0);
  if (box.width() <= 0) return;
  if (cell.branch == Branch::open || cell.branch == Branch::closed) {
    paint_icon(painter, cell.branch == Branch::open ? Icon::expanded : Icon::collapsed, c.dim,
               box.left() - indent - 4, box);
  }
  if (cell.has_menu) {
    paint_icon(painter, Icon::more, c.dim, box.right() - icon_size, box);
    box.adjust(0, 0, -icon_advance, 0);
  }
  if (cell.icon != Icon::none) {
    paint_icon(painter, cell.icon, c.of(cell.icon_tone), box.left(), box);
    box.adjust(icon_advance, 0, 0, 0);
  }
  if (cell.swatch.isValid()) {
    const QRect chip(box.left(), box.center().y() - 5, 12, 12);
    painter.fillRect(chip.adjusted(-1, -1, 1, 1), c.line);
    painter.fillRect(chip, cell.swatch);
    box.adjust(icon_advance, 0, 0, 0);
  }

  TextBatch& batch = cell.strong ? strong_text_ : text_;
  const bool right = columns_[index.column].numeric;
  if (right || (index.column == 0 && options_.pin_first_column)) widen_for(cell, index.column);
  if (!cell.note.isEmpty()) {
    const int taken = right ? 0 : batch.width(cell.text) + (cell.text.isEmpty() ? 0 : padding - 2);
    text_.add(box.adjusted(taken, 0, 0, 0), cell.note, c.dim, right);
    if (right) box.adjust(0, 0, -text_.width(cell.note) - padding / 2, 0);
  }
  batch.add(box, cell.text, cell.link ? c.accent : c.of(cell.tone), right);
  if (cell.link) {
    const int length = std::min(batch.width(cell.text), box.width());
    painter.fillRect(right ? box.right() - length : box.left(), box.bottom() - 3, length, 1,
                     translucent(c.accent, 110));
  }
}

void Grid::paint_title(QPainter& painter, const Colors& c, std::size_t column, bool leftmost) {
  const GridColumn& heading = columns_[column];
  const QRect whole = header_rect(column);
  const auto same_group = [&](std::size_t other) {
    return other < columns_.size() && !heading.group.isEmpty() &&
           columns_[other].group == heading.group;
  };
  if (!heading.group.isEmpty() && (leftmost || !same_group(column - 1))) {
    std::size_t last = column;
    while (same_group(last + 1) && column_left(last) < viewport()->width()) ++last;
    const int left = std::max(whole.left(), column == 0 ? 0 : pinned_width()) + padding;
    text_.add({left, 2, header_rect(last).right() - padding / 2 - left, row_height_ - 4},
              heading.group, c.dim);
  }

  QRect box(whole.left() + padding, whole.bottom() - row_height_, whole.width() - 2 * padding,
            row_height_);
  const bool sorted = sort_ && sort_->column == column;
  if (sorted) {
    paint_icon(painter, sort_->descending ? Icon::descending : Icon::ascending, c.accent,
               heading.numeric ? box.left() - 2 : box.right() - icon_size + 4, box);
    box.adjust(heading.numeric ? icon_size : 0, 0, heading.numeric ? 0 : -icon_size, 0);
  }
  strong_text_.add(box, heading.title, sorted ? c.accent : c.text, heading.numeric);
  const int top = grouped_ && same_group(column + 1) ? box.top() + 4 : 5;
  if (whole.right() + 2 < viewport()->width()) {
    painter.fillRect(whole.right(), top, 1, whole.bottom() - 4 - top, c.line);
  }
}

}  // namespace vitrine::app
