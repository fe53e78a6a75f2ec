#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "contender.hpp"
#include "rows.hpp"

namespace vitrine::bench {

struct Sample {
  std::string workload;
  std::size_t count = 0;
  std::string contender;
  std::string form;
  double cost = 0;  // In the row's unit.
  Checksum checksum = 0;
};

// A sample is one line of tab-separated fields. Reading throws at a line that is not one.
void write_sample(std::ostream& out, const Sample& sample);
[[nodiscard]] std::vector<Sample> read_samples(std::istream& in);

// What was measured in one row.
struct Standing {
  Row row;
  std::vector<Sample> forms;  // The best sample of each contender's each form, cheapest first.
  bool checksums_agree = true;

  // The cheapest form of a contender, or of best_peer; null if it did not run.
  [[nodiscard]] const Sample* best_of(std::string_view contender) const;
};

// In the order of all_rows().
[[nodiscard]] std::vector<Standing> rank(const std::vector<Sample>& samples);

// Vitrine, then the other libraries, then the references.
[[nodiscard]] std::vector<std::string> contenders_in(const std::vector<Standing>& standings);

[[nodiscard]] bool is_peer(std::string_view contender);

struct Verdict {
  double reached;  // What is held against the target's amount.
  bool met;
  std::string against;
};

// None if one side of the comparison did not run.
[[nodiscard]] std::optional<Verdict> judge(const Standing& standing, const Target& target);

}  // namespace vitrine::bench
