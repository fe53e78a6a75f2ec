#include "console/query/filter.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "console/query/cells.hpp"
#include "console/query/marks.hpp"
#include "console/query/names.hpp"
#include "console/query/overview.hpp"
#include "console/query/query.hpp"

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

RowMask picked_rows(const View& view, const Picks& picks) {
  RowMask rows(view.row_count(), true);
  if (!picks.archetypes.empty()) rows &= rows_in_archetypes(view, picks.archetypes);
  if (!picks.entities.empty()) rows &= rows_of_entities(view, picks.entities);
  if (!picks.components.empty()) rows &= rows_with_any(view, picks.components);
  if (!picks.tags.empty()) rows &= rows_with_any(view, picks.tags);
  return rows;
}

Prefabs prefabs_among(const View& view, const Picks& picks) {
  const auto is_prefab = [&, prefab = Marks(view).prefab()](const std::string& label) {
    return prefab && view.names().find_spelled(label) == prefab;
  };
  const bool named = !picks.archetypes.empty() || !picks.entities.empty() ||
                     std::ranges::any_of(picks.components, is_prefab) ||
                     std::ranges::any_of(picks.tags, is_prefab);
  return named ? Prefabs::included : Prefabs::only_if_named;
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
  const std::vector<std::size_t> counts = counts_without_prefabs(view);
  for (ComponentIndex i = 0; i < view.schema().components.size(); ++i) {
    if (view.count(i) == 0 || is_global(view.schema().components[i].role)) continue;
    const bool tag = is_tag_column(view, view.whole(i));
    (tag ? choices.tags : choices.components).push_back({view.label(i), counts[i]});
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
  const Query parsed(view, query, prefabs_among(view, picks));
  if (parsed.error()) return Error{parsed.error()->describe()};
  std::optional<RowMask> matches = parsed.run(picked_rows(view, picks), stop);
  if (!matches) return Error{"cancelled"};
  return RowList(std::move(*matches));
}

std::optional<Condition> filter_condition(const View& view, std::string_view query,
                                          const Picks& picks) {
  const Query parsed(view, query, prefabs_among(view, picks));
  return parsed.error() ? std::nullopt : std::optional(parsed.condition());
}

RowMask picked_among(const View& view, const std::vector<Entity>& entities, const Picks& picks) {
  RowMask rows = rows_of_entities(view, entities);
  rows &= picked_rows(view, picks);
  return rows;
}

std::size_t prefabs_passed_over(const View& view, std::string_view query, const Picks& picks,
                                const std::stop_token& stop) {
  const std::optional<ComponentIndex> prefab = Marks(view).prefab();
  if (!prefab || view.count(*prefab) == 0) return 0;
  return Query(view, query, prefabs_among(view, picks))
      .prefabs_passed_over(picked_rows(view, picks), stop);
}

std::string query_for_prefabs(const View& view, std::string_view query) {
  const std::optional<ComponentIndex> prefab = Marks(view).prefab();
  const std::string label = prefab ? view.label(*prefab) : std::string(prefab_name);
  query = text::trim(query);
  return query.empty() || query == "*" ? label : std::string(query) + ", " + label;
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
