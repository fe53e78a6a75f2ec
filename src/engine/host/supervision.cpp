#include "engine/host/supervision.hpp"

#ifdef __linux__
#include <fcntl.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "engine/host/editor_host.hpp"
#include "engine/host/player.hpp"
#include "game/wire/process.hpp"

namespace vitrine::host {
namespace {

using LinkClock = host_link::Clock;
using host_link::Order;
using host_link::Report;

// Each may take this many times as long as a frame may.
constexpr double load_allowance = 2;
constexpr double start_allowance = 6;  // to open a window and load a scene

// How long the game's thread has been ready to run, with no processor for it. Only Linux tells.
double seconds_kept_from_running() {
  std::uint64_t nanoseconds = 0;
#if defined(__linux__)
  const int file = ::open("/proc/self/schedstat", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  char text[80];
  const char* const end = text + std::max<ssize_t>(::read(file, text, sizeof text), 0);
  ::close(file);
  const char* const space = std::find(static_cast<const char*>(text), end, ' ');
  if (space != end) std::from_chars(space + 1, end, nanoseconds);
#endif
  return static_cast<double>(nanoseconds) / 1e9;
}

}  // namespace

Supervision::Supervision(std::unique_ptr<host_link::Link> link, double patience)
    : link_(std::move(link)), patience_(patience) {
  handlers_.on<Order>([this](const Order& order) { obey(order); });
  expect_progress(load_allowance);
  if (patience > 0) wire::start_background_thread("host watchdog", [this] { watch(); }).detach();
}

void Supervision::take_messages(LinkClock::time_point deadline) {
  constexpr std::chrono::milliseconds longest{128};
  std::optional<host_link::Message> message = link_->receive(deadline);
  if (!message) return;
  for (const LinkClock::time_point began = LinkClock::now(); message; message = link_->receive()) {
    handlers_.deliver(*message);
    // A stream of changes must not keep the picture from following them.
    if (LinkClock::now() - began > longest) break;
  }
}

void Supervision::stand_by(Game& game) {
  game_ = &game;
  expect_progress(0);
  report([](Report& all) { all.running = true; });
}

Status Supervision::run_game(Game& game, const GameLoop& loop) {
  const auto a_while = [] { return LinkClock::now() + std::chrono::seconds(1); };
  game_ = &game;
  loop_ = &loop;
  expect_progress(0);
  report([](Report& all) { all.ready = true; });
  // One at a time, since what follows the order is for a game that has begun.
  while (!begin_) {
    if (const auto message = link_->receive(a_while())) handlers_.deliver(*message);
  }

  expect_progress(start_allowance);
  Engine& engine = game.engine();
  if (const auto& at = begin_->place)
    engine.set_window_place({(*at)[0], (*at)[1], (*at)[2], (*at)[3]});
  if (begin_->file.empty()) attach_probe();
  Status started = begin_->file.empty() ? engine.start() : engine.resume(begin_->file);
  while (started && !quits_) {
    in_frame_ = true;
    const GameLoop::Due due = loop.frame();
    in_frame_ = false;
    if (!due) break;
    if (!report_.running) report([](Report& all) { all.running = true; });
    report_place();
    do {
      take_messages(stands_ ? a_while() : *due);
    } while (!quits_ && (stands_ || LinkClock::now() < *due));
    expect_progress(1);
  }
  expect_progress(0);
  excuse(nullptr);
  if (started) report([](Report& all) { all.finished = true; });
  link_->flush();
  return started;
}

void Supervision::obey(const Order& order) {
  switch (order.kind) {
    case Order::Kind::begin:
      begin_ = order;
      break;
    case Order::Kind::attach:
      return attach_probe();
    case Order::Kind::save:
      return save(order.file);
    case Order::Kind::carry_on:
      stands_ = false;
      break;
    case Order::Kind::quit:
      quits_ = true;
      break;
    case Order::Kind::leave:
      // The console hears a goodbye, unless the Probe is in use. Nothing else needs tidying, and
      // the old window should go at once.
      excuse(nullptr);
      if (!in_frame_) game_->detach_probe();
      std::_Exit(0);
  }
}

void Supervision::attach_probe() {
  if (loop_ != nullptr && probe_ == nullptr) excuse(loop_->attach_probe());
}

void Supervision::save(const std::string& file) {
  expect_progress(0);
  const Status saved = game_->engine().world().save(file);
  stands_ = static_cast<bool>(saved);
  std::fflush(stdout);
  report([&](Report& all) {
    all.saved = file;
    all.save_problem = saved.error().message;
  });
}

// As it changes, so that the window also comes back to its place after a crash.
void Supervision::report_place() {
  const std::optional<WindowPlace> window = game_->engine().window_place();
  if (!window) return;
  const std::array place{window->x, window->y, window->width, window->height};
  if (report_.place != place) report([&](Report& all) { all.place = place; });
}

void Supervision::report(const std::function<void(Report&)>& change) {
  const std::lock_guard lock(mutex_);
  change(report_);
  send(report_);
}

void Supervision::expect_progress(double allowance) {
  const std::lock_guard lock(mutex_);
  limit_ = patience_ * allowance;
  waited_ = 0;
  if (std::exchange(report_.hung_for, 0) > 0) send(report_);
}

void Supervision::excuse(const Probe* probe) {
  const std::lock_guard lock(mutex_);
  probe_ = probe;
}

// It counts its own ticks and not the clock's, so that a debugger's stop is no hang. Nor is the
// time that other programs had the processor. Waiting for a lock does count.
void Supervision::watch() {
  constexpr std::chrono::duration<double> tick{0.05};
  for (double kept_waiting = seconds_kept_from_running();;) {
    std::this_thread::sleep_for(tick);
    const double before = std::exchange(kept_waiting, seconds_kept_from_running());
    const std::lock_guard lock(mutex_);
    waited_ = std::max(0.0, waited_ + tick.count() - std::max(0.0, kept_waiting - before));
    if (probe_ != nullptr && probe_->holds_game()) waited_ = 0;
    if (limit_ <= 0 || waited_ <= limit_ || report_.hung_for > 0) continue;
    report_.hung_for = limit_;
    send(report_);
  }
}

Status serve_supervisor(const Arguments& arguments) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  auto link = host_link::Link::dial(wire::environment_variable(host_link::invitation_variable),
                                    {.on_close = [] { std::_Exit(1); }});
  if (!link) return link.error();
  // Never destroyed: the game's own static objects may hang as they go.
  static Supervision& supervision = *new Supervision(std::move(*link), arguments.patience);
  Status outcome = arguments.editor
                       ? serve_editor(supervision, arguments.game)
                       : play(arguments, std::bind_front(&Supervision::run_game, &supervision));
  supervision.link().flush();
  return outcome;
}

}  // namespace vitrine::host
