// A game may end, or save its recording, in the midst of a frame: often the very one that matters.
#include "probe/crash_handlers.hpp"
#include "probe/guarded.hpp"
#include "probe/link.hpp"
#include "wire/process.hpp"

namespace vitrine::probing {

bool Link::is_on_game_thread() const { return game_thread_ == std::this_thread::get_id(); }

bool Link::record_frame_so_far(bool game_waits) {
  if (recorder_.last_serial() == 0 && !(game_waits && tracer_.records())) return true;
  const std::uint64_t ended = ended_frame_;
  const bool begun = begun_frame_ > ended;
  if (!game_waits || wire::process_id() != game_.pid || may_be_in_signal_handler()) return !begun;
  const Turn turn(*this);
  if (!turn || !tracer_.can_look_within_frame()) return !begun;
  const auto record = [&] {
    // Without a Schedule, only a change shows that the next frame has begun.
    if (begun || (scheduled_frame_ < ended && tracer_.has_changed_since_frame())) {
      tracer_.record_frame_so_far();
    }
    return true;
  };
  return guarded(record, [&](const std::string&) { return !begun; });
}

void Link::record_last_steps(bool game_waits) {
  if (has_last_steps_.exchange(true)) return;
  if (!record_frame_so_far(game_waits)) recorder_.count_lost_frame();
}

}  // namespace vitrine::probing
