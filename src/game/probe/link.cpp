#include "game/probe/link.hpp"

#include "base/assert.hpp"
#include "game/probe/crash_handlers.hpp"
#include "game/probe/guarded.hpp"
#include "game/probe/open_links.hpp"
#include "game/probe/session.hpp"
#include "game/wire/handshake.hpp"
#include "game/wire/process.hpp"
#include "game/wire/rewind_answer.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace vitrine::probing {
namespace {

constexpr std::chrono::milliseconds first_redial{25};
constexpr std::chrono::milliseconds slowest_redial{400};
constexpr std::chrono::milliseconds redial_after_refusal{2000};
constexpr std::chrono::milliseconds wait_for_first_frame{1500};
constexpr std::chrono::seconds connect_timeout{5};
// A console that is restarted wants a snapshot at once, and fresh memory would stall that frame.
constexpr std::chrono::seconds memory_outlasts_console{10};
constexpr std::size_t max_name_size = 256;

std::string name_or(const std::string& name, const std::string& otherwise) {
  return (name.empty() ? otherwise : name).substr(0, max_name_size);
}

wire::Introduction introduce(const SourceInfo& info, const ProbeOptions& options) {
  return {.name = name_or(options.name, wire::program_name()),
          .world = claim_world_name(name_or(options.world, name_or(info.world, "World"))),
          .kind = name_or(info.library, "ECS"),
          .host = wire::host_name(),
          .pid = wire::process_id(),
          .read_only = options.read_only,
          .editable = info.editable,
          .frames = info.frames,
          .systems = info.systems,
          .restorable = info.restorable};
}

std::string snapshot_name(const wire::Introduction& game) {
  return game.world == "World" ? game.name : game.name + ": " + game.world;
}

// The time that the game gives to the console is no part of its frame.
class Pause {
 public:
  explicit Pause(Tracer& tracer) : tracer_(tracer) {}
  ~Pause() { tracer_.skip_time(Clock::now() - start_); }

