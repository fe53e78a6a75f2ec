// `vitrine run`: builds a project, runs it in a host, and keeps it up to date with its sources.
#pragma once

#include <vitrine/status.hpp>

#include <functional>
#include <string>
#include <vector>

#include "project/build/kit.hpp"
#include "project/build/process.hpp"
#include "project/build/report.hpp"

namespace vitrine::project {

struct RunOptions {
  std::string folder;                       // of the project
  std::vector<std::string> host_arguments;  // such as --headless
  bool release = false;
  bool watch = true;  // Hand over to new code when a source file is saved.
  std::function<void(const OutputLine&)> on_output;  // what the game and the engine print
};

// Blocks until the game ends. Cancelling asks a game that runs to end, and is then no failure.
Status run(const Kit& kit, const RunOptions& options, const Reporter& reporter = {});

}  // namespace vitrine::project
