#include "game/probe/armed_breakpoint.hpp"

#include "base/checksum.hpp"
#include "game/match/reach_hash.hpp"
#include "game/wire/predicate.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace vitrine::probing {

using analysis::Row;
using analysis::RowIndex;
using analysis::RowMask;

bool ArmedBreakpoint::reads(const SchemaComponent& component) const {
  const auto names = [&](const wire::FieldName& field) {
    return field.component.name == component.name;
  };
  return names(breakpoint_.field) ||
         std::any_of(breakpoint_.where.begin(), breakpoint_.where.end(),
                     [&](const auto& test) { return names(test.field) || names(test.other); });
}

RowMask ArmedBreakpoint::matching(const RowIndex& rows) const {
  RowMask found(rows.row_count(), true);
  narrow(rows, *condition_of(breakpoint_.where, rows.schema(), version_), found);
  return found;
}

ArmedBreakpoint::Sight ArmedBreakpoint::see(const RowIndex& rows) const {
  if (breakpoint_.trigger != wire::Trigger::changes)
    return {rows.entities(analysis::RowList(matching(rows)))};
  const std::optional<analysis::Operand> field = operand_of(breakpoint_.field, rows.schema());
  if (!field) return {};
  const bool is_resource = analysis::is_global(breakpoint_.field.component.role);
  RowMask seen(is_resource ? 1 : rows.row_count());
  std::vector<std::uint64_t> hashes(seen.size());
  analysis::ReachHash hash(rows.schema());
  rows_where(rows, *field, RowMask(seen.size(), true), {}, [&](Row row, analysis::Value value) {
    hashes[row] = field->path.is_size() ? detail::hash_bytes({}, hashes[row] + value.length())
                                        : hash.of(value, hashes[row]);
    seen.set(row);
    return false;
  });
  // An element that comes or goes is a change too, so every holder of the component counts.
  if (field->path.hop_count() != 0) {
    const analysis::Operand whole = *wire::operand_of({breakpoint_.field.component}, rows.schema());
    seen = rows_where(rows, whole, RowMask(seen.size(), true), {},
                      [](Row, analysis::Value) { return true; });
  }
  Sight sight;
  seen.for_each([&](Row row) { sight.hashes.push_back(hashes[row]); });
  sight.entities = is_resource ? std::vector<Entity>(sight.hashes.size())
                               : rows.entities(analysis::RowList(std::move(seen)));
  return sight;
}

std::vector<Entity> ArmedBreakpoint::culprits(const Sight& before, const Sight& now,
                                              const RowIndex& rows) const {
  std::vector<Entity> found;
  if (breakpoint_.trigger == wire::Trigger::dies) {
    std::ranges::copy_if(before.entities, std::back_inserter(found),
                         [&](Entity entity) { return !rows.find(entity); });
    return found;
  }
  const bool watches_field = breakpoint_.trigger == wire::Trigger::changes;
  if (watches_field && analysis::is_global(breakpoint_.field.component.role)) {
    return before.entities.empty() ? found : now.entities;
  }
  std::vector<std::uint32_t> earlier_places(rows.row_count());  // counted from 1
  for (std::uint32_t place = 0; place < before.entities.size(); ++place) {
    if (const std::optional<Row> row = rows.find(before.entities[place]))
      earlier_places[*row] = place + 1;
  }
  const RowMask wanted = watches_field ? matching(rows) : RowMask();
  for (std::size_t place = 0; place < now.entities.size(); ++place) {
    const Row row = *rows.find(now.entities[place]);
    const std::uint32_t earlier = earlier_places[row];
    const bool is_culprit = watches_field ? earlier != 0 && wanted.test(row) &&
                                                before.hashes[earlier - 1] != now.hashes[place]
                                          : earlier == 0;
    if (is_culprit) found.push_back(now.entities[place]);
  }
  return found;
}

std::optional<wire::BreakpointHit> ArmedBreakpoint::look(const RowIndex& rows) {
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
