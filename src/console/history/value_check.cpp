// NaN, infinity, and handles of dead entities: one finding for each component that has any.
//
// Infinity often stands for "never" or "none yet", and a handle may outlive its entity in a game
// that tests it. So those are advice, unless an infinity came of arithmetic.
#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/text/text.hpp"
#include "console/history/bad_values.hpp"
#include "console/history/check.hpp"
#include "console/history/wording.hpp"
#include "console/query/marks.hpp"
#include "console/query/names.hpp"

namespace vitrine::diagnosis {
namespace {

// A game may notice that a target has died a little later, say in its next fixed step.
constexpr std::size_t least_dead_frames = 5;
constexpr double near_overflow = 1e30;

struct Ailment {
  FindingKind kind;
  std::string component;
  analysis::Field field;  // Only its names are used.
  Entity holder;
  Entity target;  // of a dead reference
  Moment when;
  std::size_t most_holders = 0;  // in one frame
  std::vector<std::string> spread;
  std::string prefab_term;       // What a query needs to reach the holder.
  std::optional<double> before;  // The finite number that it replaced.
  bool ruined_another = false;   // It spread to a number that had been finite.
};

// Also notes the last good number.
bool is_still_bad(Ailment& ailment, const Snapshot& state) {
  const analysis::View view(state);
  Result<analysis::Field> field = view.find_again(ailment.field.key);
  const std::optional<analysis::Row> row = view.find(ailment.holder);
  if (!field || (ailment.holder && !row)) return false;
  while (view.schema().types[field->type].kind == Kind::optional) {
    field = child_field(view.schema(), *field, 0);
  }
  const analysis::Value value =
      row ? view.value(*row, *field) : field->in(view.pool_value(field->component));
  if (!value) return false;
  if (ailment.kind == FindingKind::dead_reference) {
    return value.entity() == ailment.target && !view.find(ailment.target);
  }
  const double number = value.number().to_double();
  if (std::isfinite(number)) ailment.before = number;
  return ailment.kind == FindingKind::nan ? std::isnan(number) : std::isinf(number);
}

std::string place_of(const Ailment& ailment) {
  return ailment.field.name + (ailment.holder ? " of " + to_string(ailment.holder) : "");
}

std::string others_text(const Ailment& ailment) {
  if (ailment.most_holders <= 1) return {};
  return " " + text::counted(ailment.most_holders, "entity has", "entities have") + " one in " +
         ailment.component + " at once.";
}

void describe_number(const Ailment& ailment, Finding& finding) {
  const bool nan = ailment.kind == FindingKind::nan;
  const std::string what = nan ? "NaN" : "infinite";
  const std::string frame = std::to_string(ailment.when.frame);
  finding.message =
      place_of(ailment) +
      (ailment.when.step ? " was made " + what + by_whom(ailment.when) : " is " + what) +
      " in frame " + frame + "." + others_text(ailment);
  if (!ailment.spread.empty()) finding.message += " It spread to " + listed(ailment.spread) + ".";
  const std::string where = finding.system.empty() ? "what writes it" : doer(ailment.when);
  const bool computed =
      ailment.ruined_another || std::abs(ailment.before.value_or(0)) > near_overflow;
  if (nan || computed) finding.severity = Severity::error;
  finding.cure =
      (nan || computed ? "Look in "
                       : "If it stands for no limit, nothing is wrong. If not, look in ") +
      where +
      (nan ? " for 0 / 0, a zero vector being normalised, or the root of a negative "
             "number, and guard that case."
           : " for a division by zero, or a value that grows without bound.");
  if (ailment.holder)
    finding.query = (nan ? "isnan(" : "isinf(") + ailment.component + ")" + ailment.prefab_term;
}

void describe_reference(const Ailment& ailment, Finding& finding) {
  const std::string frame = std::to_string(ailment.when.frame);
  finding.message =
      place_of(ailment) + " refers to " + to_string(ailment.target) + ", which is dead";
  finding.message += ailment.when.step ? ". It was left dangling" + by_whom(ailment.when) : "";
  finding.message += " in frame " + frame + "." + others_text(ailment);
  finding.cure =
      "If the game tests the handle with alive() before it relies on it, nothing is wrong. "
      "If not, add that test, or make it a relation, which ends with its target.";
  if (ailment.holder)
    finding.query = ailment.field.name + " == " + to_string(ailment.target) + ailment.prefab_term;
}

class ValueCheck final : public Check {
 public:
  explicit ValueCheck(SharedRecording recording) : recording_(std::move(recording)) {}

