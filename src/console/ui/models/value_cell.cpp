#include "console/ui/models/value_cell.hpp"

#include <cmath>

#include "console/query/hierarchy.hpp"
#include "console/query/marks.hpp"
#include "console/ui/models/color_value.hpp"
#include "console/ui/text.hpp"

namespace vitrine::app {

void decorate(Cell& cell, analysis::Value value, const SchemaField* hints) {
  if (!value) return;
  if (value.kind() == Kind::entity && !cell.link) cell.link = value.entity();
  if (analysis::is_unrecorded(value.type(), analysis::OwnText::will_do)) {
    // It must not look like data, nor take more room.
    cell.tooltip = printable_text(value.type().name);
    cell.text = "not recorded";
    cell.tone = Tone::dim;
  }
  cell.swatch = color_of(value, hints);
  if (is_floating(value.kind()) && !std::isfinite(value.number().to_double())) {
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

void mark_shortcoming(Cell& cell, const analysis::Shortcoming& shortcoming) {
  if (shortcoming.mark.empty()) return;
  cell.icon = Icon::warning;
  cell.icon_tone = Tone::warning;
  cell.note += (cell.note.isEmpty() ? "" : ", ") + to_qt(shortcoming.mark);
  cell.tooltip = to_qt(shortcoming.advice);
}

void mark_entity(Cell& cell, const analysis::View& view, analysis::Row row) {
  const analysis::Marks marks(view);
  const QString mark = to_qt(marks.marked({}, row));
  if (mark.isEmpty()) return;
  const bool prefab = marks.is_prefab(row);
  cell.note += (cell.note.isEmpty() ? "" : " ") + mark;
  cell.icon = prefab ? Icon::prefab : Icon::pause;
  cell.tooltip = prefab ? "A prefab: queries pass over it unless they name Prefab or this entity"
                        : "Disabled: the game's own queries pass over it";
}

QString marked_title(const analysis::View& view, analysis::Row row) {
  return to_qt(analysis::Marks(view).marked(analysis::Hierarchy(view).title(row), row));
}

}  // namespace vitrine::app
