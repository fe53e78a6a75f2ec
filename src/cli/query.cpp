#include "console/query/query.hpp"
#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "cli/commands.hpp"
#include "cli/input_file.hpp"
#include "cli/save.hpp"
#include "cli/terminal.hpp"
#include "console/formats/files.hpp"
#include "console/formats/row_export.hpp"
#include "console/query/cells.hpp"
#include "console/query/filter.hpp"
#include "console/query/query_tokens.hpp"
#include "console/query/sort.hpp"

namespace vitrine::cli {
namespace {

constexpr std::size_t rows_on_a_terminal = 100;

// A name in backticks may hold commas of its own.
std::vector<std::string> split_names(const std::string& list) {
  std::vector<std::string> names;
  std::size_t start = 0;
  for (const analysis::Token& token : analysis::split_query(list)) {
    if (!token.is(",") && token.sort != analysis::Token::Sort::end) continue;
    names.emplace_back(text::trim(std::string_view(list).substr(start, token.offset - start)));
    start = token.end();
  }
  return names;
}

void add_columns(const analysis::View& view, const analysis::Field& field,
                 std::vector<analysis::Field>& columns) {
  if (is_relation_column(view, field)) return columns.push_back(field);
  append_leaf_fields(view.schema(), field, columns);
}

std::vector<analysis::Field> chosen_columns(const analysis::View& view, const Options& options,
                                            const analysis::RowList& rows) {
  if (options.columns.empty() && !rows.empty()) return columns_in(view, rows);
  std::vector<analysis::Field> columns;
  for (const std::string& list : options.columns) {
    for (const std::string& name : split_names(list)) {
      if (name != "entity") add_columns(view, field_named(view, name), columns);
    }
  }
  if (!options.columns.empty()) return columns;
  const analysis::Query query(view, options.query);
  for (const ComponentIndex named : query.components())
    add_columns(view, view.whole(named), columns);
  return columns;
}

analysis::RowList sorted_rows(const analysis::View& view, const analysis::RowList& rows,
                              const Options& options) {
  const auto order = options.descending ? analysis::Order::descending : analysis::Order::ascending;
  if (options.sort.empty()) return rows;
  if (options.sort == "entity") return *sort_by_entity(view, rows, order);
  if (options.sort == "archetype") return *sort_by_archetype(view, rows, order);
  return *sort_rows(view, rows, comparable_field(view, options.sort), order);
}

}  // namespace

void run_query(const Options& options) {
  const analysis::View view(open_file(options));
  const analysis::RowList matches = rows_matching(view, options.query);
  if (options.count) return print(std::to_string(matches.size()) + '\n');

  const auto format =
      formats::row_format_of('.' + options.format).value_or(formats::RowFormat::table);
  const bool table = format == formats::RowFormat::table;
  const bool for_reading = table && prints_to_terminal();
  const std::size_t limit = options.limit.value_or(for_reading ? rows_on_a_terminal : SIZE_MAX);
  analysis::RowList rows = sorted_rows(view, matches, options);
  if (limit < rows.size()) rows = analysis::RowList(rows.slice(0, limit));
  const std::vector<analysis::Field> columns =
      chosen_columns(view, options, table ? rows : matches);
  require(formats::write_rows(view, rows, columns, format, write_result));
  if (table && rows.size() < matches.size()) {
    tell("the first " + text::count_text(rows.size()) + " of " + entities_text(matches.size()) +
         (options.limit ? "" : "; --limit shows more"));
  } else if (table && matches.empty()) {
    const bool is_sure = analysis::Query(view, options.query).doubt().empty();
    tell(is_sure ? "no entity matches" : "nothing that can be searched matches");
  }
}

void run_export(const Options& options) {
  if (!formats::names_a_snapshot(options.output)) {
    throw wrong_call(options.output + ": the name must end in .vsnap, .json or .csv");
  }
  const symbols::Programs programs = programs_for(options);
  save_file(InputFile(options.file, programs).snapshot(options.frame), options.output, programs);
}

}  // namespace vitrine::cli
