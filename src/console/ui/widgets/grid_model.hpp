#pragma once

#include <vitrine/entity.hpp>

#include <QColor>
#include <QString>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "console/ui/icons.hpp"

namespace vitrine::app {

// A tree is a grid whose first column is indented, and whose rows open and close.
enum class Branch : std::uint8_t { none, leaf, closed, open };

// One of the numbers that share a cell, such as a position's x.
struct CellPart {
  QString label;
  QString text;
};

struct Cell {
  QString text;  // Always drawn as it is, never as markup.
  Tone tone = Tone::normal;
  Icon icon = Icon::none;
  Tone icon_tone = Tone::dim;
  QString note;  // Follows the text, dimmed: a unit, a count.
  QString tooltip;
  Entity link;
  QColor swatch;
  float bar = 0;    // A share from 0 to 1, drawn behind the text.
  double rank = 0;  // What a numeric column of a ListModel sorts by.
  int depth = 0;
  Branch branch = Branch::none;
  bool strong = false;
  bool draggable = false;       // A number that dragging sideways changes.
  bool boxed = false;           // It looks like a field to type in.
  bool marked = false;          // A line at its left says that it departs from something.
  bool has_menu = false;        // A button at its right opens the row's menu.
  std::vector<CellPart> parts;  // Drawn side by side, in place of the text.
};

// A link to the entity, or for none an empty cell.
[[nodiscard]] inline Cell entity_cell(Entity entity) {
  return {.text = entity ? QString::fromStdString(to_string(entity)) : QString(), .link = entity};
}

struct GridColumn {
  QString title;
  QString group;  // Neighbours of one group share a heading above their titles.
  bool numeric = false;
  bool stretch = false;  // It takes the width that the others leave.
  int min_chars = 0;
  QString tooltip;
  int weight = 1;  // Its share among those that stretch.
};

struct GridSort {
  std::size_t column = 0;
  bool descending = false;
};

// What a Grid shows. Cells are asked for only while they are on screen.
class GridModel {
 public:
  virtual ~GridModel() = default;

  [[nodiscard]] virtual std::vector<GridColumn> columns() const = 0;
  [[nodiscard]] virtual std::size_t row_count() const = 0;
  [[nodiscard]] virtual Cell cell(std::size_t row, std::size_t column) const = 0;
  // Tints the whole row.
  [[nodiscard]] virtual Tone row_tone(std::size_t) const { return Tone::normal; }
};

// A model for rows that are few enough to make in advance.
class ListModel : public GridModel {
 public:
  struct Row {
    std::vector<Cell> cells;
    Tone tone = Tone::normal;
  };

  explicit ListModel(std::vector<GridColumn> columns) : columns_(std::move(columns)) {}

  [[nodiscard]] std::vector<GridColumn> columns() const override { return columns_; }
  [[nodiscard]] std::size_t row_count() const override { return rows.size(); }
  [[nodiscard]] Cell cell(std::size_t row, std::size_t column) const override {
    return column < rows[row].cells.size() ? rows[row].cells[column] : Cell{};
  }
  [[nodiscard]] Tone row_tone(std::size_t row) const override { return rows[row].tone; }

  void sort(GridSort order) {
    const bool numeric = columns_[order.column].numeric;
    std::stable_sort(rows.begin(), rows.end(), [&](const Row& a, const Row& b) {
      const Cell& first = (order.descending ? b : a).cells[order.column];
      const Cell& second = (order.descending ? a : b).cells[order.column];
      return numeric ? first.rank < second.rank : first.text < second.text;
    });
  }

  std::vector<Row> rows;

 private:
  std::vector<GridColumn> columns_;
};

}  // namespace vitrine::app
