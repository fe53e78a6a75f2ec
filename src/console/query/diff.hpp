// What changed between two snapshots. Entities pair up by handle, and components and fields by
// name, so the two may come from different builds of a game.
#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "console/query/component_match.hpp"
#include "console/query/view.hpp"

namespace vitrine::analysis {

struct DiffOptions {
  double tolerance = 0;  // Floating-point values at most this far apart are equal.
  bool events = true;
  bool pair_order = true;  // A snapshot of only some entities does not keep it.
};

struct Diff {
  RowList spawned;    // rows of `after`
  RowList destroyed;  // rows of `before`
  RowList changed;    // rows of `after` whose values, components, tags, relations or order of
                      // children differ
};

struct Change {
  enum class Sort : std::uint8_t { added, removed, changed };

  Sort sort = Sort::changed;
  std::string field;    // "Position.x", "Frozen", "ChildOf(#3)"
  std::string before;   // as contrasting_texts() or value_text(); empty if added
  std::string after;    // empty if removed
  bool of_key = false;  // What came or went is an element of a set or a map.

  bool operator==(const Change&) const = default;
};

// Gives nothing only if it was stopped.
[[nodiscard]] std::optional<Diff> diff(const View& before, const View& after,
                                       const DiffOptions& options = {},
                                       const std::stop_token& stop = {});

// One entity's changes, down to the field. Where a View lacks it, all it has is added or removed.
[[nodiscard]] std::vector<Change> entity_changes(const View& before, const View& after,
                                                 Entity entity, const DiffOptions& options = {});
// And those of the queues of events.
[[nodiscard]] std::vector<Change> resource_changes(const View& before, const View& after,
                                                   const DiffOptions& options = {});

// entity_changes() for many entities. Both Views must outlive it.
class ChangeFinder {
 public:
  ChangeFinder(const View& before, const View& after, const DiffOptions& options = {});
  [[nodiscard]] std::vector<Change> of(Entity entity) const;

 private:
  const View* before_;
  const View* after_;
  DiffOptions options_;
  std::vector<ComponentMatch> matches_;
};

}  // namespace vitrine::analysis
