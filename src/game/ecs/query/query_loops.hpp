// Driving a kernel over a query's runs: all of them, or one task's share.
#pragma once

#include "game/ecs/query/query_data.hpp"
#include "game/ecs/storage/values.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vitrine::detail::inline ecs {

// A loop's body, and the kernel for this World's instruction set.
struct Body {
  Kernel kernel = nullptr;
  void* function = nullptr;

  Body() = default;
  Body(const WorldState& world, const Kernels& kernels, void* address)
      : kernel(kernels.by_instruction_set[static_cast<int>(world.instruction_set)]),
        function(address) {}

  VITRINE_INLINE void operator()(const QueryData& query, const RunList& runs) const {
    const Cleanup note{[&] { query.note_writes(runs); }};
    kernel(function, runs.words, runs.count, runs.stride);
  }
};

void run_filtered(QueryData& query, const Body& body);

VITRINE_INLINE void run_rows(QueryData& query, const Body& body) {
  VITRINE_ASSERT(query.world->depth != 0, "a loop runs under a Hold");
  if (query.filtered) return run_filtered(query, body);
  body(query, query.chunk_runs());
}

// The runs of a query, gathered in `buffer` if they are not cached. It consumes the changes.
[[nodiscard]] RunList all_runs(QueryData& query, RunBuffer& buffer);

// Runs with more words than this are never cut.
inline constexpr std::size_t max_cut_words = 66;

// Appends the starts of at most `parts` shares of about equal size, and then the end.
void cut_runs(const RunList& runs, std::size_t parts, std::vector<RunPosition>& cuts);
void run_slice(const QueryData& query, const Body& body, void* const* run, std::uint32_t first,
               std::uint32_t rows);
void run_share(const QueryData& query, const Body& body, const RunList& runs, RunPosition from,
               RunPosition to);

}  // namespace vitrine::detail::inline ecs
