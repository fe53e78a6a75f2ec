// Writes chosen rows and columns for people, spreadsheets and scripts. The entity always comes
// first. No CSV or TSV cell can be taken for a formula. A table and JSON mark prefabs and disabled
// entities whichever columns are chosen.
#pragma once

#include <vitrine/status.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "console/formats/json_value_writer.hpp"
#include "console/formats/output.hpp"
#include "console/query/view.hpp"

namespace vitrine::formats {

enum class RowFormat : std::uint8_t {
  table,  // aligned for a terminal, with long cells cut short
  csv,
  tsv,   // for the clipboard
  json,  // a list with an object for each row
};

Status write_rows(const analysis::View& view, const analysis::RowList& rows,
                  std::span<const analysis::Field> columns, RowFormat format, const Sink& sink,
                  const std::stop_token& stop = {});

[[nodiscard]] std::string rows_text(const analysis::View& view, const analysis::RowList& rows,
                                    std::span<const analysis::Field> columns, RowFormat format);

// By the extension: .csv, .tsv or .json.
[[nodiscard]] std::optional<RowFormat> row_format_of(std::string_view path);
// Goes by row_format_of(). The file appears whole or not at all.
Status export_rows(const analysis::View& view, const analysis::RowList& rows,
                   std::span<const analysis::Field> columns, const std::string& path,
                   const std::stop_token& stop = {});

// The pairs of a relation, at least one: their targets, each with its data if there is any.
void append_json_links(std::string& out, const JsonValueWriter& values,
                       std::span<const analysis::Link> links);

// One cell of a spreadsheet that holds `text` as text, for tables that write_rows() does not make.
[[nodiscard]] std::string spreadsheet_cell(std::string_view text, char separator);

}  // namespace vitrine::formats
