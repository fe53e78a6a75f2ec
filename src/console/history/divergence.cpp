#include "console/history/divergence.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "console/query/cells.hpp"
#include "game/recording/player.hpp"

namespace vitrine::diagnosis {
namespace {

Parting parting_at(Entity entity, const analysis::Change& change) {
  return {.entity = entity, .change = change};
}

// The first difference, with no Moment yet.
std::optional<Parting> first_difference(const Snapshot& first, const Snapshot& second,
                                        const analysis::DiffOptions& options) {
  const analysis::View a(first), b(second);
  const analysis::Diff diff = *analysis::diff(a, b, options);
  if (!diff.destroyed.empty()) {
    const analysis::Row row = diff.destroyed[0];
    return parting_at(a.entity(row), {analysis::Change::Sort::removed, {}, row_text(a, row)});
  }
  if (!diff.spawned.empty()) {
    const analysis::Row row = diff.spawned[0];
    return parting_at(b.entity(row), {analysis::Change::Sort::added, {}, {}, row_text(b, row)});
  }
  const Entity entity = diff.changed.empty() ? Entity() : b.entity(diff.changed[0]);
  const std::vector<analysis::Change> changes =
      entity ? entity_changes(a, b, entity, options) : resource_changes(a, b, options);
  if (changes.empty()) return std::nullopt;
  return parting_at(entity, changes[0]);
}

// One frame of one recording, a step at a time.
struct Replay {
  SharedRecording recording;
  std::size_t position;
  recording::FrameDetail detail;
  recording::Player player;
  Snapshot state;
  std::size_t next = 0;

  static Result<Replay> start(const SharedRecording& recording, std::size_t position) {
    Result<recording::FrameDetail> detail = recording->detail(position);
    if (!detail) return detail.error();
    recording::Player player(recording);
    Result<Snapshot> state = player.before_frame(position);
    if (!state) return state.error();
    return Replay{recording, position, std::move(*detail), std::move(player), std::move(*state)};
  }

  [[nodiscard]] bool over() const { return next == detail.steps.size(); }
  [[nodiscard]] bool starts_with_gap() const {
    return recording->frames()[position].dropped_before != 0 && !detail.steps.empty() &&
           detail.steps.front().kind == recording::StepKind::unknown;
  }
  [[nodiscard]] bool expects(const recording::Step& step) const {
    return std::any_of(detail.steps.begin() + static_cast<std::ptrdiff_t>(next), detail.steps.end(),
                       [&](const recording::Step& own) { return author(own) == author(step); });
  }

