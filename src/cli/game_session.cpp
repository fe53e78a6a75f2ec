#include "cli/game_session.hpp"

#include <cmath>
#include <thread>
#include <utility>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "console/hub/time_travel.hpp"
#include "console/query/cells.hpp"

namespace vitrine::cli {
namespace {

constexpr double default_patience_seconds = 30;
// A running game dials at least every 400 ms.
constexpr std::chrono::milliseconds time_for_all_to_dial{600};
constexpr std::chrono::seconds time_for_a_frame{3};
constexpr std::chrono::milliseconds silence_check_period{100};

std::string seconds_text(std::chrono::milliseconds time) {
  return number_text(static_cast<double>(time.count()) / 1000) + " s";
}

std::string game_title(const hub::GameInfo& info) {
  const bool named_world = !info.world.empty() && info.world != info.name;
  return info.name + (named_world ? "/" + info.world : "") + " (pid " + std::to_string(info.pid) +
         ")";
}

void tell_misuse(const hub::GameInfo& game, const wire::Misuse& misuse) {
  tell(game_title(game) + " has stopped at a misuse, after frame " + std::to_string(misuse.frame));
  tell("  message    " + misuse.message);
  tell("  system     " + (misuse.system.empty() ? "(outside any system)" : misuse.system));
  tell("  last edit  " + (misuse.last_edit.empty() ? "none" : misuse.last_edit));
}

bool is_called(const hub::GameInfo& info, const std::string& name) {
  return name.empty() || name == info.name || name == info.world ||
         name == info.name + "/" + info.world || name == std::to_string(info.pid) ||
         name == std::to_string(info.pid) + "/" + info.world;
}

}  // namespace

JsonObject& add_misuse(JsonObject& json, const std::optional<wire::Misuse>& misuse) {
  if (!misuse) return json;
  return json.raw("misuse", JsonObject()
                                .text("message", misuse->message)
                                .text("system", misuse->system)
                                .count("frame", misuse->frame)
                                .text("last_edit", misuse->last_edit)
                                .line());
}

GameSession::GameSession(const Options& options, hub::Capability needed)
    : programs_(programs_for(options)),
      patience_(std::llround(std::ceil(options.timeout.value_or(default_patience_seconds) * 1000))),
      gives_up_(options.timeout.has_value()),
      hub_({.on_event = [this](const hub::Event& event) { on_event(event); }}) {
  require(hub_.listen(options.listen.empty() ? to_string(wire::Address{}) : options.listen));
  tell("listening on " + to_string(*hub_.address()));
  wait_for_game(options, gives_up_ ? Patience(patience_) : std::nullopt);
  if (needed == hub::Capability::editing || needed == hub::Capability::rewind)
    refuse_several_games(options);
  tell("connected to " + game_title(game_->info()));
  const std::optional<std::string> reason = game_->lacks(needed);
  if (reason) throw Failure{game_->misuse() ? misuse_error().message : *reason};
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
  throw wrong_call("nothing was changed, since the edit could go to " + text::join(titles, " or ") +
                   "; choose with --game NAME, WORLD, PID or PID/WORLD");
}

void GameSession::on_event(const hub::Event& event) {
  if (event.kind == hub::EventKind::problem) tell(event.message);
  if (event.kind == hub::EventKind::misuse) {
    tell_misuse(event.connection->info(), *event.connection->misuse());
  }
  if (event.kind == hub::EventKind::notice && event.connection->online()) {
    if (const std::string notice = event.connection->notice(); !notice.empty()) tell(notice);
  }
  const std::lock_guard lock(mutex_);
  if (event.kind == hub::EventKind::rewound) rewound_ = event.message;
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
  const auto over = [&] { return (done = ready()) || !game_->online() || game_->misuse(); };
  while (!wait_until(over, gives_up_ ? Patience(silence_check_period) : std::nullopt)) {
    const std::optional<hub::Clock::time_point> since = game_->silent_since();
    if (since && hub::Clock::now() - *since >= patience_) {
      throw Failure{"timed out: the game has been silent for over " + seconds_text(patience_)};
    }
  }
  if (!done && game_->misuse()) throw Failure{misuse_error().message};
  return done;
}

hub::Capture GameSession::take_snapshot() {
  game_->hold_at_misuse();  // It does nothing to a game that runs.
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
  if (!result->applied) throw Failure{game_->misuse() ? misuse_error().message : result->message};
  if (!result->message.empty()) tell(result->message);
  return *result;
}

std::string GameSession::rewind(std::uint64_t serial) {
  require(game_->time_travel().rewind(serial));
  std::optional<std::string> answer;
  await([&] {
    const std::lock_guard lock(mutex_);
    if (rewound_) answer = std::exchange(rewound_, std::nullopt);
    return answer.has_value();
  });
  return *answer;
}

// Statistics come at the end of a frame, 200 ms apart. So by the second, the systems have had their
// turn, those of a fixed phase too.
Status GameSession::see_edits_through() {
  const std::size_t before = game_->statistics().size();
  const auto has_run = [&] {
    const std::vector<hub::StatisticsSample> samples = game_->statistics();
    const bool counts_frames = !game_->info().missing.contains(hub::Capability::pausing);
    return samples.size() > before + 1 &&
           (!counts_frames || samples.back().statistics.frame != samples[before].statistics.frame);
  };
  game_->follow_statistics(true);
  const bool over = wait_until([&] { return has_run() || !game_->online() || game_->misuse(); },
                               time_for_a_frame);
  if (game_->misuse()) return misuse_error();
  if (game_->vanished()) {
    return Error{"the edit was applied, and then the game crashed, was killed or lost its link"};
  }
  if (!over) tell("note: the game has not finished a frame since the edit");
  return {};
}

Error GameSession::misuse_error() {
  const wire::Misuse misuse = *game_->misuse();
  if (!misuse.stands) return {"the game has ended at a misuse"};
  game_->hold_at_misuse();
  const Result<hub::Capture> capture = game_->take_snapshot(patience_);
  if (!capture) return {"the game has stopped at a misuse; " + capture.error().message};
  const analysis::View view(programs_.with_fields(capture->snapshot));
  const Entity entity = hub::entity_named_in(misuse);
  const std::optional<analysis::Row> row = view.find(entity);
  tell("  World      " + entities_text(view.row_count()) +
       (row ? "; " + to_string(entity) + " has " + row_text(view, *row) : ""));
  return {"the game has stopped at a misuse, and ends in " +
          seconds_text(std::chrono::milliseconds(misuse.patience_ms)) +
          "; until then the window or 'vitrine capture' can show its World"};
}

}  // namespace vitrine::cli
