#include "console/hub/game_connection.hpp"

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

GameConnection::GameConnection(std::uint64_t id, std::unique_ptr<Peer> peer,
                               std::shared_ptr<EventGate> events,
                               std::shared_ptr<WatchMemory> watch_memory)
    : id_(id),
      info_(peer->info()),
      events_(std::move(events)),
      watch_memory_(std::move(watch_memory)),
      past_({[this](Capability capability) { return lacks(capability); },
             [this](wire::ToGame request) { travel(std::move(request)); },
             [this](EventKind kind, std::string message) { announce(kind, std::move(message)); }}),
      peer_(std::move(peer)) {
  std::vector<Watch> inherited = watch_memory_->take(info_);
  // A list that this game's protocol cannot carry is left behind.
  if (!inherited.empty()) (void)replace_watches(std::move(inherited));
}

void GameConnection::announce(EventKind kind, std::string message) {
  events_->emit_event({kind, shared_from_this(), std::move(message)});
}

void GameConnection::converse() {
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

void GameConnection::close() {
  const Lock lock(mutex_);
  if (peer_) peer_->close();
}

bool GameConnection::online() const {
  const Lock lock(mutex_);
  return peer_ != nullptr;
}

std::optional<std::string> GameConnection::missing(Capability capability) const {
  if (!peer_) return info_.name + " has gone: " + notice_;
  if (misuse_ && changes_the_game(capability)) return to_string(*misuse_);
  const auto found = info_.missing.find(capability);
  if (found == info_.missing.end()) return std::nullopt;
  return found->second;
}

std::optional<std::string> GameConnection::lacks(Capability capability) const {
  const Lock lock(mutex_);
  return missing(capability);
}

void GameConnection::set_notice(std::string text, std::optional<Clock::time_point> silent_since) {
  Lock lock(mutex_);
  if (text == notice_) return;
  notice_ = std::move(text);
  silent_since_ = silent_since;
  lock.unlock();
  announce(EventKind::notice);
}

void GameConnection::travel(wire::ToGame request) {
  const Lock lock(mutex_);
  if (peer_) peer_->travel(std::move(request));
}

void GameConnection::on_rewound(std::string problem) {
  announce(EventKind::rewound, std::move(problem));
}

void GameConnection::on_misuse(wire::Misuse misuse) {
  past_.on_misuse(misuse);
  publish(misuse_, std::optional(std::move(misuse)), EventKind::misuse);
}

// Snapshots

bool GameConnection::awaits(std::uint64_t request) const {
  return progress_.active && request == last_request_;
}

void GameConnection::end_request(Status outcome) {
  progress_ = {};
  last_ended_ = last_request_;
  last_outcome_ = std::move(outcome);
  snapshot_news_.notify_all();
}

void GameConnection::request_snapshot() {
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

void GameConnection::cancel_snapshot() {
  Lock lock(mutex_);
  if (!progress_.active) return;
  peer_->cancel_snapshot(last_request_);
  end_request(Error{"the snapshot was cancelled"});
  lock.unlock();
  announce(EventKind::progress);
}

Result<Capture> GameConnection::take_snapshot(std::chrono::milliseconds patience) {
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

void GameConnection::on_progress(std::uint64_t request, std::uint64_t done, std::uint64_t total) {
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

void GameConnection::on_preview(std::uint64_t request, Snapshot rows, std::uint64_t entities) {
  Lock lock(mutex_);
  if (!awaits(request)) return;
  progress_.preview = std::make_shared<const Snapshot>(std::move(rows));
  progress_.entities = entities;
  lock.unlock();
  announce(EventKind::preview);
}

void GameConnection::on_snapshot(std::uint64_t request, Result<Capture> capture) {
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

void GameConnection::follow(Capability capability, Feed feed, bool on,
                            const std::vector<Entity>& entities) {
  Lock lock(mutex_);
  if (missing(capability)) return;
  const Status status = peer_->follow(feed, on, entities);
  lock.unlock();
  if (!status) on_problem(status.error().message);
}

void GameConnection::follow_rows(std::vector<Entity> entities) {
  if (entities.size() > max_followed_entities) entities.resize(max_followed_entities);
  std::sort(entities.begin(), entities.end());
  entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
  follow(Capability::live_rows, Feed::rows, true, entities);
}

void GameConnection::stop_following_rows() { follow(Capability::live_rows, Feed::rows, false); }
void GameConnection::follow_statistics(bool on) {
  follow(Capability::statistics, Feed::statistics, on);
}
void GameConnection::follow_systems(bool on) { follow(Capability::systems, Feed::systems, on); }

Status GameConnection::replace_watches(std::vector<Watch> watches) {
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

Status GameConnection::watch(std::span<const Entity> entities) {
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

void GameConnection::unwatch(std::span<const Entity> entities) {
  const std::unordered_set<Entity> dropped(entities.begin(), entities.end());
  Lock lock(mutex_);
  std::vector<Watch> watches = watches_;
  std::erase_if(watches, [&](const Watch& watch) { return dropped.contains(watch.entity); });
  (void)replace_watches(std::move(watches));  // A shorter list always fits.
  lock.unlock();
  announce(EventKind::watches);
}

void GameConnection::on_rows(Feed feed, std::vector<Entity> entities, Snapshot rows) {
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

std::vector<StatisticsSample> GameConnection::statistics() const {
  const Lock lock(mutex_);
  return {statistics_.begin(), statistics_.end()};
}

void GameConnection::on_statistics(wire::Statistics statistics) {
  Lock lock(mutex_);
  statistics_.push_back({Clock::now(), statistics});
  while (statistics_.size() > max_statistics_samples ||
         statistics_.back().time - statistics_.front().time > statistics_window) {
    statistics_.pop_front();
  }
  lock.unlock();
  announce(EventKind::statistics);
}

void GameConnection::on_systems(wire::SystemsReport report) {
  publish(systems_, std::make_shared<const wire::SystemsReport>(std::move(report)),
          EventKind::systems);
}

LogLines GameConnection::log(std::uint64_t first) const {
  const Lock lock(mutex_);
  const std::uint64_t next = log_first_ + log_.size();
  const auto skipped =
      static_cast<std::ptrdiff_t>(std::clamp(first, log_first_, next) - log_first_);
  return {{log_.begin() + skipped, log_.end()}, next};
}

void GameConnection::on_log(std::vector<wire::LogLine> lines) {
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

void GameConnection::run(wire::RunCommand command) {
  const bool by_system = command == wire::RunCommand::step_system;
  const Lock lock(mutex_);
  if (!missing(by_system ? Capability::system_control : Capability::pausing)) {
    peer_->command(command);
  }
}

void GameConnection::switch_system(std::string name, bool on) {
  const Lock lock(mutex_);
  if (!missing(Capability::system_control)) peer_->switch_system(std::move(name), on);
}

void GameConnection::on_run_state(wire::RunState state) {
  publish(run_state_, std::move(state), EventKind::run_state);
}

void GameConnection::edit(wire::Edit edit, EditHandler done) {
  submit(EditHistory::make_request(std::move(edit), 0, std::move(done)));
}

void GameConnection::edit(wire::Edit edit, std::uint64_t gesture, EditHandler done) {
  submit(EditHistory::make_request(std::move(edit), gesture, std::move(done)));
}

void GameConnection::undo(EditHandler done) {
  submit({.action = EditHistory::Action::undo, .handlers = {std::move(done)}});
}

void GameConnection::redo(EditHandler done) {
  submit({.action = EditHistory::Action::redo, .handlers = {std::move(done)}});
}

HistoryState GameConnection::history() const {
  const Lock lock(mutex_);
  return history_.state();
}

void GameConnection::submit(EditHistory::Request request) {
  Lock lock(mutex_);
  history_.enqueue(std::move(request));
  advance_edits(std::move(lock), {});
}

void GameConnection::on_edit(wire::EditResult result) {
  Lock lock(mutex_);
  std::vector<EditHistory::Answer> answers;
  history_.complete(std::move(result), answers);
  advance_edits(std::move(lock), std::move(answers));
}

void GameConnection::advance_edits(Lock lock, std::vector<EditHistory::Answer> answers) {
  if (const std::optional<std::string> reason = missing(Capability::editing)) {
    history_.abandon(*reason, answers);
  } else if (std::optional<EditHistory::Outgoing> next = history_.next(answers)) {
    peer_->apply(std::move(next->edit), next->wants_receipt);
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
