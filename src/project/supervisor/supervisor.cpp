#include "project/supervisor/supervisor.hpp"

namespace vitrine::project {
namespace {

using host_link::Clock;
using OrderKind = host_link::Order::Kind;

constexpr std::size_t most_fallbacks = 8;
constexpr std::chrono::milliseconds time_to_leave{500};
constexpr std::chrono::seconds time_to_quit{5};

}  // namespace

Status Supervisor::start(SharedFile library, const SharedFile& state) {
  auto host = HostProcess::start(options_.host, std::move(library));
  if (!host) {
    stop();
    return host.error();
  }
  begin(**host, state);
  // The host that was asked for its state will not answer.
  if (successor_ && !successor_->begun) successor_->from = {};
  seat(std::move(*host));
  return {};
}

void Supervisor::begin(HostProcess& host, const SharedFile& state) const {
  host.order({OrderKind::begin, state ? utf8_path(state->path()) : "", place_});
}

void Supervisor::seat(std::unique_ptr<HostProcess> host) {
  host_ = std::move(host);
  if (options_.on_new_host) options_.on_new_host();
}

void Supervisor::stop() {
  successor_.reset();
  predecessor_.reset();
  fallbacks_.clear();
  falling_back_to_.reset();
  seat(nullptr);
}

Ending Supervisor::quit() {
  drop_successor();
  host_->order({OrderKind::quit});
  const Time deadline = Clock::now() + time_to_quit;
  while (host_->trouble().empty() && Clock::now() < deadline)
    host_->listen(std::chrono::milliseconds(2));
  Ending ended = host_->finished() ? ending() : Ending{};
  stop();
  return ended;
}

Ending Supervisor::ending() const {
  return {host_->end() && host_->end()->succeeded(), options_.subject + ' ' + host_->trouble()};
}

std::optional<Ending> Supervisor::poll(std::chrono::milliseconds patience) {
  if (!host_) return std::nullopt;
  // First, so that all it printed before it saved comes before anything that its successor prints.
  host_->listen(patience);
  if (host_->report().place) place_ = host_->report().place;
  if (predecessor_) see_predecessor_off();
  if (std::optional<Ending> ended = mend_trouble()) return ended;
  if (const Status advanced = successor_ ? advance_successor() : Status{}; !advanced) {
    drop_successor();
    options_.say(LogLevel::error, advanced.error().message);
    if (!host_->hangs()) options_.say(LogLevel::info, "the last good code runs on");
    options_.on_hand_over(HandOver::failed);
  }
  return std::nullopt;
}

// ---- Handing over

Status Supervisor::hand_over(SharedFile library) {
  drop_successor();
  auto host = HostProcess::start(options_.host, std::move(library));
  if (!host) return host.error();
  successor_ = Successor{std::move(*host)};
  return {};
}

void Supervisor::drop_successor() {
  if (successor_ && successor_->from.state) host_->order({OrderKind::carry_on});
  successor_.reset();
}

Status Supervisor::advance_successor() {
  HostProcess& next = *successor_->host;
  next.listen();
  if (next.report().running) {
    take_over();
  } else if (const std::string trouble = next.trouble(); !trouble.empty()) {
    return Error{"the new code " + trouble +
                 (successor_->begun ? " on taking over the state" : " while loading")};
  } else if (next.report().ready && !successor_->begun) {
    return pass_state();
  }
  return {};
}

Status Supervisor::pass_state() {
  Fallback& from = successor_->from;
  const host_link::Report& report = host_->report();
  if (host_->hangs()) {
    // It has nothing to fall back on, or it would have done so. The game starts afresh.
    if (std::exchange(from, {}).state) host_->order({OrderKind::carry_on});
  } else if (!from.state) {
    if (!report.running) return {};
    const Result<SharedFile> file = files_.new_file(".vsnap");
    if (!file) return file.error();
    from = {host_->library(), *file, Clock::now()};
    host_->order({OrderKind::save, utf8_path(from.state->path())});
    return {};
  } else if (report.saved != utf8_path(from.state->path())) {
    const bool slow = Clock::now() - from.saved_at > std::chrono::seconds(1);
    if (slow && !std::exchange(successor_->told_of_waiting, true))
      options_.say(LogLevel::info, "waiting for the frame to end; resume the game if it is paused");
    return {};
  } else if (!report.save_problem.empty()) {
    return Error{"the state cannot be handed over: " + report.save_problem +
                 "; mend that, and start again"};
  }
  begin(*successor_->host, from.state);
  successor_->begun = true;
  return {};
}

void Supervisor::take_over() {
  Successor next = *std::exchange(successor_, std::nullopt);
  next.from.saved_at = Clock::now();
  if (next.from.state) fallbacks_.push_back(next.from);
  if (fallbacks_.size() > most_fallbacks) fallbacks_.pop_front();
  falling_back_to_.reset();
  host_->order({OrderKind::leave});
  predecessor_ = {std::move(host_), Clock::now() + time_to_leave,
                  next.from.state ? HandOver::with_state : HandOver::afresh};
  seat(std::move(next.host));
}

void Supervisor::see_predecessor_off() {
  predecessor_->host->pass_on_output();
  if (!predecessor_->host->end() && Clock::now() < predecessor_->deadline) return;
  const HandOver outcome = std::exchange(predecessor_, std::nullopt)->outcome;
  // Only now, so that the console takes it for the next run of the same game.
  host_->order({OrderKind::attach});
  options_.on_hand_over(outcome);
}

// ---- Falling back

std::optional<Ending> Supervisor::mend_trouble() {
  if (host_->finished()) return ending();
  if (falling_back_to_ && host_->report().running) finish_falling_back();
  const std::string trouble = host_->trouble();
  if (trouble.empty() || (fallbacks_.empty() && !falling_back_to_)) {
    if (host_->end()) return ending();
    // With nothing to fall back on, a game that hangs is left to come round.
    if (!std::exchange(warned_of_hang_, host_->hangs()) && host_->hangs())
      options_.say(LogLevel::warning, ending().text);
    return std::nullopt;
  }
  if (!falling_back_to_) {
    first_trouble_ = trouble;
    options_.say(LogLevel::error, "the new code " + trouble);
  }
  // A hand-over whose code fails this soon is not told of as a success.
  predecessor_.reset();
  if (!fallbacks_.empty()) {
    const Fallback good = fallbacks_.back();
    fallbacks_.pop_back();
    falling_back_to_ = good;
    if (start(good.library, good.state)) return std::nullopt;
  }
  return Ending{false,
                options_.subject + ' ' + first_trouble_ + ", and no earlier code would start"};
}

void Supervisor::finish_falling_back() {
  const Time saved_at = std::exchange(falling_back_to_, std::nullopt)->saved_at;
  const auto lost = std::chrono::ceil<std::chrono::seconds>(Clock::now() - saved_at);
  host_->order({OrderKind::attach});
  options_.say(LogLevel::warning, "going back to the state before that code was loaded; the last " +
                                      std::to_string(lost.count()) + " s of play are lost");
  options_.say(LogLevel::info, "back on the last good code and its state, as process " +
                                   std::to_string(host_->id()));
}

}  // namespace vitrine::project
