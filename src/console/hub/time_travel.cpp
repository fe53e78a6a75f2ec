#include "console/hub/time_travel.hpp"

#include "game/recording/frame_codec.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::hub {
namespace {

constexpr std::chrono::milliseconds past_period{30};
constexpr std::chrono::seconds time_for_last_frames{30};
constexpr std::chrono::seconds silence_of_last_frames{3};
constexpr std::uint64_t max_past_memory = std::uint64_t{2} << 30;

// The game's ring may hold the marks of earlier consoles.
std::uint64_t fresh_mark(std::uint64_t last) {
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return std::max(static_cast<std::uint64_t>(now), last + 1);
}

}  // namespace

void TimeTravel::ask_game() {
  const bool on = following_ || file_;
  if (on && !asked_.on) {
    ++streams_;
    receiver_ = {};
    ring_.clear();
    arrived_ = 0;
    played_.reset();
  }
  asked_.on = on;
  asked_.detail = (following_ && detail_) || (file_ && file_->request().detail);
  asked_.stream = on ? streams_ : 0;
  owner_.send(asked_);
}

bool TimeTravel::publish_state() {
  ++messages_;
  stream_news_.notify_all();
  Lock lock(mutex_);
  const auto outdated = std::exchange(past_, {});
  ++changes_;
  if (file_) state_ = file_->state();
  state_.following = following_;
  state_.detail = following_ && detail_;
  state_.files = files_;
  state_.end_unchecked = end_unchecked_;
  lock.unlock();
  if (!file_ || file_->state().writing) return false;
  file_.reset();
  ask_game();
  return true;
}

Status TimeTravel::follow(bool on, bool detail) {
  if (auto reason = owner_.lacks(Capability::recording); reason && on) return Error{*reason};
  Lock lock(stream_mutex_);
  following_ = on;
  detail_ = detail;
  ask_game();
  publish_state();
  lock.unlock();
  owner_.announce(EventKind::recording, {});
  return {};
}

std::shared_ptr<const recording::Recording> TimeTravel::past() const {
  Lock lock(mutex_);
  if (past_) return past_;
  const std::uint64_t changes = changes_;
  const recording::Closing closing = closing_;
  // Listing a long past takes a while, and the window asks for state() meanwhile.
  lock.unlock();
  std::shared_ptr<const recording::Recording> listed = ring_.recording(closing);
  lock.lock();
  if (changes == changes_ && !past_) past_ = listed;
  return listed;
}

Status TimeTravel::start_file(FileRequest request) {
  // Only to find a wrong path now: it leaves nothing behind.
  if (const auto trial = detail::AtomicFile::create(request.path); !trial) return trial.error();
  Lock lock(stream_mutex_);
  if (auto reason = owner_.lacks(Capability::recording)) return Error{*reason};
  if (file_) return Error{"the game is being recorded to " + file_->request().path + " already"};
  const bool with_past = request.past;
  if (!with_past) asked_.mark = fresh_mark(asked_.mark);
  ++files_;
  file_.emplace(std::move(request), with_past ? 0 : asked_.mark);
  ask_game();
  if (with_past) {
    for (const recording::Record& record : ring_.records()) file_->add(record);
  }
  publish_state();
  lock.unlock();
  owner_.announce(EventKind::recording, {});
  return {};
}

void TimeTravel::stop_file() {
  Lock lock(stream_mutex_);
  if (!file_ || !played_) return end_file(std::move(lock), {});
  const std::uint64_t question = ++last_question_;
  owner_.send(wire::AskLastFrame{question});
  const auto answered = [&] { return answer_.request >= question; };
  const Clock::time_point deadline = Clock::now() + time_for_last_frames;
  while (file_ && !(answered() && arrived_ >= answer_.serial) && Clock::now() < deadline) {
    const auto has_news = [this, seen = messages_] { return messages_ != seen; };
    if (!stream_news_.wait_for(lock, silence_of_last_frames, has_news)) break;
  }
  const std::uint64_t played = answered() ? answer_.serial : played_ ? played_->serial : 0;
  end_file(std::move(lock), closing_at(played, !answered()));
}

void TimeTravel::on_link_ended(bool vanished) {
  Lock lock(stream_mutex_);
  if (!asked_.on) return;
  const auto closing =
      closing_at(played_ ? played_->serial : 0, vanished || (!played_ && more_waits_));
  {
    const Lock state_lock(mutex_);
    closing_ = closing;
  }
  end_unchecked_ = !played_;
  publish_state();
  end_file(std::move(lock), closing);
  owner_.announce(EventKind::past, {});
}

void TimeTravel::on_misuse(const wire::Misuse& misuse) {
  const Lock lock(stream_mutex_);
  crash_ = {recording::Crash::aborted, misuse.system, misuse.frame, crash_cause(misuse)};
}

recording::Closing TimeTravel::closing_at(std::uint64_t played, bool at_least) const {
  recording::Closing closing = recording::Closing::after(arrived_, played, at_least && !crash_);
  closing.crash = crash_;
  return closing;
}

