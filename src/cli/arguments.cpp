#include "cli/arguments.hpp"

#include "analysis/query.hpp"
#include "cli/terminal.hpp"
#include "formats/files.hpp"

namespace vitrine::cli {

Snapshot with_notes_told(Snapshot snapshot) {
  for (const std::string& note : snapshot.notes) tell("note: " + note);
  return snapshot;
}

Snapshot open_file(const std::string& path) {
  return with_notes_told(require(formats::open_snapshot(path)));
}

analysis::RowList rows_matching(const analysis::View& view, const std::string& query) {
  const analysis::Query parsed(view, query);
  if (parsed.error()) {
    throw Failure{"in the query, " + parsed.error()->describe(query), ExitStatus::wrong_call};
  }
  return analysis::RowList(*parsed.run(analysis::RowMask(view.row_count(), true)));
}

analysis::Field field_named(const analysis::View& view, const std::string& name) {
  return require(view.find_field(name), ExitStatus::wrong_call);
}

}  // namespace vitrine::cli
