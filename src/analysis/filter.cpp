#include "analysis/filter.hpp"

#include <algorithm>

#include "analysis/cells.hpp"
#include "analysis/names.hpp"
#include "analysis/overview.hpp"
#include "analysis/query.hpp"
#include "text/text.hpp"

namespace vitrine::analysis {
namespace {

RowMask rows_in_archetypes(const View& view, const std::vector<std::string>& names) {
  RowMask rows(view.row_count());
  std::optional<std::uint32_t> table;
  bool picked = false;
  for (const Segment& segment : view.segments()) {
    if (table != segment.table) {
      table = segment.table;
      picked = std::find(names.begin(), names.end(), archetype_name(view, *table)) != names.end();
    }
    if (picked) rows.set_range(segment.first_row, segment.block->rows);
  }
  return rows;
}

RowMask rows_of_entities(const View& view, const std::vector<Entity>& entities) {
  RowMask rows(view.row_count());
  for (const Entity entity : entities) {
    if (const std::optional<Row> row = view.find(entity)) rows.set(*row);
  }
  return rows;
}

RowMask rows_with_any(const View& view, const std::vector<std::string>& labels) {
  RowMask rows(view.row_count());
  for (const std::string& label : labels) {
    if (const auto component = view.names().find_spelled(label)) rows |= view.rows_with(*component);
  }
  return rows;
}

bool any_row_has(const View& view, const RowMask& rows, ComponentIndex component) {
  for (const Run& run : view.runs(component)) {
    if (run.rows == nullptr ? rows.any_in(run.first_row, run.size())
                            : std::any_of(run.rows, run.rows + run.size(), [&](Row row) {
                                return row != no_row && rows.test(row);
                              })) {
      return true;
    }
  }
  return false;
}

}  // namespace

Choices pick_choices(const View& view) {
  Choices choices;
  for (const ArchetypeSummary& archetype : summarize_archetypes(view)) {
    choices.archetypes.push_back({archetype.name, archetype.entities});
  }
  for (ComponentIndex i = 0; i < view.schema().components.size(); ++i) {
    if (view.count(i) == 0 || is_global(view.schema().components[i].role)) continue;
    const bool tag = is_tag_column(view, view.whole(i));
    (tag ? choices.tags : choices.components).push_back({view.label(i), view.count(i)});
  }
  for (std::vector<Choice>* list : {&choices.archetypes, &choices.components, &choices.tags}) {
    std::sort(list->begin(), list->end(), [](const Choice& a, const Choice& b) {
      return text::lower_case(a.name) < text::lower_case(b.name);
    });
  }
  return choices;
}

Result<RowList> filter_rows(const View& view, std::string_view query, const Picks& picks,
                            const std::stop_token& stop) {
  const Query parsed(view, query);
  if (parsed.error()) return Error{parsed.error()->describe()};
  RowMask rows(view.row_count(), true);
  if (!picks.archetypes.empty()) rows &= rows_in_archetypes(view, picks.archetypes);
  if (!picks.entities.empty()) rows &= rows_of_entities(view, picks.entities);
  if (!picks.components.empty()) rows &= rows_with_any(view, picks.components);
  if (!picks.tags.empty()) rows &= rows_with_any(view, picks.tags);
  std::optional<RowMask> matches = parsed.run(std::move(rows), stop);
  if (!matches) return Error{"cancelled"};
  return RowList(std::move(*matches));
}

std::vector<Field> columns_in(const View& view, const RowList& rows) {
  const RowMask mask = rows.to_mask(view.row_count());
  const auto used = [&](ComponentIndex component) { return any_row_has(view, mask, component); };
  std::vector<Field> columns;
  std::optional<ComponentIndex> component;
  bool wanted = false;
  for (const Field& column : view.columns()) {
    if (component != column.component) {
      component = column.component;
      const std::span<const ComponentIndex> parts = view.parts_of(*component);
      wanted = used(*component) || std::any_of(parts.begin(), parts.end(), used);
    }
    if (wanted && !column.hidden) columns.push_back(column);
  }
  return columns;
}

}  // namespace vitrine::analysis
