#include "game/probe/tracer.hpp"

#include "base/assert.hpp"
#include "game/probe/crash_handlers.hpp"
#include "game/probe/guarded.hpp"
#include "game/probe/log_book.hpp"
#include "game/recording/player.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/patch.hpp"
#include "game/snapshot/shared_index.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::probing {
namespace {

using recording::Capture;
using recording::ColumnUpdate;
using wire::Clock;

// What a snapshot holds on to, however small it is.
constexpr std::size_t least_snapshot_bytes = std::size_t{16} << 10;

std::uint64_t nanoseconds_between(Clock::time_point start, Clock::time_point end) {
  const auto count = std::chrono::duration_cast<std::chrono::nanoseconds>(end - start).count();
  return static_cast<std::uint64_t>(std::max<std::int64_t>(count, 0));
}

// Beyond this, the rest of a frame is kept as one step of unknown authors. Two frames may wait, so
// the copies come to about the ring's size again.
std::size_t most_bytes_in_frame(const RecorderOptions& options) {
  return std::max(options.memory / 2, std::size_t{32} << 20);
}

std::size_t bytes_not_shared(const Snapshot& snapshot, const Snapshot& earlier) {
  const auto before = detail::list_blocks(earlier);
  const auto now = detail::list_blocks(snapshot);
  std::size_t bytes = 0;
  for (const Attachment& attachment : snapshot.attachments) bytes += attachment.bytes.size();
  for (std::size_t i = 0; i < now.size(); ++i) {
    const std::size_t paired = i < before.size() ? detail::piece_count(*before[i].block) : 0;
    for (std::size_t piece = 0; piece < detail::piece_count(*now[i].block); ++piece) {
      const detail::Bytes own = detail::block_piece(*now[i].block, piece);
      const bool shared =
          piece < paired && detail::block_piece(*before[i].block, piece).data() == own.data();
      bytes += shared ? 0 : own.size();
    }
  }
  return bytes;
}

std::size_t bytes_held(const Capture& capture, const Snapshot& earlier) {
  if (const auto* snapshot = std::get_if<Snapshot>(&capture)) {
    return std::max(bytes_not_shared(*snapshot, earlier), least_snapshot_bytes);
  }
  std::size_t bytes = sizeof(recording::CapturedStep);
  for (const ColumnUpdate& update : *std::get_if<0>(&capture)) bytes += update.records.bytes.size();
  return bytes;
}

// The end of a frame drops events, after the recorder has seen them.
bool same_but_for_events(const Snapshot& a, const Snapshot& b) {
  const auto pieces = [](const Snapshot& state) {
    std::vector<detail::Bytes> found;
    for (const detail::BlockRun& run : detail::block_runs(state)) {
      if (run.is_pool && detail::is_sent_event(state.schema->components[run.components[0]]))
        continue;
      for (const Block& block : run.blocks) {
        for (std::size_t piece = 0; piece < detail::piece_count(block); ++piece) {
          found.push_back(detail::block_piece(block, piece));
        }
      }
    }
    return found;
  };
  return std::ranges::equal(pieces(a), pieces(b), detail::same_bytes);
}

bool concerns(const ArmedBreakpoint& breakpoint, const Capture& capture, const Snapshot& state) {
  const Schema& schema = *state.schema;
  // The value of a shared object may be stored with a holder in any component.
  const std::vector<bool> holders = value::holders_of_shared(schema);
  const auto holds_shared = [&](const SchemaComponent& one) { return holders[one.type]; };
  const bool reads_shared =
      !holders.empty() && std::ranges::any_of(schema.components, [&](const SchemaComponent& one) {
        return holds_shared(one) && breakpoint.reads(one);
      });
  const auto* updates = std::get_if<0>(&capture);
  return !updates || std::any_of(updates->begin(), updates->end(), [&](const ColumnUpdate& update) {
    const ComponentIndex component = detail::block_run(state, update.run).components[update.column];
    return breakpoint.reads(schema.components[component]) ||
           (reads_shared && holds_shared(schema.components[component]));
  });
}

}  // namespace