 private:
  Tracer& tracer_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

std::shared_ptr<Link> Link::open(Source& source, ProbeOptions options,
                                 std::atomic<std::uint32_t>& calls, Start start,
                                 WriteHints* hints) {
  if (std::string address = wire::environment_variable("VITRINE_CONSOLE"); !address.empty()) {
    options.address = std::move(address);
  }
  const bool dials = options.address != "off";
  const RecorderOptions& recorder = options.recorder;
  if (!dials && !recorder.on && !recorder.detail && recorder.crash_file.empty()) return nullptr;
  if (options.token.empty()) options.token = wire::environment_variable("VITRINE_TOKEN");
  auto link = std::make_shared<Link>(source, std::move(options), calls, hints);
  if (!dials) {
    link->set_problem("the Probe is off");
    return link;
  }
  if (start == Start::after_first_frame) (void)link->mailbox_.game_has_called();
  link->thread_ =
      wire::start_background_thread("vitrine probe", [link, start] { link->run(start); });
  leave_at_exit(*link);
  return link;
}

Link::Link(Source& source, ProbeOptions options, std::atomic<std::uint32_t>& calls,
           WriteHints* hints)
    : source_(source),
      options_(std::move(options)),
      game_(introduce(source.info(), options_)),
      mailbox_(calls, waker_),
      responder_(source, hints, mailbox_, snapshot_name(game_)),
      recorder_(options_.recorder.memory),
      tracer_(source, hints, recorder_, options_.recorder,
              options_.address != "off" && !options_.read_only, snapshot_name(game_),
              [this] { record_last_steps_of_crash(); }),
      has_world_(hints != nullptr) {
  game_thread_.note();
  mailbox_.set_tracing(tracer_.wants_frames(), tracer_.wants_steps());
}

void Link::close() {
  // First, so that the last frames can still be sent.
  record_last_steps_at_close();
  tracer_.close();
  forget_at_exit(*this);
  std::unique_lock lock(mutex_);
  if (std::exchange(closed_, true)) return;
  stop_ = true;
  // Nothing can interrupt a name server's answer. The thread owns this Link, and will only leave.
  const bool abandon = looking_up_;
  lock.unlock();
  // The child of a fork has no such thread, and must leave the parent's sockets alone.
  if (thread_.joinable() && (abandon || wire::process_id() != game_.pid)) {
    thread_.detach();
  } else if (thread_.joinable()) {
    waker_.wake();
    thread_.join();
  }
  responder_.forget_receipts();  // They hold objects of the game's, and this Link may outlive it.
  release_world_name(game_.world);
}

void Link::begin_to_leave() {
  if (!has_console()) return;
  leaving_ = true;
  recorder_.seal();
  stop_ = true;
  waker_.wake();
}

// The thread may be stuck on a lock that the caller was interrupted in, or gone with a DLL.
void Link::wait_until_left() {
  std::uint64_t pulse = pulse_;
  for (auto felt_at = Clock::now();
       leaving_ && has_console() && Clock::now() < felt_at + patience_at_the_end;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (const std::uint64_t now = pulse_; std::exchange(pulse, now) != now) felt_at = Clock::now();
  }
  // Nobody may be left to join it.
  if (leaving_ && !in_session_ && thread_.joinable()) thread_.detach();
}

// The child of a fork has no thread, and must leave the parent's sockets alone.
bool Link::has_console() const { return in_session_ && wire::process_id() == game_.pid; }

std::string Link::problem() const {
  const std::lock_guard lock(mutex_);
  return stop_ ? "the Probe has been closed" : problem_;
}

void Link::set_problem(std::string problem) {
  const std::lock_guard lock(mutex_);
  problem_ = std::move(problem);
}

// For what waiting will not cure. The absence of a console is normal, and never printed.
void Link::warn(const std::string& problem) {
  if (stop_) return;
  set_problem(problem);
  if (std::exchange(last_warning_, problem) != problem) print_problem(problem);
}

// A console may have chosen the text.
void Link::print_problem(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  std::fprintf(stderr, "vitrine: %s\n", text.c_str());
}

void Link::end_frame(std::uint64_t frames) {
  const Turn turn(*this);
  if (!turn) return;
  set_frames(frames);
  tracer_.end_frame();
  if (tracer_.records()) note_recorded_frame();
  const Pause pause(tracer_);
  (void)report_hits();
  mailbox_.pass_frame_end(responder_.frame(), serve_);
}

bool Link::before_system(std::string_view name, std::uint64_t frames) {
  const Turn turn(*this);
  if (!turn) return true;
  set_frames(frames);
  const Pause pause(tracer_);
  return mailbox_.pass_system(name, responder_.frame(), serve_);
}

void Link::serve(std::uint64_t frames) {
  const Turn turn(*this);
  if (!turn) return;
  set_frames(frames);
  mailbox_.serve_once(serve_);
}

bool Link::begin_step(StepKind kind, std::string_view name, std::uint64_t frames) {
  const Turn turn(*this);
  if (!turn) return false;
  set_frames(frames);
  begun_frame_.store(frames + 1, std::memory_order_relaxed);
  tracer_.prepare_step(kind);
  stop_at_hits();
  tracer_.begin_step(kind, name);
  return true;
}

void Link::end_step(StepKind kind) {
  const Turn turn(*this);
  if (!turn || stop_) return;
  tracer_.end_step(kind);
  stop_at_hits();
}

Status Link::save_recording(const std::string& path) {
  const bool whole = record_frame_so_far(game_waits());
  const std::uint64_t played = recorder_.last_serial() + (whole ? 0 : 1);
  recorder_.wait_until_idle();
  if (recorder_.ring().footprint() != 0) return recorder_.ring().save(path, played);
  return Error{path + ": there is nothing to save, since no frame has been recorded"};
}

bool Link::wait_for_recording(double seconds, std::uint64_t frames) {
  const Clock::time_point start = Clock::now();
  const Pause pause(tracer_);
  while (thread_.joinable() && !tracer_.records_for_console() &&
         Clock::now() - start < std::chrono::duration<double>(seconds)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    serve(frames);
  }
  return tracer_.records_for_console();
}

void Link::set_frames(std::uint64_t frames) {
  ended_frame_.store(frames, std::memory_order_relaxed);
  game_thread_.note_if_other();
  responder_.set_frames(frames);
  tracer_.set_frames(frames);
}

void Link::do_work(Work given) {
  VITRINE_ASSERT(holds_game(), "the Source is used only in a Turn");
  Work& work = work_ = std::move(given);
  if (std::exchange(served_session_, work.session) != work.session) {
    tracer_.set_breakpoints({}, work.version);
    tracer_.configure({});
  }
  if (work.record) tracer_.configure(*work.record);
  if (work.breakpoints) tracer_.set_breakpoints(*work.breakpoints, work.version);
  if (work.record || work.breakpoints || work.release_memory) tracer_.release_memory();
  mailbox_.set_tracing(tracer_.wants_frames(), tracer_.wants_steps());
  if (work.rewind) rewind(*work.rewind);
  work.rewind.reset();
  const bool edits = !work.edits.empty();
  if (edits) {
    tracer_.prepare_step(StepKind::console);
    tracer_.begin_step(StepKind::console, {});
  }
  responder_.serve(work);
  work = {};
  if (edits) tracer_.end_step(StepKind::console);
}

void Link::rewind(std::uint64_t serial) {
  const Result<std::string> unrestored = tracer_.rewind(serial);
  if (unrestored) {
    responder_.note_rewind();
    mailbox_.move_to_frame(responder_.frame());
  }
  std::string answer = unrestored ? wire::rewind_answer(*unrestored) : unrestored.error().message;
  mailbox_.deliver(work_.session, wire::ToConsole{wire::Rewound{std::move(answer)}});
}

bool Link::report_hits() {
  bool stops = false;
  bool traps = false;
  for (Tracer::Hit& hit : tracer_.take_hits()) {
    if (!mailbox_.report_hit(served_session_, std::move(hit.report))) continue;
    stops = true;
    traps = traps || hit.trap;
  }
  if (traps) trap_into_debugger();
  return stops;
}

void Link::stop_at_hits() {
  if (!tracer_.has_hits()) return;
  const Pause pause(tracer_);
  tracer_.interrupt_frame();
  if (report_hits()) mailbox_.stand_within_frame(responder_.frame(), serve_);
}

void Link::serve_idle_game() {
  if (!source_.try_lock_idle()) return;
  if (const Turn turn(*this); turn) mailbox_.serve_once(serve_);
  source_.unlock_idle();
}

void Link::sleep_for(Clock::duration duration) {
  const Clock::time_point end = Clock::now() + duration;
  while (!stop_ && Clock::now() < end) wait({}, false, waker_, end);
}

void Link::run(Start start) {
  wire::never_preempt();
  const Result<wire::Address> address = wire::parse_address(options_.address);
  if (!address) return warn(address.error().message);
  const Clock::time_point latest = Clock::now() + wait_for_first_frame;
  while (start == Start::after_first_frame && !stop_ && !mailbox_.game_has_called() &&
         Clock::now() < latest) {
    wait({}, false, waker_, latest);
  }

  for (Clock::duration pause = first_redial; !stop_;) {
    const Clock::time_point began = Clock::now();
    const bool refused = !call(*address);
    if (Clock::now() >= release_memory_at_) {
      release_memory_at_ = wire::never;
      mailbox_.change_work([](Work& work) { work.release_memory = true; });
    }
    // A link that drops at once, again and again, is dialled no faster than an absent console.
    const bool lasted = Clock::now() - began > slowest_redial;
    pause = lasted ? first_redial : std::min<Clock::duration>(2 * pause, slowest_redial);
    sleep_for(refused ? redial_after_refusal : pause);
  }
}

bool Link::call(const wire::Address& address) {
  const std::string console = "the console at " + to_string(address);
  Result<wire::Socket> socket = dial(address);
  if (!socket) {
    set_problem("cannot reach " + console + ": " + socket.error().message);
    return true;
  }
  wire::Channel channel(std::move(*socket));
  const Status greeted = wire::greet_console({channel, waker_, stop_, options_.token}, game_);
  if (greeted) {
    set_problem("lost " + console + ": " + converse(channel).message);
  } else if (channel.received() == 0 || channel.hung_up()) {
    // The console has just ended, or a tunnel has none behind it.
    set_problem("cannot reach " + console + ": " + greeted.error().message);
  } else {
    warn("no link to " + console + ": " + greeted.error().message);
    return false;
  }
  return true;
}

Result<std::vector<wire::Endpoint>> Link::look_up(const wire::Address& address) {
  if (address.host.find_first_not_of("0123456789.") == std::string::npos) return resolve(address);
  std::unique_lock lock(mutex_);
  if (stop_) return Error{"the Probe was closed"};
  looking_up_ = true;
  lock.unlock();
  Result<std::vector<wire::Endpoint>> endpoints = resolve(address);
  lock.lock();
  looking_up_ = false;
  if (stop_) return Error{"the Probe was closed"};
  return endpoints;
}

Result<wire::Socket> Link::dial(const wire::Address& address) {
  const Result<std::vector<wire::Endpoint>> endpoints = look_up(address);
  if (!endpoints) return endpoints.error();
  Status status;
  for (const wire::Endpoint& endpoint : *endpoints) {
    if (!endpoint.loopback() && options_.token.empty()) {
      status = Error{"a console on another machine needs a token; set VITRINE_TOKEN for both"};
      warn("cannot reach the console at " + to_string(address) + ": " + status.error().message);
      continue;
    }
    Result<wire::Socket> socket = wire::Socket::dial(endpoint);
    const Clock::time_point deadline = Clock::now() + connect_timeout;
    status = socket ? Error{"it does not answer"} : socket.error();
    while (socket && !stop_ && Clock::now() < deadline) {
      const wire::Readiness ready = wait(*socket, true, waker_, deadline);
      if (!ready.readable && !ready.writable) continue;
      status = socket->connected();
      if (status) return socket;
      break;
    }
  }
  return status.error();
}

Error Link::converse(wire::Channel& channel) {
  source_.console_attached(true);
  last_warning_.clear();
  in_session_ = true;
  set_problem({});
  const auto hold_session = [&] {
    return Session({channel, waker_, mailbox_, recorder_, game_, stop_, ends_at_misuse_, pulse_,
                    [this] { serve_idle_game(); }})
        .run();
  };
  Error cause = guarded(hold_session, [](std::string reason) { return Error{std::move(reason)}; });
  mailbox_.end_session();
  if (!leaving_) source_.console_attached(false);
  in_session_ = false;
  release_memory_at_ = Clock::now() + memory_outlasts_console;
  return cause;
}

}  // namespace vitrine::probing
