#include "cli/arguments.hpp"

#include <filesystem>

#include "analysis/query.hpp"
#include "analysis/query_tokens.hpp"
#include "cli/input_file.hpp"
#include "cli/terminal.hpp"
#include "snapshot/file_io.hpp"

namespace vitrine::cli {

Snapshot with_notes_told(Snapshot snapshot) {
  for (const std::string& note : snapshot.notes) tell("note: " + note);
  return snapshot;
}

Snapshot open_file(const Options& options) {
  return InputFile(options.file).snapshot(options.frame);
}

void check_query(const analysis::View& view, const std::string& query) {
  const analysis::Query parsed(view, query);
  if (parsed.error()) {
    throw Failure{"in the query, " + parsed.error()->describe(query), ExitStatus::wrong_call};
  }
}

analysis::RowList rows_matching(const analysis::View& view, const std::string& query) {
  check_query(view, query);
  return analysis::RowList(
      *analysis::Query(view, query).run(analysis::RowMask(view.row_count(), true)));
}

void check_query_syntax(const std::string& query) {
  if (const auto error = analysis::find_syntax_error(query)) {
    throw Failure{"in the query, " + error->describe(query), ExitStatus::wrong_call};
  }
}

analysis::Field field_named(const analysis::View& view, const std::string& name) {
  return require(view.find_field(name), ExitStatus::wrong_call);
}

void check_writable(const std::string& path) {
  // A pipe may be opened only once.
  std::error_code ignored;
  if (!std::filesystem::is_other(path, ignored)) require(detail::AtomicFile::create(path));
}

}  // namespace vitrine::cli
