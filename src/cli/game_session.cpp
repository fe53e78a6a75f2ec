#include "cli/game_session.hpp"

#include <cmath>
#include <thread>
#include <utility>

#include "analysis/number.hpp"
#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "text/text.hpp"

namespace vitrine::cli {
namespace {

constexpr double default_patience_seconds = 30;
// A running game dials at least every 400 ms.
constexpr std::chrono::milliseconds time_for_all_to_dial{600};
constexpr std::chrono::milliseconds silence_check_period{100};

std::string seconds_text(std::chrono::milliseconds time) {
  return analysis::number_text(static_cast<double>(time.count()) / 1000) + " s";
}

std::string game_title(const hub::GameInfo& info) {
  const bool named_world = !info.world.empty() && info.world != info.name;
  return info.name + (named_world ? "/" + info.world : "") + " (pid " + std::to_string(info.pid) +
         ")";
}

bool is_called(const hub::GameInfo& info, const std::string& name) {
  return name.empty() || name == info.name || name == info.world ||
         name == info.name + "/" + info.world || name == std::to_string(info.pid) ||
         name == std::to_string(info.pid) + "/" + info.world;
}

}  // namespace

GameSession::GameSession(const Options& options, hub::Capability needed)
    : patience_(std::llround(std::ceil(options.timeout.value_or(default_patience_seconds) * 1000))),
      gives_up_(options.timeout.has_value()),
      hub_({.on_event = [this](const hub::Event& event) { on_event(event); }}) {
  require(hub_.listen(options.listen.empty() ? to_string(wire::Address{}) : options.listen));
  tell("listening on " + to_string(*hub_.address()));
  wait_for_game(options, gives_up_ ? Patience(patience_) : std::nullopt);
  if (needed == hub::Capability::editing) refuse_several_games(options);
  tell("connected to " + game_title(game_->info()));
  if (const std::optional<std::string> reason = game_->lacks(needed)) throw Failure{*reason};
}

void GameSession::wait_for_game(const Options& options, Patience patience) {
  std::vector<std::string> others;
  const auto found = [&] {
    others.clear();
    for (const std::shared_ptr<hub::Connection>& connection : hub_.connections()) {
      if (!connection->online()) continue;
      if (!is_called(connection->info(), options.game)) {
        others.push_back(game_title(connection->info()));
      } else if (!game_) {
        game_ = connection;
      }
    }
    return game_ != nullptr;
  };
  if (wait_until(found, patience)) return;
  const std::string address = to_string(*hub_.address());
  const std::string within = " within " + seconds_text(patience_);
  if (!others.empty()) {
    throw Failure{"no game called " + options.game + " connected" + within + ", only " +
                  text::join(others, " and ")};
  }
  throw Failure{"timed out: no game connected to " + address + within +
                "; start one that has a vitrine::Probe, with VITRINE_CONSOLE=" + address};
}

// Which game dials first is chance, and an edit must not be left to that.
void GameSession::refuse_several_games(const Options& options) {
  std::this_thread::sleep_for(time_for_all_to_dial);
  std::vector<std::string> titles;
  for (const std::shared_ptr<hub::Connection>& connection : hub_.connections()) {
    if (!connection->online() || !is_called(connection->info(), options.game)) continue;
    titles.push_back(game_title(connection->info()));
    game_ = connection;
  }
  if (titles.size() <= 1) return;
  throw Failure{"nothing was changed, since the edit could go to " + text::join(titles, " or ") +
                    "; choose with --game NAME, WORLD, PID or PID/WORLD",
                ExitStatus::wrong_call};
}

void GameSession::on_event(const hub::Event& event) {
  if (event.kind == hub::EventKind::problem) tell(event.message);
  if (event.kind == hub::EventKind::notice && event.connection->online()) {
    if (const std::string notice = event.connection->notice(); !notice.empty()) tell(notice);
  }
  const std::lock_guard lock(mutex_);
  ++events_;
  woken_.notify_all();
}

bool GameSession::wait_until(const std::function<bool()>& ready, Patience patience) {
  const auto deadline = hub::Clock::now() + patience.value_or(std::chrono::milliseconds());
  std::unique_lock lock(mutex_);
  for (;;) {
    const auto woken = [this, seen = events_] { return events_ != seen; };
    lock.unlock();
    if (ready()) return true;
    lock.lock();
    if (!patience) {
      woken_.wait(lock, woken);
    } else if (!woken_.wait_until(lock, deadline, woken) || hub::Clock::now() > deadline) {
      return false;
    }
  }
}

void GameSession::await(const std::function<bool()>& ready) {
  if (!wait_until([&] { return ready() || !game_->online(); }, patience_)) {
    throw Failure{"the game did not answer within " + seconds_text(patience_)};
  }
  if (!ready()) throw Failure{"the game has gone: " + game_->notice()};
}

bool GameSession::follow_until(const std::function<bool()>& ready) {
  bool done = false;
  const auto over = [&] { return (done = ready()) || !game_->online(); };
  while (!wait_until(over, gives_up_ ? Patience(silence_check_period) : std::nullopt)) {
    const std::optional<hub::Clock::time_point> since = game_->silent_since();
    if (since && hub::Clock::now() - *since >= patience_) {
      throw Failure{"timed out: the game has been silent for over " + seconds_text(patience_)};
    }
  }
  return done;
}

hub::Capture GameSession::take_snapshot() {
  hub::Capture capture = require(game_->take_snapshot(patience_));
  capture.snapshot = with_notes_told(std::move(capture.snapshot));
  return capture;
}

wire::EditResult GameSession::edit(wire::Edit edit) {
  game_->edit(std::move(edit), [this](const wire::EditResult& result) {
    const std::lock_guard lock(mutex_);
    answer_ = result;
    ++events_;
    woken_.notify_all();
  });
  std::optional<wire::EditResult> result;
  await([&] {
    const std::lock_guard lock(mutex_);
    if (answer_) result = std::exchange(answer_, std::nullopt);
    return result.has_value();
  });
  if (!result->applied) throw Failure{result->message};
  if (!result->message.empty()) tell(result->message);
  return *result;
}

}  // namespace vitrine::cli
