// The query language (docs/query-language.md): `Position, !Frozen, Health.hp < 10`.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "console/query/unrecorded.hpp"
#include "console/query/view.hpp"
#include "game/match/condition.hpp"

namespace vitrine::analysis {

struct QueryError {
  std::size_t offset = 0;  // The bytes of the query to mark.
  std::size_t length = 0;
  std::size_t column = 1;  // `offset` in characters, from 1
  std::string message;     // "no component is named Positon"
  std::string suggestion;  // What to put in place of the marked bytes, or nothing.

  // "column 1: no component is named Positon; did you mean Position?"
  [[nodiscard]] std::string describe() const;
  // describe(), then the query with a line of carets under it.
  [[nodiscard]] std::string describe(std::string_view query) const;
};

// Where a query may not see all that it should.
struct BlindSpots {
  Unrecorded unsearched;          // by a search for text, or for NaN
  std::vector<Field> too_deep;    // for such a search
  std::vector<Field> wholes;      // These are read down to their last part.
  bool count_as_matches = false;  // A search has to find nothing, as with isfinite.
};

enum class Prefabs : bool { only_if_named, included };

// A query checked against one View, which must outlive it. Making one reads no rows, so it can be
// done at each key press. An empty query matches every entity but prefabs.
class Query {
 public:
  Query(const View& view, std::string_view text, Prefabs prefabs = Prefabs::only_if_named);

  [[nodiscard]] const std::optional<QueryError>& error() const { return error_; }
  // The components that the query names, in order.
  [[nodiscard]] const std::vector<ComponentIndex>& components() const { return components_; }
  // The same down to their members, once for each time that one is named.
  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  // Why an entity that should match may not, or nothing. This one reads rows.
  [[nodiscard]] std::string doubt() const;
  // Whether the doubt is also about the entities that do match.
  [[nodiscard]] bool doubts_matches() const { return blind_spots_.count_as_matches; }

  // All that a match meets, the rule for prefabs included. Only if there is no error().
  [[nodiscard]] Condition condition() const;

  // Narrows `rows` to those that match. Gives nothing if stopped, or if there is an error().
  [[nodiscard]] std::optional<RowMask> run(RowMask rows, const std::stop_token& stop = {}) const;
  // How many of `rows` run() leaves out only because they are prefabs.
  [[nodiscard]] std::size_t prefabs_passed_over(RowMask rows,
                                                const std::stop_token& stop = {}) const;

 private:
  const View* view_;
  Condition written_;
  std::optional<Condition> guard_;  // nothing if it passes over no prefab
  std::vector<ComponentIndex> components_;
  std::vector<Field> fields_;
  BlindSpots blind_spots_;
  std::optional<QueryError> error_;
};

struct Completion {
  std::string text;    // What to insert.
  std::string detail;  // Its type, or what it does.
};

struct Completions {
  std::size_t offset = 0;  // The bytes of the query that a chosen item replaces.
  std::size_t length = 0;
  std::vector<Completion> items;  // best first
};

// What could be typed at byte `cursor`: components, fields, enumerators, tags or functions.
[[nodiscard]] Completions complete_query(const View& view, std::string_view text,
                                         std::size_t cursor);

}  // namespace vitrine::analysis
