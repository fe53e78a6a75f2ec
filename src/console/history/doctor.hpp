// Looks for the usual ailments of an ECS game. docs/time-travel.md has each check's rule.
#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "console/history/finding.hpp"
#include "console/history/walk.hpp"
#include "console/query/view.hpp"

namespace vitrine::diagnosis {

struct Report {
  std::vector<Finding> findings;   // errors first; then by kind, and the earliest first
  std::vector<std::string> notes;  // What could not be checked, and why.

  [[nodiscard]] std::size_t error_count() const;
  // "2 errors and 1 piece of advice"
  [[nodiscard]] std::string summary() const;
};

// Both fail with "cancelled" if stopped.
Result<Report> examine(const analysis::View& view, const std::stop_token& stop = {});
Result<Report> examine(const SharedRecording& recording, const Job& job = {});

}  // namespace vitrine::diagnosis
