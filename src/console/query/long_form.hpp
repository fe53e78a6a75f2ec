#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "console/query/view.hpp"

namespace vitrine::analysis {

// A table with a line for each component of each listed entity. It keeps one number for every 64
// entities, and works out the rest for the lines that are asked for. The View must outlive it.
class LongForm {
 public:
  struct Line {
    Row row = 0;
    std::optional<ComponentIndex> component;  // An entity with no component still has a line.
  };
  struct Cells {
    std::string archetype, entity, type, value, tags;
  };

  // `only` lists labels, as in Picks::components; empty means every component. Reads every row.
  LongForm(const View& view, RowList rows, std::span<const std::string> only = {});

  [[nodiscard]] std::size_t size() const { return starts_.back(); }
  [[nodiscard]] Line operator[](std::size_t position) const;
  [[nodiscard]] Cells cells(std::size_t position) const;
  [[nodiscard]] std::optional<std::size_t> position_of(Row row) const;  // of its first line

 private:
  [[nodiscard]] std::size_t line_count(Row row) const;

  const View* view_;
  RowList rows_;
  std::vector<std::vector<ComponentIndex>> by_table_;
  std::vector<std::pair<ComponentIndex, RowMask>> by_pool_;
  std::vector<std::size_t> starts_;
};

}  // namespace vitrine::analysis
