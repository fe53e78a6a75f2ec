#include "console/query/prefab_guard.hpp"

#include <algorithm>

#include "console/query/marks.hpp"
#include "console/query/query_comparison.hpp"

namespace vitrine::analysis {
namespace {

// Calls visit(term, inner) for each term that asks for something, rather than rules it out. An
// inner term is about the entity at the other end of a relation.
template <class Visit>
void for_each_request(const Condition& condition, bool negated, bool inner, const Visit& visit) {
  if (!negated && condition.parts.empty()) visit(condition, inner);
  for (const Condition& part : condition.parts) {
    for_each_request(part, negated != (condition.operation == Operation::negate),
                     inner || condition.field.has_value(), visit);
  }
}

bool matches_only_named(const Condition& query) {
  if (query.operation == Operation::both)
    return std::ranges::any_of(query.parts, matches_only_named);
  if (query.operation == Operation::either)
    return std::ranges::all_of(query.parts, matches_only_named);
  return query.operation == Operation::is_entity;
}

}  // namespace

std::optional<Condition> prefab_guard(const View& view, const Condition& query) {
  const std::optional<ComponentIndex> prefab = Marks(view).prefab();
  if (!prefab || matches_only_named(query)) return std::nullopt;
  Condition allowed = joined(Operation::either,
                             {joined(Operation::negate, {has_component(view.schema(), *prefab)})});
  bool asked_for = false;
  for_each_request(query, false, false, [&](const Condition& term, bool inner) {
    asked_for |= term.operation == Operation::has && term.field && term.field->component == *prefab;
    if (!inner && term.operation == Operation::is_entity) allowed.parts.push_back(term);
  });
  if (asked_for) return std::nullopt;
  return allowed;
}

}  // namespace vitrine::analysis
