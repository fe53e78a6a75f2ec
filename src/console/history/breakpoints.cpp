#include "console/history/breakpoints.hpp"

#include "base/text/text.hpp"
#include "console/query/debug_fields.hpp"
#include "console/query/edit.hpp"
#include "console/query/query.hpp"
#include "game/wire/predicate.hpp"

namespace vitrine::diagnosis {
namespace {

Result<wire::Breakpoint> breakpoint_on(wire::Trigger trigger, const analysis::View& view,
                                       std::string_view text, std::uint32_t version) {
  const analysis::Query query(view, text);
  if (query.error()) return Error{query.error()->describe()};
  if (Status known = check_game_knows(query.condition()); !known) return known.error();
  Result<wire::Predicate> where = wire::predicate_of(query.condition(), version);
  if (!where) return where.error();
  return wire::Breakpoint{.trigger = trigger, .where = std::move(*where)};
}

}  // namespace

Result<wire::Breakpoint> break_on_match(const analysis::View& view, std::string_view query,
                                        std::uint32_t version) {
  return breakpoint_on(wire::Trigger::matches, view, query, version);
}

Result<wire::Breakpoint> break_on_change(const analysis::View& view, std::string_view field,
                                         std::string_view query, std::uint32_t version) {
  const Result<analysis::Field> named =
      text::trim(query).empty() ? view.find_field(field) : view.find_entity_field(field);
  if (!named) return named.error();
  if (Status known = analysis::check_game_knows(named->name, named->hints); !known) {
    return known.error();
  }
  const SchemaComponent& component = view.schema().components[named->component];
  if (component.role != Role::component && component.role != Role::resource) {
    return Error{named->name + " is not part of a component or a resource"};
  }
  analysis::Unrecorded unrecorded;
  unrecorded.add(view.schema(), *named);
  if (unrecorded) {
    return Error{"cannot tell when " + named->name + " changes: " + unrecorded.text() +
                 "; name a field that is"};
  }
  if (view.schema().types[named->type].size == 0) {
    return Error{named->name + " holds no value that could change; break when it starts to match"};
  }
  Result<wire::Breakpoint> breakpoint = wire::Breakpoint{.trigger = wire::Trigger::changes};
  if (component.role == Role::component) {
    breakpoint = breakpoint_on(wire::Trigger::changes, view, query, version);
  }
  if (!breakpoint) return breakpoint;
  breakpoint->field.component = {component.name, component.role};
  breakpoint->field.path = edit_path(view.schema(), *named);
  return breakpoint;
}

Result<wire::Breakpoint> break_on_death(const analysis::View& view, std::string_view query,
                                        std::uint32_t version) {
  return breakpoint_on(wire::Trigger::dies, view, query, version);
}

}  // namespace vitrine::diagnosis