void TimeTravel::end_file(Lock lock, const recording::Closing& closing) {
  if (!file_) return;
  file_->finish(closing);
  publish_state();
  lock.unlock();
  owner_.announce(EventKind::recording, {});
}

RecordingState TimeTravel::state() const {
  const Lock lock(mutex_);
  return state_;
}

void TimeTravel::keep(const recording::Record& record) {
  using enum recording::RecordKind;
  if (record.kind() != key && record.kind() != systems && record.kind() != frame) return;
  if (const auto head =
          record.kind() == key ? recording::decode_key(record.head().bytes) : std::nullopt) {
    ring_.set_memory(static_cast<std::size_t>(std::min(head->memory, max_past_memory)));
  }
  ring_.add(record);
  arrived_ = serial_of(record).value_or(arrived_);
  if (file_) file_->add(record);
}

Status TimeTravel::on_bytes(const wire::RecordingBytes& message) {
  Lock lock(stream_mutex_);
  if (!asked_.on || message.stream != asked_.stream) return {};
  const Result<std::vector<recording::Record>> records = receiver_.add(message.bytes);
  if (!records) return records.error();
  for (const recording::Record& record : *records) keep(record);
  more_waits_ = message.more;
  if (ring_.footprint() > 4 * max_past_memory) return Error{"it sent frames without keys"};
  const bool file_ended = publish_state();
  const Clock::time_point now = Clock::now();
  const bool due = !message.more || now >= announced_at_ + past_period;
  if (due) announced_at_ = now;
  lock.unlock();
  if (due) owner_.announce(EventKind::past, {});
  if (file_ended) owner_.announce(EventKind::recording, {});
  return {};
}

void TimeTravel::on_last_frame(const wire::LastFrame& message) {
  const Lock lock(stream_mutex_);
  if (!asked_.on || message.stream != asked_.stream) return;
  played_ = message;
  if (message.request > answer_.request) answer_ = message;
  ++messages_;
  stream_news_.notify_all();
}

void TimeTravel::send_breakpoints(Lock lock) {
  wire::SetBreakpoints message;
  for (const BreakpointState& one : breakpoints_) {
    if (one.enabled) message.breakpoints.push_back(one.breakpoint);
  }
  if (!owner_.lacks(Capability::breakpoints)) owner_.send(std::move(message));
  lock.unlock();
  owner_.announce(EventKind::breakpoints, {});
}

Result<std::uint64_t> TimeTravel::add_breakpoint(wire::Breakpoint breakpoint, std::string label) {
  if (auto reason = owner_.lacks(Capability::breakpoints)) return Error{*reason};
  if (const Status status = validate(breakpoint); !status) return status.error();
  Lock lock(mutex_);
  wire::SetBreakpoints all{{breakpoint}};
  all.breakpoints[0].id = last_breakpoint_ + 1;
  for (const BreakpointState& one : breakpoints_) all.breakpoints.push_back(one.breakpoint);
  if (!pack(wire::ToGame{std::move(all)}).within_limits())
    return Error{"the breakpoint is too large to send"};
  if (breakpoints_.size() == wire::max_breakpoints) {
    return Error{"a game has at most " + std::to_string(wire::max_breakpoints) + " breakpoints"};
  }
  const std::uint64_t id = breakpoint.id = ++last_breakpoint_;
  breakpoints_.push_back({std::move(breakpoint), std::move(label)});
  send_breakpoints(std::move(lock));
  return id;
}

void TimeTravel::remove_breakpoint(std::uint64_t id) {
  Lock lock(mutex_);
  std::erase_if(breakpoints_, [&](const BreakpointState& one) { return one.breakpoint.id == id; });
  send_breakpoints(std::move(lock));
}

void TimeTravel::enable_breakpoint(std::uint64_t id, bool on) {
  Lock lock(mutex_);
  for (BreakpointState& one : breakpoints_) {
    if (one.breakpoint.id == id) one.enabled = on;
  }
  send_breakpoints(std::move(lock));
}

std::vector<BreakpointState> TimeTravel::breakpoints() const {
  const Lock lock(mutex_);
  return breakpoints_;
}

std::optional<wire::BreakpointHit> TimeTravel::hit() const {
  const Lock lock(mutex_);
  return hit_;
}

void TimeTravel::on_hit(wire::BreakpointHit hit) {
  Lock lock(mutex_);
  for (BreakpointState& one : breakpoints_) {
    if (one.breakpoint.id == hit.id) ++one.hits;
  }
  hit_ = std::move(hit);
  lock.unlock();
  owner_.announce(EventKind::breakpoint_hit, {});
}

Status TimeTravel::rewind(std::uint64_t serial) {
  if (auto reason = owner_.lacks(Capability::rewind)) return Error{*reason};
  owner_.send(wire::Rewind{serial});
  return {};
}

}  // namespace vitrine::hub
