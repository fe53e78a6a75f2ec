// A whole snapshot as JSON that people can read and that loses nothing (docs/json-format.md).
#pragma once

#include <vitrine/snapshot.hpp>
#include <vitrine/status.hpp>

#include <cstdint>
#include <stop_token>
#include <string_view>

#include "console/formats/output.hpp"

namespace vitrine::formats {

Status write_json_snapshot(const Snapshot& shown, const Sink& sink,
                           const std::stop_token& stop = {});

// For refusing a file before it is read.
Status check_json_size(std::uint64_t bytes);

// `text` is UTF-8 with no byte-order mark. An error names a line and column, or a path of keys.
Result<Snapshot> read_json_snapshot(std::string_view text);

}  // namespace vitrine::formats
