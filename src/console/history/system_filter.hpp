#pragma once

#include <string>

#include "console/history/census.hpp"
#include "game/recording/frame.hpp"

namespace vitrine::diagnosis {

// Which kinds of entity a system's query takes, as far as having and lacking components goes.
struct SystemFilter {
  SystemFilter(const recording::SystemDescription& system, Kinds& kinds);

  [[nodiscard]] bool takes(const Parts& kind) const;
  // "Position, Velocity, !Hero"
  [[nodiscard]] std::string query(const Kinds& kinds) const;

  Parts required;
  Parts excluded;
  Parts dormant;  // Disabled and Prefab, which a query passes over unless it names them.
};

// Whether a row is in one of the tables that a system matched at the end of the View's frame.
[[nodiscard]] bool is_matched(const recording::SystemMatches& matches, const analysis::View& view,
                              analysis::Row row);

}  // namespace vitrine::diagnosis
