#pragma once

#include <vitrine/snapshot.hpp>

#include <memory>
#include <optional>

#include "console/hub/game.hpp"
#include "console/query/filter.hpp"
#include "console/query/overview.hpp"
#include "console/query/view.hpp"

namespace vitrine::app {

using ViewPtr = std::shared_ptr<const analysis::View>;

// A snapshot with everything worked out that the UI thread would otherwise have to wait for.
struct IndexedSnapshot {
  ViewPtr view;
  analysis::Totals totals;
  analysis::Choices choices;
  std::optional<hub::SnapshotTimings> timings;  // of one that came from a game
  double read_seconds = 0;                      // of one that came from a file
  double index_seconds = 0;
  bool preview = false;  // Only the first rows, while the rest is on its way.
};

// Both read every entity: call them in a Job.
[[nodiscard]] ViewPtr make_view(Snapshot snapshot);
[[nodiscard]] IndexedSnapshot index_snapshot(Snapshot snapshot);

[[nodiscard]] double seconds_since(hub::Clock::time_point start);

}  // namespace vitrine::app
