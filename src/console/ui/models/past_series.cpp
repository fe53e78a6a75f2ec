#include "console/ui/models/past_series.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace vitrine::app {
namespace {

constexpr std::size_t most_past_samples = 400;
constexpr double seconds_for_a_batch = 0.1;

struct SampledFrame {
  std::size_t position = 0;
  double seconds = 0;  // 0 at the moment that is shown
};

// Oldest first. They stay the same frames while the moment moves, so that their values can be kept.
std::vector<SampledFrame> frames_to_sample(const Instant& at, double span_seconds) {
  const auto frames = at.recording->frames();
  std::vector<SampledFrame> sampled;
  double seconds = 0;
  for (std::size_t position = at.position; position > 0 && seconds > -span_seconds; --position) {
    const recording::FrameSummary& later = frames[position];
    seconds -= static_cast<double>(later.duration_ns) / 1e9 *
               static_cast<double>(1 + later.dropped_before);
    sampled.push_back({position - 1, seconds});
  }
  const std::size_t stride = std::bit_ceil(sampled.size() / most_past_samples + 1);
  std::erase_if(sampled,
                [&](const auto& one) { return frames[one.position].serial % stride != 0; });
  std::reverse(sampled.begin(), sampled.end());
  return sampled;
}

}  // namespace

struct PastSeries::Found {
  std::vector<Series> series;
  Known known;
  bool complete = true;
};

PastSeries::Found PastSeries::read(const Instant& at, const Snapshot& shown, double span_seconds,
                                   const Measure& measure, const Known& known) {
  const std::vector<double> last = measure(shown);
  Found found{std::vector<Series>(last.size())};
  const auto add = [&](double seconds, const std::vector<double>& values) {
    for (std::size_t i = 0; i < values.size(); ++i) found.series[i].push_back({seconds, values[i]});
  };
  const std::vector<double> gap(last.size(), std::nan(""));
  const auto start = hub::Clock::now();
  recording::Player player(at.recording);
  for (const auto& [position, seconds] : frames_to_sample(at, span_seconds)) {
    const std::uint64_t serial = at.recording->frames()[position].serial;
    if (const auto kept = known.find(serial); kept != known.end()) {
      add(seconds, found.known[serial] = kept->second);
    } else if (seconds_since(start) < seconds_for_a_batch) {
      const Result<Snapshot> state = player.frame(position);
      add(seconds, found.known[serial] = state ? measure(*state) : gap);
    } else {
      found.complete = false;
      add(seconds, gap);
    }
  }
  add(0, last);
  return found;
}

void PastSeries::measure(std::size_t charts, Measure measure) {
  job_.cancel();
  measure_ = std::move(measure);
  series_.assign(charts, {});
  known_.clear();
  complete_for_.reset();
}

double PastSeries::span_seconds() const {
  if (series_.empty() || series_[0].size() < 2) return 1;
  return std::max(1e-3, std::min(-series_[0].front().seconds, complete_span_));
}

void PastSeries::follow(const Past& past, const ViewPtr& shown, double span_seconds) {
  if (job_.running() || (complete_for_.lock() == shown && complete_span_ == span_seconds)) return;
  job_.start([at = past.at, shown, span_seconds, measure = measure_, known = known_](
                 const auto&) { return read(at, shown->snapshot(), span_seconds, measure, known); },
             [this, view = std::weak_ptr(shown), span_seconds](Found found) {
               // Charts point at the elements.
               std::move(found.series.begin(), found.series.end(), series_.begin());
               known_ = std::move(found.known);
               complete_for_ = view;
               if (!found.complete) complete_for_.reset();
               complete_span_ = span_seconds;
               changed_();
             });
}

}  // namespace vitrine::app
