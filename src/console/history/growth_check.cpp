// Populations that only grow. An entity belongs to the kind that it was born as, so that a state
// which more and more entities enter is no leak.
//
// Hordes and towns grow too. So growth is an error only where the game has left the oldest behind:
// they have long outlived all that died, and show no sign of life.
#include <algorithm>
#include <array>

#include "base/text/text.hpp"
#include "console/history/check.hpp"
#include "console/history/signs_of_life.hpp"
#include "console/history/wording.hpp"

namespace vitrine::diagnosis {
namespace {

constexpr std::size_t least_growth = 16;  // entities
constexpr std::size_t least_rises = 6;    // Fewer are a level being loaded.
constexpr std::size_t births_kept = 256;
constexpr std::size_t least_leaked_age = 100;  // frames
constexpr std::size_t elders_watched = 6;

struct Headcount {
  std::size_t frame;  // counted from the start of the walk
  std::size_t count;
};

// The counts from the last frame at which the population was at its lowest.
std::vector<Headcount> since_low_point(const std::vector<Headcount>& counts) {
  const auto low = std::ranges::min_element(counts.rbegin(), counts.rend(), {}, &Headcount::count);
  std::vector<Headcount> rest(low.base() - 1, counts.end());
  if (rest.size() > 1) rest[0].frame = rest[1].frame - 1;
  return rest;
}

// The lowest count in each quarter of the time.
std::array<std::size_t, 4> quarterly_floors(const std::vector<Headcount>& counts, std::size_t end) {
  std::array<std::size_t, 4> floors;
  floors.fill(~std::size_t{0});
  const auto quarter_of = [&, start = counts[0].frame](std::size_t frame) {
    return (frame - start) * floors.size() / (end - start);
  };
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const std::size_t until = i + 1 < counts.size() ? counts[i + 1].frame : end;
    for (std::size_t q = quarter_of(counts[i].frame); q <= quarter_of(until - 1); ++q) {
      floors[q] = std::min(floors[q], counts[i].count);
    }
  }
  return floors;
}

bool only_grows(const std::vector<Headcount>& counts, std::size_t end) {
  const std::size_t span = end - counts[0].frame;
  const std::size_t growth = counts.back().count - counts[0].count;
  if (span < least_growth_frames || span * 4 < end || growth < least_growth) return false;

  Headcount peak = counts[0];
  std::size_t rises = 0, longest_wait = 0, deepest_fall = 0;
  for (const Headcount& now : counts) {
    if (now.count <= peak.count) {
      deepest_fall = std::max(deepest_fall, peak.count - now.count);
      continue;
    }
    ++rises;
    longest_wait = std::max(longest_wait, now.frame - peak.frame);
    peak = now;
  }
  const bool levelled_off = end - 1 - peak.frame > 2 * longest_wait;
  // One that also shrinks may merely drift, so more is asked of it.
  const bool drifts = deepest_fall != 0 && (deepest_fall * 4 > growth || growth < counts[0].count);
  if (rises < least_rises || levelled_off || drifts) return false;

  const auto floors = quarterly_floors(counts, end);
  return floors[0] < floors[1] && floors[1] < floors[2] && floors[2] < floors[3] &&
         (floors[3] - floors[2]) * 3 >= floors[1] - floors[0];
}

class GrowthCheck final : public Check {
 public:
  GrowthCheck(SharedRecording recording, std::stop_token stop)
      : recording_(std::move(recording)), stop_(std::move(stop)) {}

  void after_step(const Moment& when, Census& census) override {
    populations_.resize(census.kinds().size());
    for (const Census::Arrival& arrival : census.arrivals()) {
      std::vector<Birth>& births = populations_[arrival.to].births;
      if (arrival.from || births.size() == births_kept) continue;
      births.push_back({census.view().entity(arrival.row), when});
    }
    if (when.kind == recording::StepKind::console) return;
    for (const Census::Life& life : census.deaths()) {
      std::optional<std::size_t>& longest = populations_[life.born_as].longest_life;
      longest = std::max(longest.value_or(0), census.age(life));
    }
  }

  void frame_ended(const Moment& when, Census& census, const recording::FrameDetail&) override {
    const std::vector<std::size_t>& living = census.living_by_birth();
    populations_.resize(census.kinds().size());
    for (KindId kind = 0; kind < living.size(); ++kind) {
      std::vector<Headcount>& counts = populations_[kind].counts;
      if (counts.empty() && !numbers_.empty()) counts.push_back({0, 0});
      if (counts.empty() || counts.back().count != living[kind]) {
        counts.push_back({numbers_.size(), living[kind]});
      }
    }
    numbers_.push_back(when.frame);
    positions_.push_back(when.position);
  }

