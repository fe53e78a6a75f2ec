// Opens and saves snapshots in every format. Errors start with the file's name.
#pragma once

#include <vitrine/snapshot.hpp>
#include <vitrine/status.hpp>

#include <stop_token>
#include <string>
#include <string_view>

namespace vitrine::formats {

// Whether its extension is one that save_snapshot() takes.
[[nodiscard]] bool names_a_snapshot(std::string_view path);

// Goes by what the file holds, whatever its name.
Result<Snapshot> open_snapshot(const std::string& path);

// Goes by the extension. The file appears whole or not at all, also when stopped. A .vsnap or .json
// file keeps everything as the game stored it; a .csv file has a line for each entity, and cannot
// be opened again.
Status save_snapshot(const Snapshot& snapshot, const std::string& path,
                     const std::stop_token& stop = {});

}  // namespace vitrine::formats
