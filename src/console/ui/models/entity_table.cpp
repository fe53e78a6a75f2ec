#include "console/ui/models/entity_table.hpp"

#include <algorithm>

#include "console/formats/row_export.hpp"
#include "console/query/cells.hpp"
#include "console/query/hierarchy.hpp"
#include "console/ui/models/value_cell.hpp"

namespace vitrine::app {
namespace {

enum LongColumn : std::size_t { long_archetype, long_index, long_type, long_value, long_tags };

analysis::Row row_at(const ShownRows& shown, std::size_t line) {
  return shown.long_form ? (*shown.long_form)[line].row : shown.rows[line];
}

// The rows behind some lines, each once.
analysis::RowList rows_at(const ShownRows& shown, const RowRanges& lines) {
  std::vector<analysis::Row> rows;
  for (const auto [begin, end] : lines.ranges()) {
    if (!shown.long_form) {
      rows.resize(rows.size() + end - begin);
      shown.rows.copy(begin, std::span(rows).last(end - begin));
    } else if (end - begin == shown.long_form->size()) {
      return shown.rows;
    } else {
      for (std::size_t line = begin; line < end; ++line) {
        const analysis::Row row = row_at(shown, line);
        if (rows.empty() || rows.back() != row) rows.push_back(row);
      }
    }
  }
  return analysis::RowList(std::move(rows));
}

std::string long_form_text(const analysis::LongForm& form, const std::vector<std::size_t>& lines) {
  std::string text = "Archetype\tIndex\tType\tValue\tTags\n";
  for (const std::size_t line : lines) {
    const auto cells = form.cells(line);
    for (const auto* cell : {&cells.archetype, &cells.entity, &cells.type, &cells.value}) {
      text += formats::spreadsheet_cell(*cell, '\t') + '\t';
    }
    text += formats::spreadsheet_cell(cells.tags, '\t') + '\n';
  }
  return text;
}

GridColumn column_of(const analysis::View& view, const analysis::Field& field) {
  const SchemaType& type = view.schema().types[field.type];
  const QString component = to_qt(view.label(field.component));
  GridColumn column{.title = field.member.empty() ? component : to_qt(field.member),
                    .group = field.member.empty() ? QString() : component,
                    .numeric = is_number(type.kind),
                    .tooltip = field_tooltip(view.schema(), field)};
  if (is_floating(type.kind)) column.min_chars = 10;
  return column;
}

}  // namespace

void EntityTable::show(std::shared_ptr<const ShownRows> shown,
                       const std::set<std::string>& flipped) {
  shown_ = std::move(shown);
  show_archetype_ = flipped.contains(archetype_key);
  fields_ = shown_->columns;
  std::erase_if(fields_,
                [&](const auto& field) { return field.hidden != flipped.contains(field.key); });
  live_view_.reset();
}

std::vector<GridColumn> EntityTable::columns() const {
  if (shown_->long_form) {
    return {{.title = "Archetype"},
            {.title = "Index", .min_chars = 10},
            {.title = "Type"},
            {.title = "Value", .stretch = true, .min_chars = 24},
            {.title = "Tags", .min_chars = 8}};
  }
  std::vector<GridColumn> columns{{.title = "Entity", .min_chars = 10}};
  if (show_archetype_) columns.push_back({.title = "Archetype"});
  for (const analysis::Field& field : fields_) columns.push_back(column_of(*shown_->view, field));
  return columns;
}

std::size_t EntityTable::row_count() const {
  return shown_->long_form ? shown_->long_form->size() : shown_->rows.size();
}

Entity EntityTable::entity_at(std::size_t line) const {
  return shown_->view->entity(row_at(*shown_, line));
}

std::optional<std::size_t> EntityTable::line_of(Entity entity) const {
  const auto row = shown_->view && entity ? shown_->view->find(entity) : std::nullopt;
  if (!row) return {};
  return shown_->long_form ? shown_->long_form->position_of(*row) : shown_->rows.position_of(*row);
}

Reading EntityTable::read(std::size_t line) const {
  const analysis::Row row = row_at(*shown_, line);
  return live_.read(shown_->view->entity(row), shown_->view, row);
}

const analysis::Field* EntityTable::field_at(std::size_t column) const {
  const std::size_t index = column - first_field_column();
  return !shown_->long_form && index < fields_.size() ? &fields_[index] : nullptr;
}

const analysis::Field* EntityTable::field_in(const ViewPtr& view, std::size_t index) const {
  if (view == shown_->view) return &fields_[index];
  if (view != live_view_) {
    live_view_ = view;
    live_fields_.assign(fields_.size(), std::nullopt);
  }
  auto& found = live_fields_[index];
  if (!found) found = view->find_again(fields_[index].key);
  return *found ? &**found : nullptr;
}

Cell EntityTable::entity_cell(Entity entity, const Reading& reading) const {
  Cell cell{.text = to_qt(to_string(entity)), .tone = Tone::dim};
  cell.note = to_qt(analysis::Hierarchy(*reading.view).name(reading.row));
  mark_entity(cell, *reading.view, reading.row);
  if (reading.state == Reading::State::destroyed) {
    cell.icon = Icon::error;
    cell.icon_tone = Tone::danger;
    cell.tooltip = "Destroyed since the snapshot was taken";
  } else if (watched_.contains(entity)) {
    cell.icon = Icon::watch;
    cell.icon_tone = Tone::accent;
    cell.tooltip = "Watched";
  }
  return cell;
}

Cell EntityTable::cell(std::size_t line, std::size_t column) const {
  if (shown_->long_form) return long_cell(line, column);
  const Reading reading = read(line);
  const analysis::View& view = *reading.view;
  if (column == 0) return entity_cell(view.entity(reading.row), reading);
  if (column < first_field_column()) {
    return {to_qt(analysis::archetype_name(view, view.segment_of(reading.row).table))};
  }
  const analysis::Field* field = field_in(reading.view, column - first_field_column());
  if (!field) return {};
  Cell cell{.text = to_qt(analysis::cell_text(view, reading.row, *field)),
            .link = analysis::cell_link(view, reading.row, *field)};
  decorate(cell, view.value(reading.row, *field), field->hints);
  const bool outdated =
      reading.state == Reading::State::stale || reading.state == Reading::State::destroyed;
  if (outdated) cell.tone = Tone::dim;
  return cell;
}

Cell EntityTable::long_cell(std::size_t line, std::size_t column) const {
  const analysis::View& view = *shown_->view;
  const auto [row, component] = (*shown_->long_form)[line];
  switch (column) {
    case long_archetype:
      return {to_qt(analysis::archetype_name(view, view.segment_of(row).table)), Tone::dim};
    case long_index:
      return entity_cell(view.entity(row), read(line));
    case long_type:
      return {component ? to_qt(view.label(*component)) : QString()};
    case long_tags:
      return {to_qt(analysis::tags_text(view, row))};
    default:
      const auto target = target_at(line, column);
      if (!target) return {to_qt(shown_->long_form->cells(line).value), Tone::dim};
      Cell cell{to_qt(analysis::value_text(target->value))};
      decorate(cell, target->value, nullptr);
      return cell;
  }
}

Tone EntityTable::row_tone(std::size_t line) const {
  return read(line).state == Reading::State::destroyed ? Tone::danger : Tone::normal;
}

std::optional<EditTarget> EntityTable::target_at(std::size_t line, std::size_t column) const {
  const Reading reading = read(line);
  const analysis::View& view = *reading.view;
  std::optional<analysis::Field> field;
  if (field_at(column)) {
    if (const auto* found = field_in(reading.view, column - first_field_column())) field = *found;
  } else if (shown_->long_form && column == long_value) {
    const auto component = (*shown_->long_form)[line].component;
    if (!component) return {};
    const SchemaComponent& named = shown_->view->schema().components[*component];
    if (const auto same = view.find_component(named.name, named.role)) field = view.whole(*same);
  }
  if (!field || view.schema().components[field->component].role != Role::component) return {};
  const analysis::Value value = view.value(reading.row, *field);
  if (!value || analysis::is_marker(value.type())) return {};
  return EditTarget{reading.view, *field, value, view.entity(reading.row)};
}

EntityGroup EntityTable::group_of(const RowRanges& lines) const {
  const auto list = [shown = shown_, lines] {
    return shown->view->entities(rows_at(*shown, lines));
  };
  if (lines.count() == 0) return {};

  // Lines of the long form may share an entity, so there the count is an upper bound.
  return EntityGroup::of(std::min(lines.count(), shown_->rows.size()), list);
}

std::function<QString()> EntityTable::copier(const RowRanges& lines) const {
  return [shown = shown_, fields = fields_, lines] {
    const std::vector<std::size_t> copied = lines.rows(most_copied_lines);
    if (shown->long_form) return to_qt(long_form_text(*shown->long_form, copied));
    std::vector<analysis::Row> rows;
    for (const std::size_t line : copied) rows.push_back(shown->rows[line]);
    return to_qt(formats::rows_text(*shown->view, analysis::RowList(std::move(rows)), fields,
                                    formats::RowFormat::tsv));
  };
}

std::optional<RowOrder> EntityTable::order_of(GridSort sort) const {
  const auto order = sort.descending ? analysis::Order::descending : analysis::Order::ascending;
  if (const auto* field = field_at(sort.column))
    return RowOrder{RowOrder::By::field, field->key, order};
  if (sort.column > 1) return {};
  const bool by_entity = sort.column == (shown_->long_form ? long_index : 0UL);
  return RowOrder{by_entity ? RowOrder::By::entity : RowOrder::By::archetype, {}, order};
}

std::optional<GridSort> EntityTable::sort_of(const RowOrder& order) const {
  const std::size_t count = shown_->long_form ? 2 : first_field_column() + fields_.size();
  for (std::size_t column = 0; column < count; ++column) {
    const GridSort sort{column, order.order == analysis::Order::descending};
    const auto candidate = order_of(sort);
    if (candidate && candidate->by == order.by && candidate->field == order.field) return sort;
  }
  return {};
}

}  // namespace vitrine::app
