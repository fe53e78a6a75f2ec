#pragma once

#include <filesystem>

#include "results.hpp"

namespace vitrine::bench {

// Writes ecs-operations.svg and ecs-seven-systems.svg, each only if its rows were measured.
void write_charts(const std::filesystem::path& folder, const std::vector<Standing>& standings);

}  // namespace vitrine::bench
