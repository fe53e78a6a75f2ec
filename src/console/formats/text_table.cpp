#include "console/formats/text_table.hpp"

#include <algorithm>
#include <utility>

#include "base/text/text.hpp"

namespace vitrine::formats {

TextTable::TextTable(std::vector<bool> right_aligned)
    : right_aligned_(std::move(right_aligned)), widths_(right_aligned_.size()) {}

void TextTable::measure(std::span<const std::string> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    widths_[i] = std::max(widths_[i], text::count_characters(cells[i]));
  }
}

void TextTable::append_line(std::string& out, std::span<const std::string> cells) const {
  std::size_t spaces = 0;  // Written only before a cell, so that no line ends in them.
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t spare = widths_[i] - std::min(widths_[i], text::count_characters(cells[i]));
    if (right_aligned_[i]) spaces += spare;
    if (!cells[i].empty()) out.append(std::exchange(spaces, 0), ' ') += cells[i];
    spaces += 2 + (right_aligned_[i] ? 0 : spare);
  }
  out += '\n';
}

std::string TextTable::text(const std::vector<std::vector<std::string>>& lines) {
  for (const std::vector<std::string>& cells : lines) measure(cells);
  std::string out;
  for (const std::vector<std::string>& cells : lines) append_line(out, cells);
  return out;
}

}  // namespace vitrine::formats