  Status conclude(Census& census, std::vector<Finding>& findings) override {
    std::vector<Suspect> suspects;
    std::vector<Cohort> cohorts;
    for (KindId kind = 0; kind < populations_.size(); ++kind) {
      if (populations_[kind].counts.empty()) continue;
      const std::vector<Headcount> counts = since_low_point(populations_[kind].counts);
      if (!only_grows(counts, numbers_.size())) continue;
      suspects.push_back({kind, describe(census, kind, counts)});
      cohorts.push_back(elders_of(suspects.back(), census));
    }
    const Result<std::vector<std::string>> signs =
        signs_of_life(recording_, cohorts, {.last = positions_.back(), .stop = stop_});
    if (!signs) return signs.error();
    for (std::size_t i = 0; i < suspects.size(); ++i) {
      if (suspects[i].doubt.empty()) suspects[i].doubt = (*signs)[i];
      pass_verdict(suspects[i]);
      findings.push_back(std::move(suspects[i].finding));
    }
    return {};
  }

 private:
  struct Birth {
    Entity entity;
    Moment when;
  };
  struct Population {
    std::vector<Headcount> counts;            // at each frame that changed it
    std::vector<Birth> births;                // the first few
    std::optional<std::size_t> longest_life;  // in frames, of those that were destroyed
  };
  struct Suspect {
    KindId kind = 0;
    Finding finding;
    std::string doubt;  // Why the growth may be meant.
  };

  // The oldest that were born before our eyes. None, with a doubt, if they are not left behind.
  [[nodiscard]] Cohort elders_of(Suspect& suspect, const Census& census) const {
    std::vector<std::pair<std::size_t, analysis::Row>> elders;
    for (analysis::Row row = 0; row < census.view().row_count(); ++row) {
      const Census::Life& life = census.life(row);
      if (life.born_as == suspect.kind && life.since != 0)
        elders.emplace_back(census.age(life), row);
    }
    const auto end =
        elders.begin() + static_cast<std::ptrdiff_t>(std::min(elders_watched, elders.size()));
    std::partial_sort(elders.begin(), end, elders.end(), std::greater());
    elders.erase(end, elders.end());
    const std::optional<std::size_t> longest = populations_[suspect.kind].longest_life;
    if (elders.empty() || elders.front().first < least_leaked_age) {
      suspect.doubt = "the recording shows none of them grow old";
    } else if (longest && elders.back().first <= 2 * *longest) {
      suspect.doubt = "old ones are destroyed too";
    }
    if (!suspect.doubt.empty()) return {};
    Cohort cohort{.first = positions_[positions_.size() - 1 - elders.back().first / 2]};
    for (const auto& [age, row] : elders) cohort.entities.push_back(census.view().entity(row));
    return cohort;
  }

  void pass_verdict(Suspect& suspect) const {
    Finding& finding = suspect.finding;
    if (!suspect.doubt.empty()) {
      finding.message += " That may be meant, since " + suspect.doubt + ".";
      finding.cure =
          "Record for longer, to see whether they level off. If they should and do not, find what "
          "should destroy them.";
      return;
    }
    finding.severity = Severity::error;
    const std::optional<std::size_t> longest = populations_[suspect.kind].longest_life;
    finding.message += longest ? " None that lived over " +
                                     text::counted(*longest, "frame", "frames") + " was destroyed"
                               : " None was destroyed";
    finding.message += ", and the oldest only lie still or drift.";
    finding.cure =
        "Find what should destroy them, and why its condition is never met. If they are meant to "
        "pile up, pass over this finding with --ignore.";
  }

  [[nodiscard]] Finding describe(const Census& census, KindId kind,
                                 const std::vector<Headcount>& counts) const {
    const std::string query = census.kinds().query(kind);
    Finding finding{.kind = FindingKind::growing_population,
                    .subject = query,
                    .message = "The entities spawned as [" + query + "] grew from " +
                               text::count_text(counts[0].count) + " in frame " +
                               std::to_string(numbers_[counts[0].frame]) + " to " +
                               text::count_text(counts.back().count) + " in frame " +
                               std::to_string(numbers_.back()) + ", and did not level off.",
                    .frame = numbers_[counts[1].frame],
                    .query = query};
    const std::vector<Birth>& births = populations_[kind].births;
    const auto oldest = std::ranges::find_if(
        births, [&](const Birth& birth) { return census.view().find(birth.entity).has_value(); });
    if (oldest == births.end()) return finding;
    finding.frame = oldest->when.frame;
    finding.entity = oldest->entity;
    finding.system = known_system(oldest->when);
    finding.message += " " + to_string(oldest->entity) + ", spawned" + by_whom(oldest->when) +
                       " in frame " + std::to_string(oldest->when.frame) + ", is still there.";
    return finding;
  }

  SharedRecording recording_;
  std::stop_token stop_;
  std::vector<Population> populations_;  // by kind
  std::vector<std::uint64_t> numbers_;   // of the frames so far
  std::vector<std::size_t> positions_;
};

}  // namespace

std::unique_ptr<Check> make_growth_check(SharedRecording recording, std::stop_token stop) {
  return std::make_unique<GrowthCheck>(std::move(recording), std::move(stop));
}

}  // namespace vitrine::diagnosis
