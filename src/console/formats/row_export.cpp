#include "console/formats/row_export.hpp"

#include <algorithm>
#include <utility>

#include "base/file_names.hpp"
#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "console/formats/json_text.hpp"
#include "console/formats/text_table.hpp"
#include "console/query/cells.hpp"
#include "console/query/marks.hpp"

namespace vitrine::formats {
namespace {

constexpr std::size_t table_cell_limit = 60;
constexpr std::size_t table_rows_measured = 10'000;

class RowWriter {
 public:
  RowWriter(const analysis::View& view, const analysis::RowList& rows,
            std::span<const analysis::Field> fields, Output& output)
      : view_(view), marks_(view), rows_(rows), output_(output), out_(output.text()) {
    const auto keys = unique_keys(mapped(fields, &analysis::Field::key), {"entity"});
    for (std::size_t i = 0; i < fields.size(); ++i) {
      columns_.push_back({fields[i], keys[i], analysis::ComponentReader(view, fields[i].component),
                          is_relation_column(view, fields[i]), is_tag_column(view, fields[i])});
    }
  }

  void write_table() {
    std::vector<std::string> header{"entity"};
    std::vector<bool> right_aligned{false};
    for (const Source& column : columns_) {
      header.push_back(column.field.name);
      right_aligned.push_back(!column.relation &&
                              is_number(view_.schema().types[column.field.type].kind));
    }
    TextTable table(std::move(right_aligned));
    table.measure(header);
    for (const analysis::Row row : rows_.slice(0, table_rows_measured))
      table.measure(cells_of(row));
    // Entities mostly grow longer down the list.
    if (!rows_.empty()) table.measure(cells_of(rows_[rows_.size() - 1]));
    if (rows_.size() > table_rows_measured) measure_marks(table);
    table.append_line(out_, header);
    for_each_row([&](analysis::Row row) { table.append_line(out_, cells_of(row)); });
  }

  void write_separated(char separator) {
    out_ += "entity";
    for (const Source& column : columns_)
      out_ += separator + spreadsheet_cell(column.key, separator);
    out_ += '\n';
    for_each_row([&](analysis::Row row) {
      out_ += to_string(view_.entity(row));
      for (Source& column : columns_) {
        out_ += separator;
        out_ += separated_cell(column, row, separator);
      }
      out_ += '\n';
    });
  }

  void write_json() {
    const JsonValueWriter values(view_.schema(), JsonValueWriter::Style::plain);
    for (Source& column : columns_) column.key = ", " + json_string(column.key) + ": ";
    const char* separator = "\n  ";
    out_ += '[';
    for_each_row([&](analysis::Row row) {
      out_ += std::exchange(separator, ",\n  ");
      out_ += "{\"entity\": \"" + to_string(view_.entity(row)) + '"';
      for (Source& column : columns_) append_json_member(values, column, row);
      out_ += '}';
    });
    out_ += rows_.empty() ? "]\n" : "\n]\n";
  }

 private:
  struct Source {
    const analysis::Field& field;
    std::string key;
    analysis::ComponentReader reader;
    bool relation;
    bool tag;
  };

  template <class Visit>
  void for_each_row(const Visit& visit) {
    constexpr std::size_t batch = 256;
    for (std::size_t first = 0; first < rows_.size(); first += batch) {
      for (const analysis::Row row : rows_.slice(first, batch)) {
        if (!output_.proceed()) return;
        visit(row);
      }
    }
  }

  // Marked rows have archetypes of their own, which may lie anywhere in the list.
  void measure_marks(TextTable& table) const {
    const analysis::RowMask shown = rows_.to_mask(view_.row_count());
    for (const std::optional<ComponentIndex> tag : {marks_.prefab(), marks_.disabled()}) {
      if (!tag) continue;
      const analysis::RowList marked(view_.rows_with(*tag) &= shown);
      if (!marked.empty()) table.measure(cells_of(marked[marked.size() - 1]));
    }
  }

  [[nodiscard]] std::vector<std::string> cells_of(analysis::Row row) const {
    std::vector<std::string> cells{marks_.marked(to_string(view_.entity(row)), row)};
    for (const Source& column : columns_) {
      cells.push_back(cell_text(view_, row, column.field, table_cell_limit));
    }
    return cells;
  }

  std::string separated_cell(Source& column, analysis::Row row, char separator) const {
    if (column.relation) {
      const std::string targets = cell_text(view_, row, column.field, analysis::no_text_limit);
      return targets.empty() ? targets : spreadsheet_cell(targets, separator);
    }
    analysis::Value value = column.field.in(column.reader(row));
    while (value && analysis::holds_one_or_none(value.type()) &&
           !analysis::is_stored_elsewhere(value))
      value = value.child(0);
    if (!value) return {};
    if (column.tag) return "true";
    if (const auto text = value.text()) return spreadsheet_cell(*text, separator);
    const std::string text = analysis::value_text(value, analysis::no_text_limit);
    // A spreadsheet takes "-inf" for a formula; after the space, programs still read a number.
    if (is_number(value.kind())) return text == "-inf" ? " -inf" : text;
    const bool unnamed = value.kind() == Kind::enumeration && text == number_text(value.number());
    return unnamed ? text : spreadsheet_cell(text, separator);
  }

