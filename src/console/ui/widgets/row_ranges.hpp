#pragma once

#include <cstddef>
#include <vector>

namespace vitrine::app {

// A set of rows kept as runs, so that selecting ten million costs the same as selecting one.
class RowRanges {
 public:
  struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  void add(std::size_t begin, std::size_t end);
  void remove(std::size_t begin, std::size_t end);
  void clear() { ranges_.clear(); }

  [[nodiscard]] bool contains(std::size_t row) const;
  [[nodiscard]] std::size_t count() const;
  // In order, and with a gap between each two.
  [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }
  // The first `limit` rows.
  [[nodiscard]] std::vector<std::size_t> rows(std::size_t limit) const;

 private:
  std::vector<Range> ranges_;
};

}  // namespace vitrine::app
