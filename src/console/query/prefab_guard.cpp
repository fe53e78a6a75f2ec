#include "console/query/prefab_guard.hpp"

#include <algorithm>

#include "console/query/marks.hpp"

namespace vitrine::analysis {
namespace {

// Calls visit(term, inner) for each term that asks for something, rather than rules it out. An
// inner term is about the entity at the other end of a relation.
template <class Visit>
void for_each_request(const Condition& condition, bool negated, bool inner, const Visit& visit) {
  const auto descend = [&](const std::vector<Condition>& parts, bool negate, bool enter) {
    for (const Condition& part : parts) {
      for_each_request(part, negated != negate, inner || enter, visit);
    }
  };
  if (const auto* all = std::get_if<Condition::AllOf>(&condition.test)) {
    descend(all->parts, false, false);
  } else if (const auto* any = std::get_if<Condition::AnyOf>(&condition.test)) {
    descend(any->parts, false, false);
  } else if (const auto* none = std::get_if<Condition::NoneOf>(&condition.test)) {
    descend(none->parts, true, false);
  } else if (const auto* related = std::get_if<Condition::Related>(&condition.test)) {
    descend(related->other.parts, false, true);
  } else if (!negated) {
    visit(condition, inner);
  }
}

bool matches_only_named(const Condition& condition) {
  if (const auto* all = std::get_if<Condition::AllOf>(&condition.test)) {
    return std::ranges::any_of(all->parts, matches_only_named);
  }
  if (const auto* any = std::get_if<Condition::AnyOf>(&condition.test)) {
    return std::ranges::all_of(any->parts, matches_only_named);
  }
  return std::holds_alternative<Condition::Is>(condition.test);
}

}  // namespace

std::optional<Condition> prefab_guard(const View& view, const Condition& query) {
  const std::optional<ComponentIndex> prefab = Marks(view).prefab();
  if (!prefab || matches_only_named(query)) return std::nullopt;
  Condition::NoneOf no_prefab;
  no_prefab.parts.push_back({Condition::Has{*prefab}});
  Condition::AnyOf allowed;
  allowed.parts.push_back({std::move(no_prefab)});
  bool asked_for = false;
  for_each_request(query, false, false, [&](const Condition& term, bool inner) {
    const auto* has = std::get_if<Condition::Has>(&term.test);
    asked_for = asked_for || (has != nullptr && has->component == *prefab);
    if (!inner && std::holds_alternative<Condition::Is>(term.test)) allowed.parts.push_back(term);
  });
  if (asked_for) return std::nullopt;
  return Condition{std::move(allowed)};
}

}  // namespace vitrine::analysis
