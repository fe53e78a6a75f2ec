#pragma once

#include <vitrine/engine/collision.hpp>
#include <vitrine/executor.hpp>
#include <vitrine/schedule.hpp>

#include <functional>
#include <string>
#include <string_view>

namespace vitrine::collision {

struct InstallOptions {
  Executor* executor = nullptr;  // Must outlive the Schedule. Null runs on the calling thread.
  InstructionSet instruction_set = InstructionSet::avx512;  // The widest that it may use.
  // Where "engine.collision" goes. It must follow the game's systems in each fixed step.
  std::string_view phase = "physics";
  // Whether "engine.collision" runs; by default, always.
  std::function<bool()> when{};
  // Hears once of each limit that loses contacts.
  std::function<void(const std::string&)> warn{};
};

// Adds the resources that the World lacks, and three systems: "engine.spatial_index" in
// fixed_update and "engine.spatial_index.frame" in update, which must come before the game's, and
// "engine.collision". They put the resources back if a restore removes them.
void install(World& world, Schedule& schedule, const InstallOptions& options = {});

}  // namespace vitrine::collision
