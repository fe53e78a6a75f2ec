// A query and pick lists together choose the rows of a table.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "console/query/view.hpp"
#include "game/match/condition.hpp"

namespace vitrine::analysis {

// A row passes if it matches some entry of each list that is not empty. Entries are names, so that
// picks outlive the snapshot that they were made in. Picking an archetype, an entity or the tag
// Prefab names prefabs as a query can.
struct Picks {
  std::vector<std::string> archetypes;
  std::vector<Entity> entities;
  std::vector<std::string> components;
  std::vector<std::string> tags;  // run-time tags and empty structs

  bool operator==(const Picks&) const = default;
};

struct Choice {
  std::string name;       // what goes into Picks
  std::size_t count = 0;  // Of a component or another tag, without prefabs.
};

// What the pick lists offer: all that is in use, in alphabetical order.
struct Choices {
  std::vector<Choice> archetypes, components, tags;
};
[[nodiscard]] Choices pick_choices(const View& view);

// Fails with QueryError::describe() if the query is wrong, and with "cancelled" if stopped.
Result<RowList> filter_rows(const View& view, std::string_view query, const Picks& picks = {},
                            const std::stop_token& stop = {});

// What filter_rows() has a row meet, besides the picks. Nothing if the query is wrong.
[[nodiscard]] std::optional<Condition> filter_condition(const View& view, std::string_view query,
                                                        const Picks& picks);
// The rows of those `entities` that are in the View and pass the picks.
[[nodiscard]] RowMask picked_among(const View& view, const std::vector<Entity>& entities,
                                   const Picks& picks);

// How many more rows filter_rows() would give if it did not pass over prefabs.
[[nodiscard]] std::size_t prefabs_passed_over(const View& view, std::string_view query,
                                              const Picks& picks = {},
                                              const std::stop_token& stop = {});
// The query that gives those: "Raider, Prefab".
[[nodiscard]] std::string query_for_prefabs(const View& view, std::string_view query);

// The columns that at least one of `rows` has a component for, less the hidden ones.
[[nodiscard]] std::vector<Field> columns_in(const View& view, const RowList& rows);

}  // namespace vitrine::analysis
