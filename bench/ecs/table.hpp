#pragma once

#include <iosfwd>

#include "results.hpp"

namespace vitrine::bench {

// Three significant digits.
[[nodiscard]] std::string format_cost(double cost);
// "8", "16k", "1M".
[[nodiscard]] std::string format_count(std::size_t count);

// Markdown, aligned so that it reads in a terminal too: each contender's best form and the verdict
// for every row, then the forms that differ much, then a summary.
void print_table(std::ostream& out, const std::vector<Standing>& standings);

}  // namespace vitrine::bench
