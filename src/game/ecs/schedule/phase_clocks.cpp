#include "game/ecs/schedule/phase_clocks.hpp"

#include "game/ecs/storage/bookmarks.hpp"

#include <algorithm>
#include <cmath>

namespace vitrine::detail::inline ecs {
namespace {

// Three frames of 1/60 s must make three steps of 1/60 s, whatever the rounding.
constexpr double slack_in_steps = 1e-6;

}  // namespace

bool PhaseClock::is_due() const { return owed + step * slack_in_steps >= step; }

double PhaseClock::remainder() const {
  const double slack = step * slack_in_steps;
  return is_due() ? std::fmod(owed + slack, step) - slack : owed;
}

float PhaseClock::blend() const {
  return step > 0 ? static_cast<float>(std::max(remainder() / step, 0.0)) : 0;
}

void PhaseClock::set(double seconds) {
  elapsed = step > 0 ? std::floor(seconds / step + slack_in_steps) * step : seconds;
  owed = seconds - elapsed;
}

void PhaseClocks::take_times(std::span<const Progress::Phase> known) {
  const auto find = [&](const PhaseClock& clock) {
    return std::ranges::find(known, clock.name, &Progress::Phase::name);
  };
  for (PhaseClock& clock : clocks_) {
    clock.has_run = find(clock) != known.end() && find(clock)->has_run;
    // Phases with the same step must stay in step.
    auto model = find(clock);
    for (auto twin = clocks_.begin(); model == known.end() && twin != clocks_.end(); ++twin) {
      if (clock.step > 0 && twin->step == clock.step) model = find(*twin);
    }
    clock.set(saved_.elapsed);
    if (model == known.end()) continue;
    clock.elapsed = model->elapsed;
    clock.owed = model->owed;
  }
}

void PhaseClocks::plan(std::span<const PhaseDefinition> phases) {
  const std::vector<Progress::Phase> known = save().phases;
  clocks_.clear();
  saved_.systems.clear();
  bool is_early = true;
  for (const PhaseDefinition& phase : phases) {
    is_early = is_early && phase.name != "fixed_update" && phase.step == 0;
    if (phase.systems.empty()) continue;
    clocks_.push_back(
        {{phase.name}, phase.step, phase.max_steps, phase.once && phase.step == 0, is_early});
    for (const SystemDefinition* system : phase.systems)
      saved_.systems.push_back(hash_name(system->name));
  }
  std::sort(saved_.systems.begin(), saved_.systems.end());
  take_times(known);
  main_ = clocks_.size();
  for (std::size_t at = 0; at < clocks_.size(); ++at) {
    if (clocks_[at].step > 0 && (main_clock() == nullptr || clocks_[at].name == "fixed_update"))
      main_ = at;
  }
}

void PhaseClocks::set(double elapsed) {
  saved_.elapsed = elapsed;
  saved_.place = {};
  for (PhaseClock& clock : clocks_) clock.set(elapsed);
}

Progress::Clocks PhaseClocks::save(bool as_before_frame) const {
  Progress::Clocks saved = saved_;
  if (as_before_frame) saved.elapsed = before_frame_;
  saved.phases.reserve(clocks_.size());
  for (const PhaseClock& clock : clocks_) {
    Progress::Phase& phase = saved.phases.emplace_back(clock);
    if (as_before_frame) (clock.step > 0 ? phase.owed : phase.elapsed) = clock.before_frame;
  }
  return saved;
}

// One may have all of the other's systems and more, as with those that a level adds, or else most.
double PhaseClocks::likeness(const Progress::Clocks& saved) const {
  const std::vector<std::uint64_t>& own = saved_.systems;
  const auto common = static_cast<std::size_t>(std::count_if(
      saved.systems.begin(), saved.systems.end(),
      [&](std::uint64_t system) { return std::binary_search(own.begin(), own.end(), system); }));
  const std::size_t either = own.size() + saved.systems.size() - common;
  if (common == 0 || (common != std::min(own.size(), saved.systems.size()) && 2 * common < either))
    return 0;
  return static_cast<double>(common) / static_cast<double>(either);
}

void PhaseClocks::load(const Progress::Clocks& saved) {
  saved_.elapsed = saved.elapsed;
  saved_.place = saved.place;
  take_times(saved.phases);
}

}  // namespace vitrine::detail::inline ecs
