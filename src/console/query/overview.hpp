// What a snapshot holds, in counts and bytes. None of this reads a value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "console/query/view.hpp"

namespace vitrine::analysis {

struct Footprint {
  std::size_t bytes = 0;    // In the game: sizeof each instance, plus `heap`.
  std::size_t heap = 0;     // The contents of strings and vectors.
  std::size_t padding = 0;  // Of `bytes`, what lies between and after fields.
};

struct ArchetypeSummary {
  std::uint32_t table = 0;  // into Snapshot::tables
  std::string name;
  std::size_t entities = 0;
  Footprint footprint;
};

struct ComponentSummary {
  ComponentIndex component = 0;
  std::size_t count = 0;
  Footprint footprint;
};

struct Totals {
  std::size_t entities = 0;
  std::size_t components = 0;  // instances
  std::size_t archetypes = 0;  // that are not empty
  Footprint footprint;
};

// Its components' labels in alphabetical order: "Frozen, Position, tag(47)", or "(no components)".
[[nodiscard]] std::string archetype_name(const View& view, std::uint32_t table);
[[nodiscard]] std::size_t padding_of(const Schema& schema, TypeIndex type);

// Those that are not empty, the most populous first.
[[nodiscard]] std::vector<ArchetypeSummary> summarize_archetypes(const View& view);
// Every component of the schema, of any role, in the schema's order.
[[nodiscard]] std::vector<ComponentSummary> summarize_components(const View& view);
[[nodiscard]] Totals totals(const View& view);

}  // namespace vitrine::analysis
