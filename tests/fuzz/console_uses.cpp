#include "fuzz/console_uses.hpp"

#include <algorithm>
#include <tuple>

#include "console/formats/json_snapshot.hpp"
#include "console/formats/row_export.hpp"
#include "console/query/cells.hpp"
#include "console/query/diff.hpp"
#include "console/query/filter.hpp"
#include "console/query/hierarchy.hpp"
#include "console/query/inspect.hpp"
#include "console/query/long_form.hpp"
#include "console/query/map.hpp"
#include "console/query/overview.hpp"
#include "console/query/sort.hpp"
#include "console/query/statistics.hpp"
#include "console/query/unrecorded.hpp"
#include "fuzz/harness.hpp"
#include "game/snapshot/program_files.hpp"

namespace vitrine::fuzz {
namespace {

using namespace analysis;

// What fits on a screen. Exports cover every row.
constexpr std::size_t screen_rows = 32;
constexpr std::size_t screen_columns = 64;

void show_rows(const View& view, std::span<const Field> columns) {
  const Hierarchy hierarchy(view);
  std::ignore = hierarchy.roots();
  std::ignore = hierarchy.child_counts();
  for (const Row row : view.all_rows().slice(0, screen_rows)) {
    require(view.find(view.entity(row)) == row, "an entity is not found in its row");
    for (const Field& column : columns) {
      std::ignore = cell_text(view, row, column);
      std::ignore = cell_link(view, row, column);
    }
    std::ignore = row_text(view, row);
    std::ignore = inspect_entity(view, row);
    std::ignore = hierarchy.path(row);
    std::ignore = hierarchy.children(row);
  }
  const LongForm lines(view, view.all_rows());
  for (std::size_t line = 0; line < std::min(lines.size(), screen_rows); ++line) {
    std::ignore = lines.cells(line);
  }
}

void sum_up_column(const View& view, const Field& column) {
  const RowList rows = view.all_rows();
  require(sort_rows(view, rows, column)->size() == rows.size(), "sorting loses rows");
  const Distribution found = *distribution(view, rows, column, 4);
  require(found.count + found.missing == rows.size(), "the statistics lose rows");
  if (!found.bins.empty()) std::ignore = filter_rows(view, found.bins.front().query);
}

void draw(const View& view) {
  const std::optional<MapAxes> axes = suggest_axes(view);
  if (!axes) return;
  const MapRect area = *map_bounds(view, view.all_rows(), *axes);
  std::ignore = draw_map(view, view.all_rows(), *axes, {.area = area, .width = 8, .height = 8});
}

// The files that it names are not opened.
void read_program_note(const Snapshot& snapshot) {
  const Attachment* note = detail::find_program(snapshot);
  const auto files = note != nullptr ? detail::decode_program_files(note->bytes) : std::nullopt;
  if (!files) return;
  require(!files->empty() && files->size() <= detail::max_program_files,
          "a note of a program has too few or too many files");
  detail::ByteSink again;
  detail::encode_program_files(*files, again);
  require(detail::decode_program_files(again.bytes()) == files,
          "a note of a program comes back changed");
}

}  // namespace

void show_in_console(const Snapshot& snapshot) {
  read_program_note(snapshot);
  const View view(snapshot);
  view.build_indices();
  require(totals(view).entities == snapshot.entity_count(), "the totals lose entities");
  std::ignore = summarize_archetypes(view);
  std::ignore = summarize_components(view);
  std::ignore = pick_choices(view);
  std::ignore = inspect_resources(view);
  std::ignore = inspect_events(view);
  std::ignore = sort_by_archetype(view, view.all_rows());
  const auto columns = view.columns().first(std::min(view.columns().size(), screen_columns));
  show_rows(view, columns);
  for (const Field& column : columns) sum_up_column(view, column);
  draw(view);
  Unrecorded().add(view);
  for (const Field& column : columns) std::ignore = lacks_value_stored_elsewhere(view, column);

  const formats::Sink discard = [](std::string_view) { return Status(); };
  for (const auto format : {formats::RowFormat::csv, formats::RowFormat::json}) {
    require_success(formats::write_rows(view, view.all_rows(), columns, format, discard));
  }
  std::ignore = formats::write_json_snapshot(snapshot, discard);
}

void compare_in_console(const Snapshot& before, const Snapshot& after) {
  const View first(before);
  const View second(after);
  const Diff found = *diff(first, second);
  require(first.row_count() + found.spawned.size() == second.row_count() + found.destroyed.size(),
          "the diff loses entities");
  const ChangeFinder changes(first, second);
  for (const Row row : second.all_rows().slice(0, screen_rows)) {
    std::ignore = changes.of(second.entity(row));
  }
  std::ignore = resource_changes(first, second);
}

}  // namespace vitrine::fuzz
