#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace vitrine::formats {

// Lines up printable cells in columns, for a terminal.
class TextTable {
 public:
  explicit TextTable(std::vector<bool> right_aligned);

  // Widens the columns so that these cells fit. A cell that was not measured pushes the rest along.
  void measure(std::span<const std::string> cells);
  void append_line(std::string& out, std::span<const std::string> cells) const;
  // Measures all the lines, then writes them.
  [[nodiscard]] std::string text(const std::vector<std::vector<std::string>>& lines);

 private:
  std::vector<bool> right_aligned_;
  std::vector<std::size_t> widths_;
};

}  // namespace vitrine::formats
