// What a console's user does with a connected game.
#pragma once

#include "console/hub/harness.hpp"
#include "console/query/cells.hpp"
#include "console/query/filter.hpp"

#include <future>
#include <string>

namespace vitrine::test {

inline std::size_t count_matches(const Snapshot& snapshot, std::string_view query) {
  const analysis::View view(snapshot);
  return analysis::filter_rows(view, query)->size();
}

// "Position {x: 1, y: 2}, Frozen"
inline std::string entity_text(const Snapshot& snapshot, Entity entity) {
  const analysis::View view(snapshot);
  const std::optional<analysis::Row> row = view.find(entity);
  return row ? analysis::row_text(view, *row) : "no such entity";
}

template <class Request>
wire::EditResult answer_to(Request request) {
  const auto answer = std::make_shared<std::promise<wire::EditResult>>();
  request([answer](const wire::EditResult& result) { answer->set_value(result); });
  return answer->get_future().get();
}

inline wire::EditResult edited(hub::Connection& game, const wire::Edit& edit) {
  return answer_to([&](const hub::EditHandler& done) { game.edit(edit, done); });
}

inline wire::EditResult undone(hub::Connection& game) {
  return answer_to([&](const hub::EditHandler& done) { game.undo(done); });
}

}  // namespace vitrine::test
