#include "console/query/long_form.hpp"

#include <algorithm>

#include "console/query/cells.hpp"
#include "console/query/overview.hpp"

namespace vitrine::analysis {
namespace {

constexpr std::size_t rows_per_start = 64;

}  // namespace

LongForm::LongForm(const View& view, RowList rows, std::span<const std::string> only)
    : view_(&view), rows_(std::move(rows)) {
  const auto listed = [&](ComponentIndex component) {
    const Role role = view.schema().components[component].role;
    if (role != Role::component && role != Role::relation) return false;
    return only.empty() || std::find(only.begin(), only.end(), view.label(component)) != only.end();
  };
  for (const Table& table : view.snapshot().tables) {
    std::vector<ComponentIndex>& components = by_table_.emplace_back();
    std::copy_if(table.components.begin(), table.components.end(), std::back_inserter(components),
                 listed);
  }
  for (const Pool& pool : view.snapshot().pools) {
    if (listed(pool.component) && view.is_pooled(pool.component)) {
      by_pool_.emplace_back(pool.component, view.rows_with(pool.component));
    }
  }
  std::size_t lines = 0;
  std::size_t position = 0;
  rows_.for_each([&](Row row) {
    if (position++ % rows_per_start == 0) starts_.push_back(lines);
    lines += line_count(row);
  });
  starts_.push_back(lines);
}

std::size_t LongForm::line_count(Row row) const {
  std::size_t count = by_table_[view_->segment_of(row).table].size();
  for (const auto& [component, rows] : by_pool_) count += rows.test(row) ? 1 : 0;
  return std::max<std::size_t>(count, 1);
}

LongForm::Line LongForm::operator[](std::size_t position) const {
  const auto start = std::upper_bound(starts_.begin(), starts_.end(), position) - 1;
  std::size_t left = position - *start;
  const std::size_t first = static_cast<std::size_t>(start - starts_.begin()) * rows_per_start;
  for (const Row row : rows_.slice(first, rows_per_start)) {
    if (const std::size_t count = line_count(row); left >= count) {
      left -= count;
      continue;
    }
    std::vector<ComponentIndex> components = by_table_[view_->segment_of(row).table];
    for (const auto& [component, rows] : by_pool_) {
      if (rows.test(row)) components.push_back(component);
    }
    return {row, components.empty() ? std::nullopt : std::optional(components[left])};
  }
  return {};
}

LongForm::Cells LongForm::cells(std::size_t position) const {
  const Line line = (*this)[position];
  Cells cells{.archetype = archetype_name(*view_, view_->segment_of(line.row).table),
              .entity = to_string(view_->entity(line.row)),
              .tags = tags_text(*view_, line.row)};
  if (line.component) {
    cells.type = view_->label(*line.component);
    cells.value = cell_text(*view_, line.row, view_->whole(*line.component));
  }
  return cells;
}

std::optional<std::size_t> LongForm::position_of(Row row) const {
  const std::optional<std::size_t> place = rows_.position_of(row);
  if (!place) return std::nullopt;
  std::size_t position = starts_[*place / rows_per_start];
  const std::size_t before = *place % rows_per_start;
  for (const Row earlier : rows_.slice(*place - before, before)) position += line_count(earlier);
  return position;
}

}  // namespace vitrine::analysis
