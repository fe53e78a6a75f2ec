#pragma once

#include <filesystem>
#include <vector>

#include "results.hpp"

namespace vitrine::bench {

struct Runner {
  std::string workload;
  std::string contender;
  std::string form;
  Checksum (*run)(Trial&);
};

// Adds a contender library's entries; throws if it cannot be loaded. A contender whose name is
// taken in that workload, such as another build of Vitrine, has the file's name added to its own.
void load_contender(const std::filesystem::path& library, std::vector<Runner>& runners);

// Runs one round of a row: each runner once, each in a new process, so that none inherits a heap
// that another has grown or warmed. Throws if one fails.
[[nodiscard]] std::vector<Sample> run_round(const Row& row, const std::vector<Runner>& runners);

}  // namespace vitrine::bench