Tracer::Tracer(Source& source, WriteHints* hints, Recorder& recorder, RecorderOptions options,
               bool may_rewind, std::string name, std::function<void()> last_steps)
    : source_(source),
      hints_(hints),
      recorder_(recorder),
      options_(std::move(options)),
      name_(std::move(name)) {
  if (!options_.crash_file.empty()) {
    crash_.emplace(recorder_, options_.crash_file, std::move(last_steps));
  }
  if (hints_ && may_rewind) keepsakes_.emplace(*hints_, recorder_.ring(), options_.memory);
  apply_settings();
}

void Tracer::close() {
  crash_.reset();
  keepsakes_.reset();
  recorder_.close();
}

void Tracer::configure(const wire::Record& wishes) {
  wishes_ = wishes;
  apply_settings();
}

void Tracer::set_breakpoints(std::vector<wire::Breakpoint> breakpoints, std::uint32_t version) {
  if (detailed_) settle(Reach::anything);
  hits_.clear();
  breakpoints_.clear();
  for (wire::Breakpoint& breakpoint : breakpoints)
    breakpoints_.emplace_back(std::move(breakpoint), version);
  apply_settings();
  const analysis::RowIndex rows(state_.view());
  for (ArmedBreakpoint& breakpoint : breakpoints_) (void)breakpoint.look(rows);
}

// The detail that breakpoints need costs nothing more to record.
void Tracer::apply_settings() {
  const bool record = options_.on || options_.detail || crash_ || wishes_.on;
  const bool detail = options_.detail || (wishes_.on && wishes_.detail) || !breakpoints_.empty();
  const bool was_recording = std::exchange(recording_, record);
  const bool was_detailed = std::exchange(detailed_, detail);
  if (!record || detail) last_end_.reset();
  if (record && !was_recording) {
    // The breakpoints get to see what has happened so far, or the next step would be blamed.
    if (was_detailed && detail) settle(Reach::anything);
    frame_ = {.start = take_start()};
    dropping_ = behind_ = false;
    frame_began_ = stretch_began_ = Clock::now();
  } else if (was_recording && !record) {
    frame_ = {};
    recorder_.forget();
    if (keepsakes_) keepsakes_->clear();
  }
  if (detail && !was_detailed) {
    state_.replace(take_snapshot());
    hints_hold_ = false;
    behind_ = behind_ || was_recording;
    if (was_recording && !dropping_) keep({}, state_.view(), state_.view().byte_count());
  } else if (was_detailed && !detail) {
    state_.replace({});
  }
}

void Tracer::release_memory() {
  if (detailed_) return;
  copier_.trim({});
  if (hints_) hints_->release_memory();
}

Snapshot Tracer::take_snapshot() {
  Result<Snapshot> taken =
      guarded([&] { return hints_ && detailed_ ? hints_->shared_snapshot() : source_.snapshot(); },
              [](std::string reason) { return Error{std::move(reason)}; });
  Snapshot snapshot = taken ? std::move(*taken) : Snapshot{.notes = {taken.error().message}};
  snapshot.name = name_;
  program_.add_to(snapshot);
  return snapshot;
}

// Later captures are changes from `state_`, so the recorder must start from the same.
Snapshot Tracer::take_start() {
  Snapshot start = take_snapshot();
  if (detailed_) state_.replace(start);
  if (!detailed_ && hints_) last_end_ = start;
  return start;
}

Capture Tracer::capture(Reach reach) {
  if (reach != Reach::anything && hints_hold_ && hints_->undisturbed()) {
    if (reach == Reach::between_systems) return {};
    if (const auto written = hints_->system_writes()) {
      if (auto updates = copier_.copy(*written, state_.view())) return std::move(*updates);
    }
  }
  if (hints_ && detailed_) {
    auto updates = guarded([&] { return hints_->changes_from(state_.view()); },
                           [](const std::string&) { return std::nullopt; });
    if (updates) return std::move(*updates);
  }
  return take_snapshot();
}

