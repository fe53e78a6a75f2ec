#include "console/hub/connection.hpp"

#include "base/lists.hpp"
#include "base/text/text.hpp"

#include <algorithm>
#include <exception>
#include <unordered_set>
#include <utility>

namespace vitrine::hub {
namespace {

constexpr std::chrono::milliseconds progress_period{30};
constexpr std::chrono::minutes statistics_window{10};
constexpr std::size_t max_statistics_samples = 6000;
constexpr std::size_t max_log_lines = 10'000;
constexpr std::size_t max_log_text = 8192;

bool changes_the_game(Capability capability) {
  using enum Capability;
  return capability == editing || capability == pausing || capability == system_control ||
         capability == breakpoints || capability == rewind;
}

}  // namespace

Entity entity_named_in(const wire::Misuse& misuse) {
  const std::string_view message = misuse.message;
  const std::size_t start = std::min(message.find('#'), message.size());
  const std::size_t end = message.find_first_not_of("#0123456789v", start);
  return text::parse_entity(message.substr(start, end - start)).value_or(Entity{});
}

Connection::Connection(std::uint64_t id, std::unique_ptr<Peer> peer,
                       std::shared_ptr<EventGate> events, std::shared_ptr<WatchMemory> watch_memory)
    : id_(id),
      info_(peer->info()),
      events_(std::move(events)),
      watch_memory_(std::move(watch_memory)),
      past_({[this](Capability capability) { return lacks(capability); },
             [this](wire::ToGame request) { post(std::move(request)); },
             [this](EventKind kind, std::string message) { announce(kind, std::move(message)); }}),
      peer_(std::move(peer)) {
  std::vector<Watch> inherited = watch_memory_->take(info_);
  // A list that this game's protocol cannot carry is left behind.
  if (!inherited.empty()) (void)replace_watches(std::move(inherited));
}

void Connection::announce(EventKind kind, std::string message) {
  events_->emit_event({kind, shared_from_this(), std::move(message)});
}

void Connection::converse() {
  announce(EventKind::connected);
  std::string cause;
  try {
    cause = peer_->run(*this);
  } catch (const std::exception& error) {
    cause = std::string("the console could not take what it sent: ") + error.what();
  }

  Lock lock(mutex_);
  std::unique_ptr<Peer> peer = std::move(peer_);
  const bool vanished = vanished_ = peer->vanished();
  if (misuse_ && vanished) cause = "the game ended at a misuse";
  notice_ = cause;
  silent_since_.reset();
  if (!watches_.empty()) watch_memory_->remember(info_, watches_);
  run_state_ = {.frame = run_state_.frame};
  const bool interrupted = progress_.active;
  const std::string failure = info_.name + " went away during the snapshot: " + cause;
  if (interrupted) end_request(Error{failure});
  advance_edits(std::move(lock), {});
  peer.reset();
  past_.on_link_ended(vanished);
  if (interrupted) announce(EventKind::snapshot_failed, failure);
  announce(EventKind::disconnected, cause);
}

void Connection::close() {
  const Lock lock(mutex_);
  if (peer_) peer_->close();
}

bool Connection::online() const {
  const Lock lock(mutex_);
  return peer_ != nullptr;
}

std::optional<std::string> Connection::missing(Capability capability) const {
  if (!peer_) return info_.name + " has gone: " + notice_;
  if (misuse_ && changes_the_game(capability)) return to_string(*misuse_);
  const auto found = info_.missing.find(capability);
  if (found == info_.missing.end()) return std::nullopt;
  return found->second;
}

std::optional<std::string> Connection::lacks(Capability capability) const {
  const Lock lock(mutex_);
  return missing(capability);
}

void Connection::on_notice(std::string text, std::optional<Clock::time_point> silent_since) {
  Lock lock(mutex_);
  if (text == notice_) return;
  notice_ = std::move(text);
  silent_since_ = silent_since;
  lock.unlock();
  announce(EventKind::notice);
}

void Connection::post(wire::ToGame request) {
  const Lock lock(mutex_);
  if (peer_) peer_->post(std::move(request));
}

Status Connection::on_report(wire::ToConsole report) {
  using namespace wire;
  if (auto* bytes = std::get_if<RecordingBytes>(&report)) return past_.on_bytes(*bytes);
  if (auto* last = std::get_if<LastFrame>(&report)) past_.on_last_frame(*last);
  if (auto* hit = std::get_if<BreakpointHit>(&report)) past_.on_hit(std::move(*hit));
  if (auto* rewound = std::get_if<Rewound>(&report)) announce(EventKind::rewound, rewound->problem);
  if (auto* statistics = std::get_if<Statistics>(&report)) on_statistics(*statistics);
  if (auto* matches = std::get_if<Matches>(&report)) on_matches(std::move(*matches));
  if (auto* log = std::get_if<wire::Log>(&report)) on_log(std::move(log->lines));
  if (auto* result = std::get_if<EditResult>(&report)) on_edit(std::move(*result));
  if (auto* state = std::get_if<RunState>(&report)) {
    publish(run_state_, std::move(*state), EventKind::run_state);
  }
  if (auto* systems = std::get_if<SystemsReport>(&report)) {
    publish(systems_, std::make_shared<const SystemsReport>(std::move(*systems)),
            EventKind::systems);
  }
  if (auto* misuse = std::get_if<wire::Misuse>(&report)) {
    past_.on_misuse(*misuse);
    publish(misuse_, std::optional(std::move(*misuse)), EventKind::misuse);
  }
  return {};
}

// Snapshots

bool Connection::awaits(std::uint64_t request) const {
  return progress_.active && request == last_request_;
}

void Connection::end_request(Status outcome) {
  progress_ = {};
  last_ended_ = last_request_;
  last_outcome_ = std::move(outcome);
  snapshot_news_.notify_all();
}

void Connection::request_snapshot() {
  Lock lock(mutex_);
  if (progress_.active) return;
  ++last_request_;
  if (const std::optional<std::string> reason = missing(Capability::snapshots)) {
    end_request(Error{*reason});
    lock.unlock();
    return announce(EventKind::snapshot_failed, *reason);
  }
  progress_.active = true;
  requested_at_ = last_progress_at_ = Clock::now();
  peer_->request_snapshot(last_request_);
  lock.unlock();
  announce(EventKind::progress);
}

void Connection::cancel_snapshot() {
  Lock lock(mutex_);
  if (!progress_.active) return;
  peer_->cancel_snapshot(last_request_);
  end_request(Error{"the snapshot was cancelled"});
  lock.unlock();
  announce(EventKind::progress);
}

Result<Capture> Connection::take_snapshot(std::chrono::milliseconds patience) {
  patience = std::min<std::chrono::milliseconds>(patience, std::chrono::hours(24 * 365));
  request_snapshot();
  Lock lock(mutex_);
  const std::uint64_t request = last_request_;
  while (last_ended_ < request && Clock::now() < last_progress_at_ + patience) {
    snapshot_news_.wait_until(lock, last_progress_at_ + patience);
  }
  if (last_ended_ >= request) {
    if (!last_outcome_) return last_outcome_.error();
    return *capture_;
  }
  const std::string cause = notice_.empty() ? "" : ": " + notice_;
  lock.unlock();
  cancel_snapshot();
  return Error{info_.name + " sent no snapshot in time" + cause};
}

void Connection::on_progress(std::uint64_t request, std::uint64_t done, std::uint64_t total) {
  Lock lock(mutex_);
  if (!awaits(request)) return;
  progress_.done = done;
  progress_.total = total;
  last_progress_at_ = Clock::now();
  if (last_progress_at_ < progress_announced_at_ + progress_period) return;
  progress_announced_at_ = last_progress_at_;
  lock.unlock();
  announce(EventKind::progress);
}

void Connection::on_preview(std::uint64_t request, Snapshot rows, std::uint64_t entities) {
  Lock lock(mutex_);
  if (!awaits(request)) return;
  progress_.preview = std::make_shared<const Snapshot>(std::move(rows));
  progress_.entities = entities;
  lock.unlock();
  announce(EventKind::preview);
}

void Connection::on_snapshot(std::uint64_t request, Result<Capture> capture) {
  Lock lock(mutex_);
  if (!awaits(request)) return;
  if (!capture) {
    end_request(capture.error());
    lock.unlock();
    return announce(EventKind::snapshot_failed, capture.error().message);
  }
  capture->timings.total_ms =
      std::chrono::duration<double, std::milli>(Clock::now() - requested_at_).count();
  auto replaced = std::exchange(capture_, std::make_shared<const Capture>(std::move(*capture)));
  end_request({});
  lock.unlock();
  announce(EventKind::snapshot);
}

// Feeds

void Connection::follow(Capability capability, Feed feed, bool on,
                        const std::vector<Entity>& entities) {
  Lock lock(mutex_);
  if (missing(capability)) return;
  const Status status = peer_->follow(feed, on, entities);
  lock.unlock();
  if (!status) on_problem(status.error().message);
}

void Connection::follow_rows(std::vector<Entity> entities) {
  if (entities.size() > max_followed_entities) entities.resize(max_followed_entities);
  sort_unique(entities);
  follow(Capability::live_rows, Feed::rows, true, entities);
}

void Connection::stop_following_rows() { follow(Capability::live_rows, Feed::rows, false); }
void Connection::follow_statistics(bool on) {
  follow(Capability::statistics, Feed::statistics, on);
}
void Connection::follow_systems(bool on) { follow(Capability::systems, Feed::systems, on); }

void Connection::follow_matches(std::optional<wire::Predicate> where) {
  const Lock lock(mutex_);
  matches_.reset();
  if (missing(Capability::live_matches)) return;
  const bool on = where.has_value();
  peer_->post(wire::FollowMatches{on, ++last_query_, on ? std::move(*where) : wire::Predicate()});
}

void Connection::on_matches(wire::Matches matches) {
  Lock lock(mutex_);
  if (matches.serial != last_query_) return;
  matches_ = std::make_shared<const wire::Matches>(std::move(matches));
  lock.unlock();
  announce(EventKind::matches);
}

Status Connection::replace_watches(std::vector<Watch> watches) {
  if (watches.size() > max_followed_entities) {
    return Error{"a watch list holds at most " + std::to_string(max_followed_entities) +
                 " entities"};
  }
  if (!missing(Capability::watches)) {
    Status status = peer_->follow(Feed::watches, !watches.empty(), sorted_entities(watches));
    if (!status) return status;
  }
  watches_ = std::move(watches);
  if (!peer_) watch_memory_->remember(info_, watches_);
  return {};
}

Status Connection::watch(std::span<const Entity> entities) {
  Lock lock(mutex_);
  if (peer_ && missing(Capability::watches)) return Error{*missing(Capability::watches)};
  std::vector<Watch> watches = watches_;
  std::unordered_set<Entity> known{Entity{}};
  for (const Watch& watch : watches) known.insert(watch.entity);
  for (const Entity entity : entities) {
    if (watches.size() > max_followed_entities) break;
    if (known.insert(entity).second) watches.push_back({entity});
  }
  if (Status status = replace_watches(std::move(watches)); !status) return status;
  lock.unlock();
  announce(EventKind::watches);
  return {};
}

void Connection::unwatch(std::span<const Entity> entities) {
  const std::unordered_set<Entity> dropped(entities.begin(), entities.end());
  Lock lock(mutex_);
  std::vector<Watch> watches = watches_;
  std::erase_if(watches, [&](const Watch& watch) { return dropped.contains(watch.entity); });
  (void)replace_watches(std::move(watches));  // A shorter list always fits.
  lock.unlock();
  announce(EventKind::watches);
}

void Connection::on_rows(Feed feed, std::vector<Entity> entities, Snapshot rows) {
  if (feed == Feed::rows) {
    auto live = std::make_shared<const LiveRows>(LiveRows{std::move(entities), std::move(rows)});
    return publish(rows_, std::move(live), EventKind::rows);
  }
  const std::map<Entity, Watch> updated = updated_watches(watches(), entities, std::move(rows));
  Lock lock(mutex_);
  for (Watch& watch : watches_) {
    const auto found = updated.find(watch.entity);
    if (found == updated.end()) continue;
    watch = found->second;
  }
  lock.unlock();
  announce(EventKind::watches);
}

std::vector<StatisticsSample> Connection::statistics() const {
  const Lock lock(mutex_);
  return {statistics_.begin(), statistics_.end()};
}

void Connection::on_statistics(const wire::Statistics& statistics) {
  Lock lock(mutex_);
  statistics_.push_back({Clock::now(), statistics});
  while (statistics_.size() > max_statistics_samples ||
         statistics_.back().time - statistics_.front().time > statistics_window) {
    statistics_.pop_front();
  }
  lock.unlock();
  announce(EventKind::statistics);
}

LogLines Connection::log(std::uint64_t first) const {
  const Lock lock(mutex_);
  const std::uint64_t next = log_first_ + log_.size();
  const auto skipped =
      static_cast<std::ptrdiff_t>(std::clamp(first, log_first_, next) - log_first_);
  return {{log_.begin() + skipped, log_.end()}, next};
}

void Connection::on_log(std::vector<wire::LogLine> lines) {
  for (wire::LogLine& line : lines) {
    line.level = std::min(line.level, LogLevel::error);
    if (line.text.size() > max_log_text) line.text = line.text.substr(0, max_log_text);
  }
  Lock lock(mutex_);
  for (wire::LogLine& line : lines) log_.push_back(std::move(line));
  for (; log_.size() > max_log_lines; ++log_first_) log_.pop_front();
  lock.unlock();
  announce(EventKind::log);
}

// Control

void Connection::run(wire::RunCommand command) {
  const bool by_system = command == wire::RunCommand::step_system;
  const Lock lock(mutex_);
  if (!missing(by_system ? Capability::system_control : Capability::pausing)) {
    peer_->post(wire::Run{command});
  }
}

void Connection::switch_system(std::string name, bool on) {
  const Lock lock(mutex_);
  if (!missing(Capability::system_control)) peer_->post(wire::SwitchSystem{std::move(name), on});
}

void Connection::edit(wire::Edit change, std::uint64_t gesture, EditHandler done) {
  submit(EditHistory::make_request(std::move(change), gesture, std::move(done)));
}

void Connection::undo(EditHandler done) {
  submit({.action = EditHistory::Action::undo, .handlers = {std::move(done)}});
}

void Connection::redo(EditHandler done) {
  submit({.action = EditHistory::Action::redo, .handlers = {std::move(done)}});
}

HistoryState Connection::history() const {
  const Lock lock(mutex_);
  return history_.state();
}

void Connection::submit(EditHistory::Request request) {
  Lock lock(mutex_);
  history_.enqueue(std::move(request));
  advance_edits(std::move(lock), {});
}

void Connection::on_edit(wire::EditResult result) {
  Lock lock(mutex_);
  std::vector<EditHistory::Answer> answers;
  history_.complete(std::move(result), answers);
  advance_edits(std::move(lock), std::move(answers));
}

void Connection::advance_edits(Lock lock, std::vector<EditHistory::Answer> answers) {
  if (const std::optional<std::string> reason = missing(Capability::editing)) {
    history_.abandon(*reason, answers);
  } else if (std::optional<wire::EditRequest> next = history_.next(answers)) {
    const auto* set = std::get_if<wire::SetField>(&next->edit);
    if (set && set->more_follows) peer_->post(wire::EditIsPart{});
    peer_->post(std::move(*next));
  }
  lock.unlock();
  for (const EditHistory::Answer& answer : answers) {
    for (const EditHandler& handler : answer.handlers) {
      if (handler) handler(answer.result);
    }
    announce(EventKind::edited, answer.result.message);
  }
}

}  // namespace vitrine::hub
