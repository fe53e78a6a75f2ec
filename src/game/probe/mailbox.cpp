#include "game/probe/mailbox.hpp"

#include "base/assert.hpp"
#include "game/probe/edit_hold.hpp"
#include "game/probe/link.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace vitrine::probing {
namespace {

constexpr std::chrono::milliseconds look_for_stop_period{50};
constexpr std::size_t max_waiting_edits = 1024;
constexpr std::size_t max_systems_off = 1024;
constexpr std::size_t max_names_off = 64 << 10;  // in bytes; each RunState repeats them

bool is_held(const wire::EditRequest& request) {
  if (held_edits != HeldEdits::removals) return held_edits == HeldEdits::all;
  return std::holds_alternative<wire::Destroy>(request.edit) ||
         std::holds_alternative<wire::RemoveComponent>(request.edit) ||
         std::holds_alternative<wire::Revert>(request.edit);
}

}  // namespace

// The end of a session is work too: the game lets go of what it kept for undo.
bool Mailbox::has_work() const {
  return work_.snapshot || !work_.edits.empty() || !work_.feeds.empty() || work_.systems_off ||
         work_.record || work_.breakpoints || work_.release_memory || (rewind_ && at_frame_end_) ||
         work_.session != served_session_;
}

bool Mailbox::must_stand() const { return stepper_.must_stand() && (!rewind_ || at_frame_end_); }

void Mailbox::publish() {
  const bool wanted = has_work() || traces_frames_ || rewind_ || stepper_.holding() ||
                      run_state_.paused || (wants_first_call_ && !called_);
  const bool controlled = stepper_.stops_at_systems() || !systems_off_.empty();
  calls_.store((wanted ? Probe::frame_call : 0) | (controlled ? Probe::system_call : 0) |
                   (stepper_.stops_at_systems() ? Probe::step_call : 0) |
                   (traces_steps_ ? Probe::trace_call : 0),
               std::memory_order_relaxed);
  if (!has_work() && !(must_stand() && !run_state_.paused)) {
    waiting_since_.reset();
  } else if (!waiting_since_) {
    waiting_since_ = Clock::now();
  }
  game_wanted_.notify_one();
}

Status Mailbox::order(wire::EditRequest edit, std::size_t size) {
  const Lock lock(mutex_);
  waiting_edit_bytes_ = size + (work_.edits.empty() ? 0 : waiting_edit_bytes_);
  if (work_.edits.size() >= max_waiting_edits || waiting_edit_bytes_ > wire::max_large_payload) {
    return Error{"at most " + std::to_string(max_waiting_edits) + " edits, of " +
                 std::to_string(wire::max_large_payload >> 20) +
                 " MiB in all, may wait for the game"};
  }
  work_.edits.push_back(std::move(edit));
  publish();
  return {};
}

void Mailbox::order(const wire::Rewind& rewind) {
  const Lock lock(mutex_);
  rewind_ = rewind.serial;
  stepper_.command(wire::RunCommand::pause);
  publish();
}

void Mailbox::command(wire::RunCommand command) {
  const Lock lock(mutex_);
  stepper_.command(command);
  publish();
}

void Mailbox::hold_at_misuse(bool hold) {
  const Lock lock(mutex_);
  if (at_misuse_ != AtMisuse::waiting && at_misuse_ != AtMisuse::held) return;
  at_misuse_ = hold ? AtMisuse::held : AtMisuse::released;
  publish();
}

Status Mailbox::switch_system(const std::string& name, bool on) {
  const Lock lock(mutex_);
  if (on) {
    systems_off_.erase(name);
  } else if (!systems_off_.contains(name)) {
    std::size_t bytes = name.size();
    for (const std::string& other : systems_off_) bytes += other.size();
    if (systems_off_.size() == max_systems_off || bytes > max_names_off) {
      return Error{"a console may switch off at most " + std::to_string(max_systems_off) +
                   " systems, with " + std::to_string(max_names_off >> 10) + " KiB of names"};
    }
    systems_off_.insert(name);
  }
  work_.systems_off = systems_off_;
  report_run_state();
  publish();
  return {};
}

std::optional<Clock::time_point> Mailbox::waiting_since() const {
  const Lock lock(mutex_);
  return waiting_since_;
}

std::vector<Answer> Mailbox::collect_answers() {
  const Lock lock(mutex_);
  return std::exchange(answers_, {});
}

void Mailbox::end_session() {
  Work dropped_work;
  std::vector<Answer> dropped_answers;
  const Lock lock(mutex_);
  dropped_work = std::exchange(work_, {.session = work_.session + 1});
  dropped_answers = std::exchange(answers_, {});
  stepper_ = {};
  rewind_.reset();
  systems_off_.clear();
  run_state_ = {};
  if (at_misuse_ == AtMisuse::held) at_misuse_ = AtMisuse::waiting;
  publish();
}

bool Mailbox::game_has_called() {
  const Lock lock(mutex_);
  wants_first_call_ = true;
  publish();
  return called_;
}

void Mailbox::deliver(std::uint64_t session, Answer answer) {
  {
    const Lock lock(mutex_);
    if (session != work_.session) return;
    answers_.push_back(std::move(answer));
  }
  waker_.wake();
}

void Mailbox::report_run_state() {
  run_state_.systems_off.assign(systems_off_.begin(), systems_off_.end());
  answers_.emplace_back(wire::ToConsole{run_state_});
  waker_.wake();
}

