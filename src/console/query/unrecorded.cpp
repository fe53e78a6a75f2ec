#include "console/query/unrecorded.hpp"

#include <algorithm>
#include <set>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "console/query/cells.hpp"

namespace vitrine::analysis {
namespace {

constexpr std::size_t most_unrecorded_parts = 256;
constexpr std::size_t most_parts_in_text = 4;

bool lacks_some(const SchemaType& type, OwnText text) {
  return is_unrecorded(type, text) ||
         (has_unlisted_members(type) && !(type.text_offset && text == OwnText::will_do));
}

// Each type is entered once, so of several parts that have one type only the first may be named.
void add_unrecorded_within(const Schema& schema, const Field& field, OwnText text,
                           std::vector<TypeIndex>& entered, Unrecorded& found) {
  const SchemaType& type = schema.types[field.type];
  if (is_unrecorded(type, text)) return found.add(Unrecorded{{field.name}});
  if (lacks_some(type, text)) found.add(Unrecorded{{"part of " + field.name}});
  const bool has_parts = has_elements(type.kind) || !type.fields.empty();
  if (!has_parts || contains(entered, field.type)) return;
  entered.push_back(field.type);
  const auto enter = [&](std::uint32_t step) {
    add_unrecorded_within(schema, child_field(schema, field, step), text, entered, found);
  };
  // So long a way is not worth spelling out.
  if (field.path.size() == 32) {
    const auto lacks = [&](value::StoredType part) { return lacks_some(*part, text); };
    if (holds(value::StoredType(schema, field.type), lacks)) found.add(Unrecorded{{field.name}});
    return;
  }
  if (has_elements(type.kind)) enter(holds_one_or_none(type) ? 0 : any_element);
  for (std::uint32_t step = 0; step < type.fields.size(); ++step) enter(step);
}

// Such as the engine's log or a cache, which hold none of the game's state. If a save would refuse
// such a resource, the game has put it there to be saved, as it may a vitrine::Snapshot.
bool is_engine_service(const SchemaComponent& component) {
  return component.role == Role::resource && component.name.starts_with("vitrine::") &&
         component.why_not_saved.empty();
}

// Calls test(value, is_at_end) for each value on the way, until one passes.
template <class Test>
bool any_on_way(Value value, std::span<const std::uint32_t> path, std::span<const ElementKey> keys,
                const Test& test) {
  if (!value) return false;
  if (test(value, path.empty())) return true;
  if (path.empty()) return false;
  if (path[0] != any_element) {
    return any_on_way(part_at(value, path.first(1), keys), path.subspan(1),
                      keys.subspan(path[0] == keyed_element ? 1 : 0), test);
  }
  bool found = false;
  value.for_each_child(
      [&](Value part) { found = found || any_on_way(part, path.subspan(1), keys, test); });
  return found;
}

template <class Test>
bool any_on_way(const View& view, const Field& field, const Test& test) {
  return std::ranges::any_of(view.runs(field.component), [&](const Run& run) {
    for (std::uint32_t i = 0; i < run.size(); ++i) {
      if (any_on_way(view.value(run, i, field.component), field.path, field.keys, test))
        return true;
    }
    return false;
  });
}

// By TypeIndex. Empty if the field's component holds no shared pointer.
std::vector<bool> holders_of_shared(const Schema& schema, const Field& field) {
  const auto is_shared = [](const SchemaType& type) { return type.form == Form::shared; };
  if (std::ranges::none_of(schema.types, is_shared)) return {};
  std::vector<bool> holders = mapped<bool>(schema.types, is_shared);
  mark_holders(schema, holders);
  return holders[schema.components[field.component].type] ? holders : std::vector<bool>();
}

// The identities of the shared objects that one value leads to.
struct SharedWithin {
  const std::vector<bool>& holders;
  std::set<std::uint64_t> held, wanted;

