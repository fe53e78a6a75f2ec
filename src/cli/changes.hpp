// How commands show a change.
#pragma once

#include <string>
#include <vector>

#include "cli/terminal.hpp"
#include "console/history/walk.hpp"
#include "console/query/diff.hpp"

namespace vitrine::cli {

// "Position.x: 1 -> 2", "+Frozen", "-Health {hp: 3}"
[[nodiscard]] std::string change_text(const analysis::Change& change);
[[nodiscard]] std::vector<JsonObject> changes_json(const std::vector<analysis::Change>& changes);
// "frame 301, by chase: #57 and 2 more"
[[nodiscard]] std::string sighting_text(std::uint64_t frame, const std::string& system,
                                        Entity first, std::size_t count);
// A line to follow a sighting whose cause the recording does not show, or else nothing.
[[nodiscard]] std::string onset_line(diagnosis::Onset onset);
// null, "before_start" or "in_gap".
[[nodiscard]] std::string onset_json(diagnosis::Onset onset);
// Adds "complete" and "missing_frames".
JsonObject& add_missing(JsonObject& json, const diagnosis::MissingFrames& missing);
// "frames 1 to 600", which the job covers.
[[nodiscard]] std::string range_text(const recording::Recording& recording,
                                     const diagnosis::Job& job);

}  // namespace vitrine::cli