void Mailbox::serve_waiting(Lock& lock, const Serve& serve) {
  VITRINE_ASSERT(lock.owns_lock(), "work is taken under the lock");
  if (!std::exchange(called_, true)) {
    publish();
    waker_.wake();
  }
  if (!has_work()) return;
  Work work = std::exchange(work_, {.session = work_.session});
  const auto held = std::find_if(work.edits.begin(), work.edits.end(), is_held);
  std::move(held, work.edits.end(), std::back_inserter(work_.edits));
  work.edits.erase(held, work.edits.end());
  if (at_frame_end_) work.rewind = std::exchange(rewind_, {});
  world_changed_ = world_changed_ || work.rewind || !work.edits.empty();
  served_session_ = work_.session;
  waiting_since_.reset();
  publish();
  lock.unlock();
  serve(std::move(work));
  lock.lock();
}

void Mailbox::stand_while_paused(Lock& lock, std::string_view next_system, const Serve& serve) {
  bool announced = false;
  while (must_stand()) {
    if (!std::exchange(announced, true) || !run_state_.paused) {
      run_state_ = {.paused = true, .frame = frame_, .next_system = std::string(next_system)};
      report_run_state();
      publish();
    }
    const auto is_wanted = [&] { return has_work() || !must_stand() || !run_state_.paused; };
    if (pause_hook_ && at_frame_end_) {
      lock.unlock();
      pause_hook_(std::exchange(world_changed_, false));
      lock.lock();
      game_wanted_.wait_for(lock, std::chrono::milliseconds(25), is_wanted);
    } else {
      game_wanted_.wait(lock, is_wanted);
    }
    serve_waiting(lock, serve);
  }
  // A step leaves the game paused as far as the user is concerned.
  if (run_state_.paused && !stepper_.holding()) {
    run_state_ = {.frame = frame_};
    report_run_state();
  }
}

void Mailbox::set_pause_hook(Probe& probe, PauseHook hook) {
  if (probe.link_) probe.link_->mailbox().pause_hook_ = std::move(hook);
}

void set_pause_hook(Probe& probe, PauseHook hook) {
  Mailbox::set_pause_hook(probe, std::move(hook));
}

void Mailbox::serve_once(const Serve& serve) {
  Lock lock(mutex_);
  serve_waiting(lock, serve);
}

void Mailbox::pass_frame_end(std::uint64_t frame, const Serve& serve) {
  Lock lock(mutex_);
  frame_ = frame;
  at_frame_end_ = true;
  stepper_.reach_frame_end();
  serve_waiting(lock, serve);
  stand_while_paused(lock, {}, serve);
  at_frame_end_ = false;
  stepper_.leave_frame_end();
  publish();
}

void Mailbox::set_tracing(bool frames, bool steps) {
  const Lock lock(mutex_);
  traces_frames_ = frames;
  traces_steps_ = steps;
  publish();
}

// A breakpoint that the console has just taken away stops nothing.
bool Mailbox::report_hit(std::uint64_t session, wire::BreakpointHit hit) {
  const Lock lock(mutex_);
  const auto is_hit = [&](const wire::Breakpoint& breakpoint) { return breakpoint.id == hit.id; };
  const auto& next = work_.breakpoints;
  if (session != work_.session || rewind_ ||
      (next && std::none_of(next->begin(), next->end(), is_hit))) {
    return false;
  }
  answers_.emplace_back(wire::ToConsole{std::move(hit)});
  waker_.wake();
  stepper_.command(wire::RunCommand::pause);
  publish();
  return true;
}

void Mailbox::stand_within_frame(std::uint64_t frame, const Serve& serve) {
  Lock lock(mutex_);
  frame_ = frame;
  stepper_.stop_within_frame();
  stand_while_paused(lock, {}, serve);
  publish();
}

// A console of release 1.0 knows no Misuse, but shows a Failure and a pause.
void Mailbox::report_misuse(const wire::Misuse& misuse) {
  answers_.emplace_back(wire::ToConsole{misuse});
  answers_.emplace_back(wire::ToConsole{wire::Failure{0, to_string(misuse)}});
  run_state_ = {.paused = misuse.stands, .frame = misuse.frame};
  report_run_state();
}

void Mailbox::stand_at_misuse(const wire::Misuse& misuse, Work unfinished,
                              const std::atomic<bool>& stop, const Serve& serve) {
  const std::chrono::milliseconds patience(misuse.patience_ms);
  Lock lock(mutex_);
  at_misuse_ = misuse.stands ? AtMisuse::waiting : AtMisuse::released;
  at_frame_end_ = true;  // so that a rewind is handed over, to be refused
  std::uint64_t told = work_.session;
  report_misuse(misuse);
  lock.unlock();
  serve(std::move(unfinished));
  lock.lock();
  for (Clock::time_point deadline = Clock::now() + patience;
       at_misuse_ != AtMisuse::released && !stop;) {
    if (std::exchange(told, work_.session) != work_.session) report_misuse(misuse);
    const bool held = at_misuse_ == AtMisuse::held;
    if (!held && Clock::now() >= deadline) return;
    if (!has_work()) game_wanted_.wait_for(lock, look_for_stop_period);
    if (told == work_.session) serve_waiting(lock, serve);
    if (held) deadline = Clock::now() + patience;
  }
}

void Mailbox::move_to_frame(std::uint64_t frame) {
  const Lock lock(mutex_);
  frame_ = frame;
  if (!run_state_.paused) return;
  run_state_.frame = frame;
  report_run_state();
}

bool Mailbox::pass_system(std::string_view name, std::uint64_t frame, const Serve& serve) {
  Lock lock(mutex_);
  if (stepper_.stops_at_systems() && !systems_off_.contains(name)) {
    frame_ = frame;
    stand_while_paused(lock, name, serve);
    stepper_.start_system();
    publish();
  }
  return !systems_off_.contains(name);
}

}  // namespace vitrine::probing