  void add(Value value) {
    if (!holders[value.type_index()] || value.type().size == 0) return;
    if (value.identity() != 0) (value.length() != 0 ? held : wanted).insert(value.identity());
    value.for_each_child([&](Value part) { add(part); });
  }
};

}  // namespace

bool is_unrecorded(const SchemaType& type, OwnText text) {
  return type.kind == Kind::opaque && !type.raw && !(type.text_offset && text == OwnText::will_do);
}

void Unrecorded::add(const Schema& schema, const Field& field, OwnText text) {
  std::vector<TypeIndex> entered;
  add_unrecorded_within(schema, field, text, entered, *this);
}

void Unrecorded::add(const View& view, Row row) {
  for (const ComponentIndex component : view.components_of(row))
    add(view.schema(), view.whole(component));
}

void Unrecorded::add(const View& view) {
  const Schema& schema = view.schema();
  std::vector<bool> lacking = mapped<bool>(schema.types, [](const SchemaType& type) {
    return lacks_some(type, OwnText::is_too_little);
  });
  mark_holders(schema, lacking);
  for (ComponentIndex i = 0; i < schema.components.size(); ++i) {
    if (parts.size() == most_unrecorded_parts) return;
    if (is_engine_service(schema.components[i])) continue;
    if (lacking[schema.components[i].type] && view.count(i) != 0) add(schema, view.whole(i));
  }
}

void Unrecorded::add(const Unrecorded& more) {
  for (const std::string& part : more.parts) {
    if (parts.size() < most_unrecorded_parts && !contains(parts, part)) parts.push_back(part);
  }
}

void Unrecorded::add_stored_elsewhere(const View& excerpt, const Field& field) {
  if (lacks_value_stored_elsewhere(excerpt, field))
    add(Unrecorded{{"this holder's copy of a shared object in " + field.name}});
}

std::string Unrecorded::text() const {
  std::vector<std::string> names = parts;
  if (names.size() > most_parts_in_text) {
    names.resize(most_parts_in_text - 1);
    names.emplace_back("others");
  }
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i)
    list += (i == 0 ? "" : i + 1 == names.size() ? " and " : ", ") + names[i];
  return list + (names.size() == 1 ? " is" : " are") + " not recorded";
}

bool meets_value_stored_elsewhere(const View& view, const Field& field) {
  return !holders_of_shared(view.schema(), field).empty() &&
         any_on_way(view, field, [](Value value, bool is_at_end) {
           return !is_at_end && is_stored_elsewhere(value);
         });
}

bool lacks_value_stored_elsewhere(const View& view, const Field& field) {
  const std::vector<bool> holders = holders_of_shared(view.schema(), field);
  return !holders.empty() && any_on_way(view, field, [&](Value value, bool is_at_end) {
    if (!is_at_end) return is_stored_elsewhere(value);
    SharedWithin objects{holders, {}, {}};
    objects.add(value);
    return !std::ranges::includes(objects.held, objects.wanted);
  });
}

bool has_any_value(const View& view, const Field& field) {
  return any_on_way(view, field, [](Value, bool is_at_end) { return is_at_end; });
}

Status check_comparable(const View& view, const Field& field) {
  if (is_relation_column(view, field)) return {};
  const Field scalar = scalar_field(view.schema(), field);
  if (!lacks_some(view.schema().types[scalar.type], OwnText::will_do)) return {};
  Unrecorded unrecorded;
  unrecorded.add(view.schema(), scalar, OwnText::will_do);
  return Error{"cannot tell how the values compare: " + unrecorded.text()};
}

Shortcoming shortcoming_of(const View& view, ComponentIndex component) {
  Unrecorded unrecorded;
  unrecorded.add(view.schema(), view.whole(component), OwnText::will_do);
  const std::string why = text::printable(view.schema().components[component].why_not_saved);
  if (!why.empty()) return {unrecorded ? "not saved or recorded" : "not saved", why};
  if (!unrecorded) return {};
  return {"not recorded", unrecorded.text() +
                              "; list all the members of such a class with VITRINE_FIELDS, or give "
                              "it hooks in a vitrine_describe"};
}

}  // namespace vitrine::analysis