  Status advance() {
    Result<Snapshot> after = player.after_step(position, next++);
    if (!after) return after.error();
    state = std::move(*after);
    return {};
  }
};

// Replays the frame in both, side by side, up to the first step after which they differ. A step
// that only one of them has is taken alone.
Status narrow_to_step(Replay a, Replay b, const analysis::DiffOptions& options, Parting& parting) {
  if (first_difference(a.state, b.state, options)) return {};
  while (!a.over() || !b.over()) {
    const bool together =
        !a.over() && !b.over() && author(a.detail.steps[a.next]) == author(b.detail.steps[b.next]);
    const bool a_leads = together || b.over() || (!a.over() && a.expects(b.detail.steps[b.next]));
    Replay& leader = a_leads ? a : b;
    Moment when = moment_of(*leader.recording, leader.position, leader.detail, leader.next);
    when.position = a.position;
    if (!a_leads) when.step.reset();
    if (Status done = leader.advance(); !done) return done;
    if (Status done = together ? b.advance() : Status(); !done) return done;
    if (const std::optional<Parting> found = first_difference(a.state, b.state, options)) {
      parting = {when, b.position, found->entity, found->change};
      break;
    }
  }
  return {};
}

}  // namespace

std::string Divergence::missing_text() const {
  return (missing_in_first ? missing_in_first.text() + " from the first" : "") +
         (missing_in_first && missing_in_second ? ", and " : "") +
         (missing_in_second ? missing_in_second.text() + " from the second" : "");
}

Result<Divergence> find_divergence(const SharedRecording& first, const SharedRecording& second,
                                   const analysis::DiffOptions& options, const Job& job) {
  // After a rewind a number comes again; its occurrences pair up in order.
  std::map<std::uint64_t, std::deque<std::size_t>> positions;
  for (std::size_t i = 0; i < second->frames().size(); ++i) {
    if (!is_continued(*second, i)) positions[second->frames()[i].number].push_back(i);
  }
  recording::Player other(second);
  Divergence divergence;
  Status read;
  std::optional<std::uint64_t> last_agreed;  // a frame's number
  // The gaps of the second count as far as the job's frames of the first reach into them.
  const auto firsts = first->frames();
  const auto seconds = second->frames();
  std::size_t reached = 0;  // a position in the second
  const auto reach = [&](std::size_t position) {
    while (reached < position) {
      if (seconds[++reached].number <= firsts[job.first].number) continue;
      divergence.missing_in_second.add_gap_before(*second, reached);
    }
  };
  const auto compare = [&](const Moment& when, const Snapshot& state, const auto& /*detail*/) {
    if (is_continued(*first, when.position)) return true;
    const auto found = positions.find(when.frame);
    if (found == positions.end() || found->second.empty()) return true;
    const std::size_t position = found->second.front();
    found->second.pop_front();
    reach(position);
    if (const bool cut = firsts[when.position].interrupted; cut != seconds[position].interrupted) {
      (cut ? divergence.missing_in_first : divergence.missing_in_second).add({when.frame, 1});
      return true;
    }
    const Result<Snapshot> other_state = other.frame(position);
    if (other_state ? is_unrecorded(*other_state) : second->damage_at(position).has_value()) {
      divergence.missing_in_second.add({when.frame, 1});
      return true;
    }
    if (!other_state) {
      read = other_state.error();
      return false;
    }
    ++divergence.frames_compared;
    if (const std::optional<Parting> difference = first_difference(state, *other_state, options)) {
      divergence.parting = Parting{when, position, difference->entity, difference->change};
    }
    if (!divergence.parting) last_agreed = when.frame;
    return !divergence.parting;
  };
  Job own = job;
  own.missing = &divergence.missing_in_first;
  if (const Status done = walk(first, own, {.frame_end = compare}); !done) return done.error();
  if (!read) return read.error();
  if (!divergence.parting) {
    if (job.first >= firsts.size() || seconds.empty()) return divergence;
    const std::uint64_t last = firsts[std::min(job.last, firsts.size() - 1)].number;
    while (reached + 1 < seconds.size() && seconds[reached].number < last) reach(reached + 1);
    if (seconds[reached].number < last) divergence.missing_in_second.add_loss(*second);
    return divergence;
  }

  Parting& parting = *divergence.parting;
  Result<Replay> a = Replay::start(first, parting.when.position);
  Result<Replay> b = Replay::start(second, parting.other_position);
  if (!a || !b) return a ? b.error() : a.error();
  if (last_agreed != parting.when.frame - 1) {
    // What a gap hid comes as a step of its own, which is no part of this frame.
    for (Replay* replay : {&*a, &*b}) {
      const Status done = replay->starts_with_gap() ? replay->advance() : Status();
      if (!done) return done.error();
    }
    if (first_difference(a->state, b->state, options)) {
      parting.onset = last_agreed ? Onset::in_gap : Onset::before_start;
      return divergence;
    }
  }
  if (!first->frames()[parting.when.position].detailed ||
      !second->frames()[parting.other_position].detailed) {
    return divergence;
  }
  if (const Status done = narrow_to_step(std::move(*a), std::move(*b), options, parting); !done) {
    return done.error();
  }
  return divergence;
}

}  // namespace vitrine::diagnosis
