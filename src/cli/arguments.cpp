#include "cli/arguments.hpp"

#include <filesystem>

#include "base/file_io.hpp"
#include "base/text/text.hpp"
#include "cli/input_file.hpp"
#include "cli/terminal.hpp"
#include "console/query/filter.hpp"
#include "console/query/marks.hpp"
#include "console/query/query.hpp"
#include "console/query/query_tokens.hpp"
#include "console/query/unrecorded.hpp"

namespace vitrine::cli {

Snapshot with_notes_told(Snapshot snapshot) {
  for (const std::string& note : snapshot.notes) tell("note: " + note);
  return snapshot;
}

symbols::Programs programs_for(const Options& options) {
  symbols::Programs programs([](const std::string& note) { tell("note: " + note); });
  programs.look_first_in(options.programs);
  return programs;
}

Snapshot open_file(const Options& options) {
  return InputFile(options.file, programs_for(options)).snapshot(options.frame);
}

void check_query(const analysis::View& view, const std::string& query) {
  const analysis::Query parsed(view, query);
  if (parsed.error()) {
    throw wrong_call("in the query, " + parsed.error()->describe(query));
  }
}

analysis::RowList rows_matching(const analysis::View& view, const std::string& query) {
  check_query(view, query);
  analysis::RowList rows = require(filter_rows(view, query));
  tell_of_prefabs(view, query);
  const analysis::Query parsed(view, query);
  if (const std::string doubt = parsed.doubt(); !doubt.empty()) {
    tell((parsed.doubts_matches() ? "note: some matches may be false: "
                                  : "note: there may be more matches: ") +
         doubt);
  }
  if (const std::size_t disabled = analysis::Marks(view).count_disabled(rows); disabled != 0) {
    tell("note: " + text::counted(disabled, "match is", "matches are") + " disabled");
  }
  return rows;
}

void tell_of_prefabs(const analysis::View& view, const std::string& query) {
  const std::size_t count = prefabs_passed_over(view, query);
  if (count == 0) return;
  tell("note: passed over " + text::counted(count, "prefab", "prefabs") +
       ", which this finds: " + query_for_prefabs(view, query));
}

void check_query_syntax(const std::string& query) {
  if (const auto error = analysis::find_syntax_error(query)) {
    throw wrong_call("in the query, " + error->describe(query));
  }
}

analysis::Field field_named(const analysis::View& view, const std::string& name) {
  return require(view.find_entity_field(name), ExitStatus::wrong_call);
}

analysis::Field global_field_named(const analysis::View& view, const std::string& name) {
  return require(view.find_field(name, analysis::Globals::first), ExitStatus::wrong_call);
}

analysis::Field comparable_field(const analysis::View& view, const std::string& name) {
  analysis::Field field = field_named(view, name);
  if (const Status known = check_comparable(view, field); !known)
    throw wrong_call("cannot tell how the values compare: " + known.error().message);
  if (meets_value_stored_elsewhere(view, scalar_field(view.schema(), field)))
    tell("note: " + field.name + " counts as missing where the snapshot lacks a shared object");
  return field;
}

void check_writable(const std::string& path) {
  // A pipe may be opened only once.
  std::error_code ignored;
  if (!std::filesystem::is_other(path, ignored)) require(detail::AtomicFile::create(path));
}

}  // namespace vitrine::cli
