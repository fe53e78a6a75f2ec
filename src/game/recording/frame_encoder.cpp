#include "game/recording/frame_encoder.hpp"

#include "game/recording/limits.hpp"
#include "game/snapshot/progress.hpp"
#include "game/snapshot/validation.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::recording {
namespace {

// A seek replays all that follows a key, and the ring forgets it all at once.
constexpr std::size_t most_bytes_between_keys = std::size_t{16} << 20;
constexpr std::size_t most_frames_between_keys = 8192;
constexpr std::size_t least_groups_in_ring = 8;
// Keys are to be a small part of the whole, where that allows it.
constexpr std::size_t least_bytes_between_keys = std::size_t{256} << 10;
constexpr std::size_t keys_worth_of_patches = 16;

Status check_state_limits(const Snapshot& state, const Snapshot& accepted) {
  if (state.schema != accepted.schema) {
    if (const auto traits = detail::check_schema(*state.schema); !traits) return traits.error();
  }
  std::size_t pieces = state.attachments.size();
  for (const detail::BlockRun& run : detail::block_runs(state)) {
    pieces += run.blocks.size() * (2 + 2 * run.components.size());
  }
  if (Status within = piece_limit.check(pieces); !within) return within;
  return detail::check_outline(state);
}

// No reader would take a state that is over a limit, so an empty one that says why stands for it.
Snapshot readable_state(Snapshot state, const Snapshot& accepted) {
  const Status within = check_state_limits(state, accepted);
  if (within) return state;
  return {.name = std::move(state.name),
          .notes = {"the World was not recorded here, because " + within.error().message}};
}

bool within_system_limits(const std::vector<SystemInfo>& systems) {
  std::size_t names = 0;
  for (const SystemInfo& system : systems) {
    names += system.reads.size() + system.writes.size() + system.required.size() +
             system.excluded.size() + system.before.size() + system.after.size();
  }
  return systems.size() <= system_limit.most && names <= system_name_limit.most;
}

}  // namespace

bool FrameEncoder::key_is_due() const {
  const std::size_t wanted = std::max(keys_worth_of_patches * key_bytes_, least_bytes_between_keys);
  const std::size_t allowed = std::min(
      most_bytes_between_keys, static_cast<std::size_t>(key_.memory) / least_groups_in_ring);
  return group_frames_ == most_frames_between_keys ||
         group_bytes_ - key_bytes_ >= std::max(key_bytes_, std::min(wanted, allowed));
}

void FrameEncoder::add_record(RecordKind kind, Bytes body) {
  std::optional<Record> record = Record::make(pool_, kind, head_.bytes(), body);
  spent_ = spent_ || !record;
  if (spent_ || !record) return;
  group_bytes_ += record->footprint();
  ring_.add(std::move(*record));
  head_.clear();
}

void FrameEncoder::add_key() {
  patches_.clear();
  patches_.add(nullptr, state_.view());
  encode_key(key_, head_);
  group_bytes_ = group_frames_ = 0;
  add_record(RecordKind::key, patches_.bytes());
  key_bytes_ = group_bytes_;
  systems_.reset();
}

std::vector<SystemMatches> FrameEncoder::add_systems(std::vector<SystemInfo> reports) {
  if (!within_system_limits(reports)) reports.clear();
  SystemList systems;
  std::vector<SystemMatches> matches;
  for (SystemInfo& report : reports) {
    systems.push_back({std::move(report.name), std::move(report.phase), report.enabled,
                       report.exclusive, report.has_query, report.may_match_nothing,
                       std::move(report.reads), std::move(report.writes),
                       std::move(report.required), std::move(report.excluded),
                       std::move(report.before), std::move(report.after)});
    matches.push_back({report.matches, std::move(report.tables)});
  }
  if (systems_ != systems) {
    encode_systems(systems, head_);
    add_record(RecordKind::systems);
    systems_ = std::move(systems);
  }
  return matches;
}

bool FrameEncoder::add_patch(Capture& capture, bool keeps_progress) {
  if (auto* snapshot = std::get_if<Snapshot>(&capture)) {
    const std::optional<std::size_t> old = detail::find_progress(state_.view());
    if (const auto own = detail::find_progress(*snapshot); keeps_progress && own && old)
      snapshot->attachments[*own] = state_.view().attachments[*old];
    *snapshot = readable_state(std::move(*snapshot), state_.view());
    const bool changed = patches_.add(&state_.view(), *snapshot);
    state_.replace(std::move(*snapshot));
    return changed;
  }
  // They are to a state that was not recorded.
  if (state_.view().tables.empty() && state_.view().pools.empty()) return false;
  const std::vector<ColumnUpdate> updates = std::move(*std::get_if<0>(&capture));
  const bool changed = !updates.empty() && patches_.add(state_.view(), updates);
  if (changed) state_.apply(updates);
  return changed;
}

// It goes with the frame's last change.
void FrameEncoder::add_progress(Attachment progress, std::vector<Step>& steps) {
  const Snapshot& state = state_.view();
  const std::optional<std::size_t> place = detail::find_progress(state);
  if (!place || detail::same_bytes(state.attachments[*place].bytes, progress.bytes)) return;
  if (patches_.bytes().empty()) {
    steps.push_back({.kind = StepKind::outside, .changed = true});
  }
  patches_.amend(state, *place, progress.bytes);
  state_.replace_attachment(*place, std::move(progress));
}

bool FrameEncoder::add(CapturedFrame frame) {
  const bool marked = std::exchange(key_.mark, frame.mark) != frame.mark;
  if (frame.start) {
    state_.replace(readable_state(std::move(*frame.start), state_.view()));
    key_.follows = 0;
  }
  if (frame.start || marked || key_is_due()) add_key();

  FrameDetail detail{.matches = add_systems(std::move(frame.systems)),
                     .ended_unix_us = frame.ended_unix_us};
  patches_.clear();
  for (auto& [step, capture] : frame.steps) {
    step.changed = add_patch(capture, frame.progress.has_value());
    if (step.changed || step.kind == StepKind::system) detail.steps.push_back(std::move(step));
  }
  if (frame.progress) add_progress(*std::move(frame.progress), detail.steps);
  if (detail.steps.size() > step_limit.most) detail.steps.resize(step_limit.most);
  frame.summary.entities = state_.view().entity_count();
  encode_frame(frame.summary, detail, head_);
  add_record(RecordKind::frame, patches_.bytes());
  ++group_frames_;
  key_.follows = frame.summary.serial;
  pool_.trim(std::chrono::seconds(1));
  return !spent_;
}

}  // namespace vitrine::recording