void Tracer::settle(Reach reach, bool ends_frame) {
  const bool full = frame_.bytes > most_bytes_in_frame(options_) && !options_.lossless;
  const bool keeps = recording_ && (ends_frame || !(dropping_ || full));
  // A stand-in must not build on the frame before, which it may replace.
  behind_ = behind_ || !keeps || dropping_;
  if (!keeps && breakpoints_.empty()) {
    hints_hold_ = false;
    return;
  }
  recording::Step step =
      open_steps_.empty() ? recording::Step{StepKind::outside} : open_steps_.back();
  if (!detailed_ && step.kind != StepKind::rewind) step = {};
  step.duration_ns = nanoseconds_between(stretch_began_, Clock::now());
  step.ended_unix_us = unix_time_us();

  Capture captured = keeps && behind_ ? Capture(take_snapshot()) : capture(reach);
  const std::size_t bytes = bytes_held(captured, state_.view());
  if (detailed_) {
    if (const auto* snapshot = std::get_if<Snapshot>(&captured)) {
      state_.replace(*snapshot);
    } else {
      state_.apply(*std::get_if<0>(&captured));
    }
    look_for_hits(captured, step, ends_frame);
  } else if (const auto* snapshot = std::get_if<Snapshot>(&captured); snapshot && hints_) {
    last_end_ = *snapshot;
  }
  if (keeps) keep(std::move(step), std::move(captured), bytes);
  hints_hold_ = hints_ != nullptr && detailed_ && reach != Reach::anything && !ends_frame;
  if (hints_hold_) hints_->remember();
  stretch_began_ = Clock::now();
}

void Tracer::look_for_hits(const Capture& capture, const recording::Step& step, bool ends_frame) {
  std::optional<analysis::RowIndex> rows;
  for (ArmedBreakpoint& breakpoint : breakpoints_) {
    if (!concerns(breakpoint, capture, state_.view())) continue;
    if (!rows) rows.emplace(state_.view());
    std::optional<wire::BreakpointHit> hit = breakpoint.look(*rows);
    if (!hit || step.kind == StepKind::console || step.kind == StepKind::rewind) continue;
    hit->frame = frame() + (ends_frame ? 0 : 1);
    hit->system = author(step);
    hits_.push_back({std::move(*hit), breakpoint.breakpoint().trap});
  }
}

void Tracer::keep(recording::Step step, Capture capture, std::size_t bytes) {
  if (std::exchange(behind_, false) && step.kind != StepKind::rewind) step = {};
  frame_.bytes += bytes;
  frame_.steps.push_back({std::move(step), std::move(capture)});
}

void Tracer::prepare_step(StepKind kind) {
  if (detailed_) settle(kind == StepKind::system ? Reach::between_systems : Reach::anything);
}

void Tracer::begin_step(StepKind kind, std::string_view name) {
  open_steps_.push_back({kind, std::string(name)});
  name_running_step();
}

void Tracer::end_step(StepKind kind) {
  // A system that an exception has left is never ended.
  while (kind != StepKind::system && !open_steps_.empty() &&
         open_steps_.back().kind == StepKind::system) {
    end_step(StepKind::system);
  }
  if (open_steps_.empty() || open_steps_.back().kind != kind) return;
  if (detailed_) settle(kind == StepKind::system ? Reach::system_writes : Reach::anything);
  open_steps_.pop_back();
  name_running_step();
}

std::string_view Tracer::running_step() const {
  return open_steps_.empty() ? std::string_view() : open_steps_.back().name;
}

void Tracer::name_running_step() {
  if (!crash_) return;
  prepare_for_stack_overflow();  // The game may run on another thread than the one that made it.
  crash_->set_running(running_step());
}

void Tracer::name_culprit(std::string_view system) {
  if (crash_) crash_->set_running(system);
}

// An exception has left them.
void Tracer::forget_abandoned_systems() {
  const auto is_system = [](const recording::Step& step) { return step.kind == StepKind::system; };
  if (std::erase_if(open_steps_, is_system) == 0) return;
  hints_hold_ = false;
  behind_ = true;
  name_running_step();
}

