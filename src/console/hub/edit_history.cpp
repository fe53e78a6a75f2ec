#include "console/hub/edit_history.hpp"

#include "base/checksum.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::hub {
namespace {

constexpr std::size_t max_history_entries = 1000;

std::uint64_t field_identity(const wire::SetField& edit, const std::string& label) {
  const std::string place = label + to_string(edit.component.target) +
                            std::to_string(static_cast<int>(edit.component.role));
  return detail::hash_bytes(std::as_bytes(std::span(edit.entities)),
                            detail::hash_bytes(std::as_bytes(std::span(place))));
}

}  // namespace

EditHistory::Request EditHistory::make_request(wire::Edit edit, std::uint64_t gesture,
                                               EditHandler done) {
  Request request{Action::edit, std::move(edit), gesture, {std::move(done)}};
  request.label = edit_label(request.edit);
  if (const auto* set = std::get_if<wire::SetField>(&request.edit); set && gesture != 0) {
    request.field = field_identity(*set, request.label);
  }
  return request;
}

void EditHistory::enqueue(Request request) {
  // A drag makes steps faster than a slow game takes them, and only the last one counts.
  if (request.field != 0 && !waiting_.empty() && waiting_.back().field == request.field &&
      waiting_.back().gesture == request.gesture) {
    Request& overtaken = waiting_.back();
    overtaken.edit = std::move(request.edit);
    for (EditHandler& handler : request.handlers) overtaken.handlers.push_back(std::move(handler));
    return;
  }
  waiting_.push_back(std::move(request));
}

EditHistory::Entry* EditHistory::gesture_entry(const Request& request) {
  const bool continues =
      request.gesture != 0 && !undo_.empty() && undo_.back().gesture == request.gesture;
  return continues ? &undo_.back() : nullptr;
}

std::optional<wire::EditRequest> EditHistory::next(std::vector<Answer>& answers) {
  while (!in_flight_ && !waiting_.empty()) {
    Request request = std::move(waiting_.front());
    waiting_.pop_front();
    wire::EditRequest outgoing{true, std::move(request.edit)};
    if (request.action == Action::edit) {
      // The gesture's first receipt for a field already holds the value to go back to.
      const Entry* entry = request.field != 0 ? gesture_entry(request) : nullptr;
      outgoing.wants_receipt =
          !entry || std::count(entry->fields.begin(), entry->fields.end(), request.field) == 0;
    } else if (std::deque<Entry>& stack = request.action == Action::undo ? undo_ : redo_;
               !stack.empty()) {
      request.label = std::move(stack.back().label);
      outgoing.edit = wire::Revert{std::move(stack.back().receipts)};
      stack.pop_back();
    } else {
      const char* verb = request.action == Action::undo ? "undo" : "redo";
      answers.push_back(
          {std::move(request.handlers), {.message = std::string("there is nothing to ") + verb}});
      continue;
    }
    in_flight_ = std::move(request);
    return outgoing;
  }
  return std::nullopt;
}

void EditHistory::record(const Request& request, std::uint64_t receipt) {
  if (request.action == Action::edit) redo_.clear();
  if (receipt == 0) return;
  std::deque<Entry>& stack = request.action == Action::undo ? redo_ : undo_;
  Entry* entry = gesture_entry(request);
  if (!entry) entry = &stack.emplace_back(Entry{request.label, {}, request.gesture});
  entry->receipts.push_back(receipt);
  entry->fields.push_back(request.field);
  if (stack.size() > max_history_entries) stack.pop_front();
}

void EditHistory::complete(wire::EditResult result, std::vector<Answer>& answers) {
  if (!in_flight_) return;
  if (result.applied) record(*in_flight_, result.receipt);
  answers.push_back({std::move(in_flight_->handlers), std::move(result)});
  in_flight_.reset();
}

void EditHistory::abandon(const std::string& reason, std::vector<Answer>& answers) {
  complete({.message = reason}, answers);
  for (Request& request : waiting_) {
    answers.push_back({std::move(request.handlers), {.message = reason}});
  }
  *this = {};
}

HistoryState EditHistory::state() const {
  return {undo_.empty() ? "" : undo_.back().label, redo_.empty() ? "" : redo_.back().label};
}

}  // namespace vitrine::hub
