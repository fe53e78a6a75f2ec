#pragma once

#include "console/hub/game.hpp"
#include "game/wire/messages.hpp"

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace vitrine::hub {

using EditHandler = std::function<void(const wire::EditResult&)>;

// The undo and redo stacks of one game, and the queue of what waits to be sent to it. Only one edit
// is in flight at a time, because what an undo means depends on the answers before it.
class EditHistory {
 public:
  enum class Action : std::uint8_t { edit, undo, redo };

  struct Request {
    Action action = Action::edit;
    wire::Edit edit;
    std::uint64_t gesture = 0;
    std::vector<EditHandler> handlers;
    std::string label;
    std::uint64_t field = 0;  // Equal for edits that set the same field of the same entities.
  };
  struct Answer {
    std::vector<EditHandler> handlers;
    wire::EditResult result;
  };

  // Reads every entity of the edit, so call it with no lock held.
  [[nodiscard]] static Request make_request(wire::Edit edit, std::uint64_t gesture,
                                            EditHandler done);

  void enqueue(Request request);
  // What to send now, if anything. Requests that need no game are answered into `answers`.
  [[nodiscard]] std::optional<wire::EditRequest> next(std::vector<Answer>& answers);
  // Takes the game's answer to what next() gave last.
  void complete(wire::EditResult result, std::vector<Answer>& answers);
  // Refuses all that waits, and empties both stacks.
  void abandon(const std::string& reason, std::vector<Answer>& answers);

  [[nodiscard]] HistoryState state() const;

 private:
  struct Entry {
    std::string label;
    std::vector<std::uint64_t> receipts;
    std::uint64_t gesture = 0;
    std::vector<std::uint64_t> fields;
  };

  [[nodiscard]] Entry* gesture_entry(const Request& request);
  void record(const Request& request, std::uint64_t receipt);

  std::deque<Request> waiting_;
  std::optional<Request> in_flight_;
  std::deque<Entry> undo_;
  std::deque<Entry> redo_;
};

}  // namespace vitrine::hub
