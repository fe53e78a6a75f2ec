// Turns the words of a call into a snapshot, rows and fields, or into a Failure that says why not.
#pragma once

#include <string>

#include "analysis/view.hpp"

namespace vitrine::cli {

// Passes the snapshot's notes on to the user.
[[nodiscard]] Snapshot with_notes_told(Snapshot snapshot);
[[nodiscard]] Snapshot open_file(const std::string& path);
[[nodiscard]] analysis::RowList rows_matching(const analysis::View& view, const std::string& query);
[[nodiscard]] analysis::Field field_named(const analysis::View& view, const std::string& name);

}  // namespace vitrine::cli
