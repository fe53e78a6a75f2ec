#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "console/hub/hub.hpp"
#include "console/hub/standstill.hpp"
#include "console/symbols/programs.hpp"

namespace vitrine::cli {

// Listens, and waits for the game that a command is to work on.
class GameSession {
 public:
  GameSession(const Options& options, hub::Capability needed);

  [[nodiscard]] hub::Connection& game() const { return *game_; }
  [[nodiscard]] hub::Standstill hold_still() const { return hub::Standstill(game_); }
  // As the game sent it.
  [[nodiscard]] hub::Capture take_snapshot();
  // With fields for its classes.
  [[nodiscard]] Snapshot look() { return programs_.with_fields(take_snapshot().snapshot); }
  [[nodiscard]] const symbols::Programs& programs() const { return programs_; }
  // Fails if the game refuses it.
  wire::EditResult edit(wire::Edit edit);
  // Gives the game's answer: see wire::has_rewound().
  [[nodiscard]] std::string rewind(std::uint64_t serial);

  // Lets the game run on for a moment after the edits, and says what has come of them: that it has
  // stopped at a misuse, or gone without a word.
  [[nodiscard]] Status see_edits_through();
  // For a game that has stopped at a misuse, whose message has been told: what its World holds.
  [[nodiscard]] Error misuse_error();

  // Waits for `ready`, which is asked again after each event. Fails if the game goes or is silent.
  void await(const std::function<bool()>& ready);
  // The same for what may take any time: only --timeout makes it fail, and only if the game is
  // silent, or a misuse. False if the game has gone.
  [[nodiscard]] bool follow_until(const std::function<bool()>& ready);

  using Patience = std::optional<std::chrono::milliseconds>;
  // The same whatever the game does. False if time runs out.
  bool wait_until(const std::function<bool()>& ready, Patience patience);

 private:
  void on_event(const hub::Event& event);
  void wait_for_game(const Options& options, Patience patience);
  void refuse_several_games(const Options& options);

  symbols::Programs programs_;
  std::chrono::milliseconds patience_;
  bool gives_up_;  // also where it would otherwise wait without end
  std::mutex mutex_;
  std::condition_variable woken_;
  std::uint64_t events_ = 0;
  std::optional<wire::EditResult> answer_;
  std::optional<std::string> rewound_;
  hub::Hub hub_;  // After what its handlers use, so that it ends first.
  std::shared_ptr<hub::Connection> game_;
};

// Adds the key "misuse", if there is one.
JsonObject& add_misuse(JsonObject& json, const std::optional<wire::Misuse>& misuse);

}  // namespace vitrine::cli