  void append_json_member(const JsonValueWriter& values, Source& column, analysis::Row row) {
    if (column.relation) {
      const std::vector<analysis::Link> links = view_.links_from(row, column.field.component);
      if (!links.empty()) append_json_links(out_ += column.key, values, links);
    } else if (const analysis::Value value = column.field.in(column.reader(row))) {
      out_ += column.key;
      if (!column.tag) return values.append(out_, value);
      out_ += "true";
    }
  }

  const analysis::View& view_;
  analysis::Marks marks_;
  const analysis::RowList& rows_;
  Output& output_;
  std::string& out_;
  std::vector<Source> columns_;
};

// An object needs no key for a tag that it lacks, so these cost the other rows nothing.
std::vector<analysis::Field> with_marks(const analysis::View& view,
                                        std::span<const analysis::Field> columns) {
  std::vector<analysis::Field> all(columns.begin(), columns.end());
  const analysis::Marks marks(view);
  for (const std::optional<ComponentIndex> tag : {marks.prefab(), marks.disabled()}) {
    if (tag && view.count(*tag) != 0 &&
        std::ranges::find(columns, *tag, &analysis::Field::component) == columns.end()) {
      all.push_back(view.whole(*tag));
    }
  }
  return all;
}

// Line breaks and tabs may stay, inside quotes; other control bytes would break a reader.
std::string csv_text(std::string_view text) {
  std::string clean;
  for (;;) {
    const std::size_t end = text.find_first_of("\n\r\t");
    text::append_printable(clean, text.substr(0, end));
    if (end == std::string_view::npos) return clean;
    clean += text[end];
    text.remove_prefix(end + 1);
  }
}

}  // namespace

void append_json_links(std::string& out, const JsonValueWriter& values,
                       std::span<const analysis::Link> links) {
  for (const analysis::Link& link : links) {
    out += &link == links.data() ? "[" : ", ";
    const std::string target = '"' + to_string(link.target) + '"';
    if (link.data.type().size == 0) {
      out += target;
      continue;
    }
    values.append(out += "{\"target\": " + target + ", \"value\": ", link.data);
    out += '}';
  }
  out += ']';
}

std::string spreadsheet_cell(std::string_view text, char separator) {
  std::string cell = separator == '\t' ? text::printable(text) : csv_text(text);
  const std::string_view start = text::trim(cell).substr(0, 1);
  if (start.find_first_of("=+-@") == 0 || cell.find_first_of("\t\r") == 0) cell.insert(0, 1, '\'');
  const bool needs_quotes = separator == '\t'
                                ? cell.starts_with('"')
                                : cell.empty() || cell.find(separator) != std::string::npos ||
                                      cell.find_first_of("\";\n\r\t") != std::string::npos;
  if (!needs_quotes) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

Status write_rows(const analysis::View& view, const analysis::RowList& rows,
                  std::span<const analysis::Field> columns, RowFormat format, const Sink& sink,
                  const std::stop_token& stop) {
  Output output(sink, stop);
  std::vector<analysis::Field> marked;
  if (format == RowFormat::json) columns = marked = with_marks(view, columns);
  RowWriter writer(view, rows, columns, output);
  if (format == RowFormat::table) {
    writer.write_table();
  } else if (format == RowFormat::json) {
    writer.write_json();
  } else {
    writer.write_separated(format == RowFormat::csv ? ',' : '\t');
  }
  return output.finish();
}

std::string rows_text(const analysis::View& view, const analysis::RowList& rows,
                      std::span<const analysis::Field> columns, RowFormat format) {
  std::string text;
  (void)write_rows(view, rows, columns, format, [&](std::string_view piece) {
    text += piece;
    return Status();
  });
  return text;
}

std::optional<RowFormat> row_format_of(std::string_view path) {
  if (detail::has_ending(path, ".csv")) return RowFormat::csv;
  if (detail::has_ending(path, ".tsv")) return RowFormat::tsv;
  if (detail::has_ending(path, ".json")) return RowFormat::json;
  return std::nullopt;
}

Status export_rows(const analysis::View& view, const analysis::RowList& rows,
                   std::span<const analysis::Field> columns, const std::string& path,
                   const std::stop_token& stop) {
  const std::optional<RowFormat> format = row_format_of(path);
  if (!format) return Error{path + ": the name must end in .csv, .tsv or .json"};
  return write_file(
      path, [&](const Sink& sink) { return write_rows(view, rows, columns, *format, sink, stop); });
}

}  // namespace vitrine::formats
