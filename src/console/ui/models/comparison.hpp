// The difference between two states, as the rows of a list.
#pragma once

#include <functional>

#include "console/ui/models/past.hpp"
#include "console/ui/widgets/grid_model.hpp"

namespace vitrine::app {

// One side of a comparison.
struct Comparand {
  QString name;
  std::function<Result<ViewPtr>()> load;  // on any thread

  [[nodiscard]] static Comparand of(QString name, ViewPtr view);
  [[nodiscard]] static Comparand frame_end(const QString& owner, const Instant& at);
  // The state before the instant's step, or with none before its frame.
  [[nodiscard]] static Comparand before(const Instant& at);
};

struct Comparison {
  QString summary;
  std::vector<ListModel::Row> rows;  // entity, change, before, after
  QString unrecorded;                // what could not be compared
};

// Call it in a Job. It counts every entity, and lists the first of each sort.
Result<Comparison> compare(const Comparand& before, const Comparand& after, double tolerance,
                           const std::stop_token& stop);

}  // namespace vitrine::app
