// A game may end, or save its recording, in the midst of a frame: often the very one that matters.
#include "base/thread_end.hpp"
#include "game/probe/guarded.hpp"
#include "game/probe/link.hpp"
#include "game/wire/process.hpp"

namespace vitrine::probing {

void Link::begin_scheduled_frame(std::uint64_t frames) {
  scheduled_frame_.store(frames + 1, std::memory_order_relaxed);
  begun_frame_.store(frames + 1, std::memory_order_relaxed);
  game_thread_.note_if_other();
}

void Link::note_recorded_frame() {
  game_thread_.note();
  // By now a static Probe is whole.
  if (!std::exchange(watches_for_exit_, true)) detail::watch_for_exit();
}

bool Link::record_frame_so_far(bool game_waits) {
  if (recorder_.last_serial() == 0 && !(game_waits && tracer_.records())) return true;
  const std::uint64_t ended = ended_frame_;
  const bool begun = begun_frame_ > ended;
  // Without a Schedule, only a change shows that the next frame has begun.
  const bool own_loop = has_world_ && (scheduled_frame_ == 0 || scheduled_frame_ < ended);
  if (!begun && !own_loop) return true;
  if (!game_waits || wire::process_id() != game_.pid || game_thread_.may_be_interrupted())
    return false;
  const Turn turn(*this);
  const auto record = [&] {
    return tracer_.look_within_frame([&] {
      if (begun || tracer_.has_changed_since_frame()) tracer_.record_frame_so_far();
    });
  };
  return turn && guarded(record, [](const std::string&) { return false; });
}

void Link::record_last_steps(bool game_waits) {
  if (has_last_steps_.exchange(true)) return;
  if (!record_frame_so_far(game_waits)) recorder_.count_lost_frame();
}

// Even between frames, since readers take a crash for part of the next one.
void Link::record_last_steps_of_crash() {
  begun_frame_ = ended_frame_ + 1;
  record_last_steps();
}

// Whoever ends a Probe has stopped its game, but exit() ends a static one on any thread.
void Link::record_last_steps_at_close() {
  record_last_steps(!detail::process_is_exiting() || game_waits());
}

}  // namespace vitrine::probing
