#include "game/probe/armed_breakpoint.hpp"

#include "game/probe/predicate.hpp"

#include <iterator>
#include <utility>

namespace vitrine::probing {

bool ArmedBreakpoint::reads(const SchemaComponent& component) const {
  const auto names = [&](const wire::FieldName& field) {
    return field.component.name == component.name;
  };
  return names(breakpoint_.field) ||
         std::any_of(breakpoint_.where.begin(), breakpoint_.where.end(),
                     [&](const auto& test) { return names(test.field) || names(test.other); });
}

ArmedBreakpoint::Sight ArmedBreakpoint::see(StateRows& rows) const {
  const bool watches_field = breakpoint_.trigger == wire::Trigger::changes;
  Truths seen = watches_field ? Truths(rows.size()) : evaluate(breakpoint_.where, rows);
  std::vector<std::uint64_t> hashes(watches_field ? rows.size() : 0);
  if (const auto field =
          watches_field ? StoredField::find(rows.schema(), breakpoint_.field) : std::nullopt) {
    rows.for_each_value(*field, [&](std::size_t row, StoredValue value) {
      seen[row] = 1;
      hashes[row] = field->hash(value, hashes[row]);
    });
  }
  Sight sight;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (seen[row] == 0) continue;
    sight.entities.push_back(rows.entities()[row]);
    if (watches_field) sight.hashes.push_back(hashes[row]);
  }
  return sight;
}

std::vector<Entity> ArmedBreakpoint::culprits(const Sight& before, const Sight& now,
                                              StateRows& rows) const {
  std::vector<Entity> found;
  if (breakpoint_.trigger == wire::Trigger::dies) {
    std::copy_if(before.entities.begin(), before.entities.end(), std::back_inserter(found),
                 [&](Entity entity) { return !rows.find(entity); });
    return found;
  }
  const EntityPlaces earlier(before.entities);
  if (breakpoint_.trigger == wire::Trigger::matches) {
    std::copy_if(now.entities.begin(), now.entities.end(), std::back_inserter(found),
                 [&](Entity entity) { return !earlier.find(entity); });
    // The row of the resources counts only where no entity does.
    if (found.size() > 1 && !found.back()) found.pop_back();
    return found;
  }
  const Truths wanted = evaluate(breakpoint_.where, rows);
  for (std::size_t row = 0, at = 0; at < now.entities.size(); ++at) {
    while (rows.entities()[row] != now.entities[at]) ++row;
    if (wanted[row] == 0) continue;
    const std::optional<std::size_t> place = earlier.find(now.entities[at]);
    if (place && before.hashes[*place] != now.hashes[at]) found.push_back(now.entities[at]);
  }
  return found;
}

std::optional<wire::BreakpointHit> ArmedBreakpoint::look(StateRows& rows) {
  const std::optional<Sight> before = std::exchange(last_, see(rows));
  const Sight& now = *last_;
  if (!before || (before->entities == now.entities && before->hashes == now.hashes)) {
    return std::nullopt;
  }
  const std::vector<Entity> found = culprits(*before, now, rows);
  if (found.empty()) return std::nullopt;
  return wire::BreakpointHit{
      .id = breakpoint_.id, .entity = found.front(), .entities = found.size()};
}

}  // namespace vitrine::probing
