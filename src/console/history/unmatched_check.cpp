// Systems whose query matched no entity at any moment, not even within a frame.
#include <algorithm>
#include <map>
#include <set>

#include "base/text/text.hpp"
#include "console/history/check.hpp"
#include "console/history/system_filter.hpp"
#include "console/history/wording.hpp"

namespace vitrine::diagnosis {
namespace {

// Why the nearest kind of entity is not matched.
std::string nearest_miss(const SystemFilter& filter, const Kinds& kinds,
                         const std::set<KindId>& seen) {
  Parts never_seen = filter.required;
  std::optional<KindId> nearest;
  std::size_t fewest_missing = filter.required.size();
  for (const KindId kind : seen) {
    never_seen = parts_not_in(never_seen, kinds.parts(kind));
    const std::size_t missing = parts_not_in(filter.required, kinds.parts(kind)).size();
    if (missing >= fewest_missing) continue;
    fewest_missing = missing;
    nearest = kind;
  }
  if (!never_seen.empty()) return " No entity ever had " + listed(kinds.labels(never_seen)) + ".";
  if (!nearest) return {};
  const Parts& parts = kinds.parts(*nearest);
  const std::string start = " The nearest kind, [" + kinds.query(*nearest) + "], ";
  if (fewest_missing != 0) {
    return start + "lacks " + listed(kinds.labels(parts_not_in(filter.required, parts))) + ".";
  }
  Parts bars = common_parts(filter.excluded, parts);
  if (bars.empty()) bars = common_parts(filter.dormant, parts);
  return start + "is shut out by " + listed(kinds.labels(bars)) + ".";
}

class UnmatchedCheck final : public Check {
 public:
  void after_step(const Moment& /*when*/, Census& census) override {
    if (census.reshaped()) seen_.insert(census.present().begin(), census.present().end());
  }

  void frame_ended(const Moment& when, Census&, const recording::FrameDetail& detail) override {
    last_frame_ = when.frame;
    for (std::size_t i = 0; i < detail.systems->size(); ++i) {
      const recording::SystemDescription& system = (*detail.systems)[i];
      if (system.may_match_nothing) continue;
      // The work of a startup system may have been over before the recording began.
      if (!system.has_query || !system.enabled || system.phase == "startup") continue;
      Suspect& suspect = suspects_.try_emplace(system.name, system).first->second;
      ++suspect.frames;
      // The terms of a Query parameter are not described, so only the game can tell what it takes.
      suspect.cleared |= detail.matches[i].entities != 0 ||
                         (system.required.empty() && !detail.matches[i].tables.empty());
    }
    for (const recording::Step& step : detail.steps) {
      const auto found = step.changed ? suspects_.find(step.name) : suspects_.end();
      if (found != suspects_.end()) found->second.cleared = true;
    }
  }

  Status conclude(Census& census, std::vector<Finding>& findings) override {
    Kinds& kinds = census.kinds();
    for (const auto& [name, suspect] : suspects_) {
      const SystemFilter filter(suspect.system, kinds);
      const auto taken = [&](KindId kind) { return filter.takes(kinds.parts(kind)); };
      const bool described = !filter.required.empty();
      if (suspect.cleared || (described && std::ranges::any_of(seen_, taken))) continue;
      findings.push_back(
          {.kind = FindingKind::unmatched_system,
           .subject = name,
           .message = "The system " + text::printable(name) +
                      (described ? " asks for [" + filter.query(kinds) + "], and" : "") +
                      " matched nothing in " + text::counted(suspect.frames, "frame", "frames") +
                      "." + nearest_miss(filter, kinds, seen_),
           .cure =
               "If it may be idle, declare it with may_match_nothing. If not, give its entities "
               "what they lack, or correct its parameters.",
           .frame = last_frame_,
           .system = name});
    }
    return {};
  }

 private:
  struct Suspect {
    explicit Suspect(recording::SystemDescription described) : system(std::move(described)) {}

    recording::SystemDescription system;
    std::size_t frames = 0;
    bool cleared = false;
  };

  std::map<std::string, Suspect> suspects_;
  std::set<KindId> seen_;
  std::uint64_t last_frame_ = 0;
};

}  // namespace

std::unique_ptr<Check> make_unmatched_check() { return std::make_unique<UnmatchedCheck>(); }

}  // namespace vitrine::diagnosis