  void frame_ended(const Moment& when, Census& census, const recording::FrameDetail&) override {
    const analysis::View& view = census.view();
    std::map<std::pair<FindingKind, ComponentIndex>, Tally> tallies;
    std::map<Reference, Dangling> dangling;
    for_each_bad_value(view, [&](const BadValue& bad) {
      const auto [place, first] = tallies.try_emplace({bad.kind, bad.component});
      Tally& tally = place->second;
      if (first) tally.known = known(bad.kind, view.names().key(bad.component));
      tally.holders += first || tally.last_holder != bad.holder ? 1 : 0;
      tally.last_holder = bad.holder;
      if (tally.known != nullptr) return;
      if (bad.kind != FindingKind::dead_reference) {
        tally.known = adopt(view, bad, when);
        return;
      }
      const Reference reference{view.names().key(bad.component), bad.holder, bad.value.entity()};
      const auto earlier = dangling_.find(reference);
      Dangling state = earlier != dangling_.end() ? earlier->second : Dangling{when};
      ++state.frames;
      if (state.frames >= frames_to_outlast()) tally.known = adopt(view, bad, state.since);
      dangling.emplace(reference, std::move(state));
    });
    dangling_ = std::move(dangling);
    for (const auto& [key, tally] : tallies) {
      if (tally.known)
        tally.known->most_holders = std::max(tally.known->most_holders, tally.holders);
    }
  }

  Status conclude(Census& /*census*/, std::vector<Finding>& findings) override {
    std::vector<Ailment> ailments;
    for (auto& [key, ailment] : ailments_) {
      if (Status found = blame(ailment); !found) return found;
      ailments.push_back(std::move(ailment));
    }
    std::stable_sort(ailments.begin(), ailments.end(), [](const Ailment& a, const Ailment& b) {
      return std::tie(a.when.position, a.when.step) < std::tie(b.when.position, b.when.step);
    });
    for (const Ailment& ailment : sources_among(ailments)) {
      Finding& finding = findings.emplace_back(Finding{.kind = ailment.kind,
                                                       .subject = ailment.component,
                                                       .frame = ailment.when.frame,
                                                       .entity = ailment.holder,
                                                       .system = known_system(ailment.when),
                                                       .field = ailment.field.name});
      const bool reference = ailment.kind == FindingKind::dead_reference;
      (reference ? describe_reference : describe_number)(ailment, finding);
    }
    return {};
  }

 private:
  using Reference = std::tuple<std::string, Entity, Entity>;  // component, holder, target
  struct Dangling {
    Moment since;
    std::size_t frames = 0;
  };
  struct Tally {
    Ailment* known = nullptr;
    std::size_t holders = 0;
    Entity last_holder;
  };

  [[nodiscard]] std::size_t frames_to_outlast() const {
    return recording_ ? std::min(least_dead_frames, recording_->frames().size()) : 1;
  }

  Ailment* known(FindingKind kind, const std::string& component) {
    const auto found = ailments_.find({kind, component});
    return found == ailments_.end() ? nullptr : &found->second;
  }

  Ailment* adopt(const analysis::View& view, const BadValue& bad, const Moment& when) {
    Ailment ailment{bad.kind,   view.label(bad.component), field_of(view, bad),
                    bad.holder, bad.value.entity(),        when};
    const analysis::Marks marks(view);
    if (const auto row = view.find(bad.holder); row && marks.is_prefab(*row)) {
      ailment.prefab_term = ", " + view.label(*marks.prefab());
    }
    return &ailments_.emplace(std::pair(bad.kind, view.names().key(bad.component)), ailment)
                .first->second;
  }

  Status blame(Ailment& ailment) const {
    if (!recording_) return {};
    Result<Moment> cause =
        find_cause(recording_, ailment.when.position,
                   [&](const Snapshot& state) { return is_still_bad(ailment, state); });
    if (!cause) return cause.error();
    ailment.when = std::move(*cause);
    return {};
  }

  // A bad velocity makes a bad position within the frame or the next. That is one bug, not two.
  static std::vector<Ailment> sources_among(const std::vector<Ailment>& in_order) {
    std::vector<Ailment> sources;
    for (const Ailment& ailment : in_order) {
      const auto source = std::find_if(sources.begin(), sources.end(), [&](const Ailment& earlier) {
        return ailment.kind != FindingKind::dead_reference && earlier.kind == ailment.kind &&
               earlier.holder == ailment.holder &&
               ailment.when.position - earlier.when.position <= 1 &&
               ailment.when.system != earlier.when.system && !doer(earlier.when).empty();
      });
      if (source == sources.end()) {
        sources.push_back(ailment);
      } else {
        source->spread.push_back(ailment.field.name + " through " + doer(ailment.when));
        source->ruined_another = source->ruined_another || ailment.before.has_value();
      }
    }
    return sources;
  }

  SharedRecording recording_;
  std::map<std::pair<FindingKind, std::string>, Ailment> ailments_;
  std::map<Reference, Dangling> dangling_;
};

}  // namespace

std::unique_ptr<Check> make_value_check(SharedRecording recording) {
  return std::make_unique<ValueCheck>(std::move(recording));
}

}  // namespace vitrine::diagnosis
