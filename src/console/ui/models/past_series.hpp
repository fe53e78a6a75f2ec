// What charts show while the window is in the past: values read from the recording, leading up to
// the moment that is shown.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "console/ui/models/subjects.hpp"
#include "console/ui/widgets/chart.hpp"

namespace vitrine::app {

class PastSeries {
 public:
  // Gives one value for each chart. Runs in a Job.
  using Measure = std::function<std::vector<double>(const Snapshot&)>;

  explicit PastSeries(std::function<void()> changed) : changed_(std::move(changed)) {}

  // Forgets all values.
  void measure(std::size_t charts, Measure measure);
  // Call it again after each `changed`: earlier frames arrive a few at a time.
  void follow(const Past& past, const ViewPtr& shown, double span_seconds);
  [[nodiscard]] const Series& series(std::size_t chart) const { return series_[chart]; }
  // The span that was asked for, or less if the recording does not reach back so far.
  [[nodiscard]] double span_seconds() const;

 private:
  using Known = std::map<std::uint64_t, std::vector<double>>;  // by the frame's serial
  struct Found;

  static Found read(const Instant& at, const Snapshot& shown, double span_seconds,
                    const Measure& measure, const Known& known);

  std::function<void()> changed_;
  Measure measure_;
  std::vector<Series> series_;
  Known known_;
  std::weak_ptr<const analysis::View> complete_for_;
  double complete_span_ = 0;
  Job job_;
};

}  // namespace vitrine::app