void Tracer::end_frame() {
  forget_abandoned_systems();
  if (crash_) crash_->set_frame(frame());
  if (!recording_ && !detailed_) return;
  settle(Reach::between_systems, true);
  copier_.trim(std::chrono::seconds(10));
  if (!recording_) return;
  const Clock::time_point now = Clock::now();
  frame_.summary.duration_ns = nanoseconds_between(std::exchange(frame_began_, now), now);
  submit_frame();
  begin_frame();
}

void Tracer::interrupt_frame() {
  if (!recording_ || dropping_ || behind_) return;
  ++extra_frames_;
  frame_.summary.interrupted = true;
  submit_frame();
}

void Tracer::record_frame_so_far() {
  if (!recording_) return;
  if (hints_ && !hints_->in_system()) forget_abandoned_systems();
  if (!breakpoints_.empty()) settle(Reach::anything);  // Its hits are within the frame.
  settle(Reach::anything, true);
  dropping_ = false;  // It must not replace the end of the frame before.
  interrupt_frame();
}

bool Tracer::has_changed_since_frame() {
  if (!detailed_ && !last_end_) return false;
  const Result<Snapshot> now = source_.snapshot();
  return !now || !same_but_for_events(*now, detailed_ ? state_.view() : *last_end_);
}

void Tracer::submit_frame() {
  VITRINE_ASSERT(recording_, "frames go only to a recorder that is on");
  frame_.summary.serial = counted_frames_ + extra_frames_;
  frame_.summary.number = frame() + (frame_.summary.interrupted ? 1 : 0);
  frame_.summary.detailed = detailed_ && !dropping_;
  frame_.stand_in = dropping_;
  if (hints_ && frame_.summary.detailed) frame_.progress = hints_->progress();
  frame_.systems = source_.systems();
  frame_.ended_unix_us = unix_time_us();
  frame_.mark = wishes_.mark;
  if (keepsakes_ && !frame_.summary.interrupted)
    keepsakes_->add(frame_.summary.serial, frame_.summary.number);
  recorder_.add(std::exchange(frame_, {}));
}

void Tracer::begin_frame() {
  if (options_.lossless && !recorder_.has_room()) {
    const Clock::time_point start = Clock::now();
    recorder_.wait_until_idle();
    skip_time(Clock::now() - start);
  }
  dropping_ = !recorder_.has_room();
  if (!dropping_ && recorder_.wants_start()) {
    frame_.start = take_start();
    behind_ = false;
  }
}

void Tracer::skip_time(Clock::duration pause) {
  const Clock::time_point now = Clock::now();
  frame_began_ = std::min(frame_began_ + pause, now);
  stretch_began_ = std::min(stretch_began_ + pause, now);
}

Result<std::string> Tracer::rewind(std::uint64_t serial) {
  recorder_.wait_until_idle();
  const std::shared_ptr<const recording::Recording> past = recorder_.ring().recording();
  const std::optional<std::size_t> position = past->find_serial(serial);
  if (!recording_ || !position) return Error{"the game no longer remembers that frame"};
  if (past->frames()[*position].interrupted) {
    return Error{"a game can be rewound only to the end of a frame"};
  }
  const Result<Keepsake> keepsake = keepsakes_ ? keepsakes_->find(serial) : Keepsake{};
  if (!keepsake) return keepsake.error();
  Result<Snapshot> state = recording::Player(past).frame(*position);
  if (!state) return state.error();
  ProgramNote::remove_from(*state);
  dropping_ = false;
  settle(Reach::anything);
  if (keepsakes_) hints_->vouch_for(*state, *keepsake);
  const Status restored =
      guarded([&] { return source_.restore(*state); },
              [](std::string reason) -> Status { return Error{std::move(reason)}; });
  if (!restored) return restored.error();

  open_steps_.push_back({StepKind::rewind});
  settle(Reach::anything, true);
  open_steps_.pop_back();
  ++extra_frames_;
  frame_.summary.rewound = true;
  submit_frame();
  if (crash_) crash_->set_frame(frame());
  return hints_ ? hints_->unrestored() : std::string();
}

}  // namespace vitrine::probing
