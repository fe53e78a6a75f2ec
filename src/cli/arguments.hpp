// Turns the words of a call into a snapshot, rows and fields, or into a Failure that says why not.
#pragma once

#include <string>

#include "cli/options.hpp"
#include "console/query/view.hpp"
#include "console/symbols/programs.hpp"

namespace vitrine::cli {

// Passes the snapshot's notes on to the user.
[[nodiscard]] Snapshot with_notes_told(Snapshot snapshot);
// It looks at --program first, and tells the user why a class stays as bytes.
[[nodiscard]] symbols::Programs programs_for(const Options& options);
// FILE, at --frame if it is a recording.
[[nodiscard]] Snapshot open_file(const Options& options);
void check_query(const analysis::View& view, const std::string& query);
// Tells the user of prefabs that were passed over, and of matches that are disabled.
[[nodiscard]] analysis::RowList rows_matching(const analysis::View& view, const std::string& query);
void tell_of_prefabs(const analysis::View& view, const std::string& query);
[[nodiscard]] analysis::Field field_named(const analysis::View& view, const std::string& name);
// A resource's, if there is one of that name.
[[nodiscard]] analysis::Field global_field_named(const analysis::View& view,
                                                 const std::string& name);
// For a sort or a histogram, which need its values.
[[nodiscard]] analysis::Field comparable_field(const analysis::View& view, const std::string& name);
// Finds what it can before the wait for a game, which the names in a query need.
void check_query_syntax(const std::string& query);

// Finds a wrong path before the wait for a game, not after it.
void check_writable(const std::string& path);

}  // namespace vitrine::cli
