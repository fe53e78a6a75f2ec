#pragma once

#include "project/build/process.hpp"
#include "project/build/report.hpp"

namespace vitrine::project {

// Runs a program to its end, or until the job is cancelled. Fails unless the program succeeds.
Status run_tool(const ProcessOptions& options, const Reporter& reporter,
                const std::function<void(const std::string& line)>& on_line);

}  // namespace vitrine::project
