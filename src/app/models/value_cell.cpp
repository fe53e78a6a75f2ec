#include "app/models/value_cell.hpp"

#include <cmath>

#include "app/models/color_value.hpp"
#include "app/text.hpp"

namespace vitrine::app {

void decorate(Cell& cell, analysis::Value value, const SchemaField* hints) {
  if (!value) return;
  if (value.kind() == Kind::entity && !cell.link) cell.link = value.entity();
  cell.swatch = color_of(value, hints);
  if (analysis::is_floating(value.kind()) && !std::isfinite(value.number().to_double())) {
    cell.tone = Tone::warning;
  }
}

QString field_tooltip(const Schema& schema, const analysis::Field& field) {
  QString text = to_qt(field.key) + ": " + printable_text(schema.types[field.type].name);
  if (const SchemaField* hints = field.hints) {
    if (!hints->unit.empty()) text += ", in " + printable_text(hints->unit);
    if (std::isfinite(hints->min)) text += ", at least " + number_text(hints->min);
    if (std::isfinite(hints->max)) text += ", at most " + number_text(hints->max);
    if (!hints->tooltip.empty()) text += '\n' + printable_text(hints->tooltip);
  }
  return field.read_only ? text + "\nRead-only" : text;
}

}  // namespace vitrine::app
