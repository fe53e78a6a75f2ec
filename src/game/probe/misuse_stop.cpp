// The last thing that a Link does in a game that has made a misuse. The call may come in the midst
// of anything, even of the Link's own work, and the game never returns to that.
#include "game/probe/misuse_stop.hpp"

#include "game/probe/guarded.hpp"
#include "game/probe/link.hpp"
#include "game/wire/process.hpp"

#include <algorithm>
#include <csignal>
#include <cstdio>

namespace vitrine::probing {
namespace {

constexpr std::size_t max_misuse_text = 4000;
constexpr double max_seconds_at_misuse = 1e9;

std::string within_limit(std::string_view text) {
  return std::string(text.substr(0, max_misuse_text));
}

}  // namespace

void stop_at_misuse(Probe& probe, std::string_view message, std::string_view system,
                    bool readable) {
  Link::stop_at_misuse(probe, {within_limit(message), within_limit(system)}, readable);
}

void Link::stop_at_misuse(Probe& probe, wire::Misuse misuse, bool readable) {
  Link* link = probe.link_.get();
  if (link == nullptr || wire::process_id() != link->game_.pid) return;
  if (!link->serving_.exchange(true)) {
    link->set_frames(probe.frames_);
  } else if (!link->responder_.is_editing()) {
    readable = false;  // A snapshot or a rewind is half done.
  }
  link->complete(misuse);
  link->record_the_end(misuse, readable);
  // The thread that would have to answer the console may be the one that was serving an idle game.
  if (!link->has_console() || std::this_thread::get_id() == link->thread_.get_id()) return;

  log(LogLevel::error, to_string(misuse));
  link->responder_.halt(to_string(misuse), readable);
  link->mailbox_.stand_at_misuse(misuse, link->work_, link->stop_,
                                 [link](const Work& work) { link->responder_.serve_halted(work); });
  link->ends_at_misuse_ = true;
  link->begin_to_leave();
  link->wait_until_left();
}

void Link::complete(wire::Misuse& misuse) {
  if (misuse.system.empty()) misuse.system = within_limit(tracer_.running_step());
  misuse.frame = responder_.frame();
  misuse.last_edit = within_limit(responder_.last_edit());
  misuse.stands = !options_.read_only;
  const double seconds = std::min(options_.seconds_at_misuse, max_seconds_at_misuse);
  misuse.patience_ms =
      seconds > 0 && misuse.stands ? static_cast<std::uint64_t>(seconds * 1000) : 0;
}

// At once, since a game that stands may well be killed.
void Link::record_the_end(const wire::Misuse& misuse, bool readable) {
  if (!misuse.last_edit.empty()) print_problem("the console's last edit: " + misuse.last_edit);
  has_last_steps_ = true;
  if (readable) guarded([&] { tracer_.record_frame_so_far(); }, [](const std::string&) {});
  tracer_.name_culprit(misuse.system);
  CrashRecorder::write_all(SIGABRT, wire::crash_cause(misuse));
}

}  // namespace vitrine::probing
