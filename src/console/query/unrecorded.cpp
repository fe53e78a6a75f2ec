#include "console/query/unrecorded.hpp"

#include <algorithm>
#include <set>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "console/query/cells.hpp"
#include "console/query/debug_fields.hpp"

namespace vitrine::analysis {
namespace {

constexpr std::size_t most_unrecorded_parts = 256;
constexpr std::size_t most_parts_in_text = 4;

// What a tool must have of a value.
struct Need {
  OwnText text = OwnText::is_too_little;
  bool fields = false;  // If not, bytes will do.
};

bool lacks_some(const SchemaType& type, Need need) {
  if (type.text_offset && need.text == OwnText::will_do) return false;
  return is_unrecorded(type) || has_unlisted_members(type) ||
         (need.fields && has_unexplained_bytes(type));
}

// Each type is entered once, so of several parts that have one type only the first may be named.
void add_unrecorded_within(const Schema& schema, const Field& field, Need need,
                           std::vector<TypeIndex>& entered, Unrecorded& found) {
  const SchemaType& type = schema.types[field.type];
  if (is_unrecorded(type, need.text)) return found.add(Unrecorded{{field.name}});
  if (lacks_some(type, need))
    found.add(Unrecorded{{(type.raw ? "the layout of " : "part of ") + field.name}});
  const bool has_parts = has_elements(type.kind) || !type.fields.empty();
  if (!has_parts || contains(entered, field.type)) return;
  entered.push_back(field.type);
  const auto enter = [&](std::uint32_t step) {
    add_unrecorded_within(schema, child_field(schema, field, step), need, entered, found);
  };
  // So long a way is not worth spelling out.
  if (field.path.size() == 32) {
    const auto lacks = [&](value::StoredType part) { return lacks_some(*part, need); };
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

void add_of_every_type(const View& view, Need need, Unrecorded& found) {
  const Schema& schema = view.schema();
  std::vector<bool> lacking =
      mapped<bool>(schema.types, [&](const SchemaType& type) { return lacks_some(type, need); });
  mark_holders(schema, lacking);
  for (ComponentIndex i = 0; i < schema.components.size(); ++i) {
    if (found.parts.size() == most_unrecorded_parts) return;
    if (is_engine_service(schema.components[i])) continue;
    if (!lacking[schema.components[i].type] || view.count(i) == 0) continue;
    std::vector<TypeIndex> entered;
    add_unrecorded_within(schema, view.whole(i), need, entered, found);
  }
}

// Calls test(value, is_at_end) for each value on the way to a field, until one passes. From each
// step it goes to a linked object once.
template <class Test>
struct WaySearch {
  const Test& test;
  std::set<std::pair<std::size_t, const std::byte*>> entered{};

  bool any(Value value, std::span<const std::uint32_t> path, std::span<const ElementKey> keys) {
    if (!value) return false;
    if (is_link(value)) {
      value = resolved(value);
      if (!entered.emplace(path.size(), value.record()).second) return false;
    }
    if (test(value, path.empty())) return true;
    if (path.empty()) return false;
    if (path[0] == keyed_element)
      return any(part_at(value, path.first(1), keys), path.subspan(1), keys.subspan(1));
    if (path[0] != any_element) return any(value.child(path[0]), path.subspan(1), keys);
    bool found = false;
    value.for_each_child([&](Value part) { found = found || any(part, path.subspan(1), keys); });
    return found;
  }
};

template <class Test>
bool any_on_way(const View& view, const Field& field, const Test& test) {
  WaySearch<Test> search{test};
  return std::ranges::any_of(view.runs(field.component), [&](const Run& run) {
    for (std::uint32_t i = 0; i < run.size(); ++i) {
      if (search.any(view.value(run, i, field.component), field.path, field.keys)) return true;
    }
    return false;
  });
}

// By TypeIndex. Empty if the field's component holds no shared pointer.
std::vector<bool> holders_of_shared(const Schema& schema, const Field& field) {
  std::vector<bool> holders = value::holders_of_shared(schema);
  if (!holders.empty() && !holders[schema.components[field.component].type]) holders.clear();
  return holders;
}

// Looks through all that values reach for a shared object that the snapshot lacks.
struct MissingObjectSearch {
  const std::vector<bool>& holders;
  std::set<const std::byte*> linked{};
  std::vector<Value> waiting{};
  bool found = false;

  bool finds_one_from(Value value) {
    look(value);
    while (!waiting.empty()) {
      const Value next = waiting.back();
      waiting.pop_back();
      look(next);
    }
    return found;
  }

  void look(Value value) {
    if (!holders[value.type_index()] || value.type().size == 0) return;
    if (is_link(value)) {
      if (linked.insert(resolved(value).record()).second) waiting.push_back(resolved(value));
      return;
    }
    found |= is_stored_elsewhere(value);
    if (has_elements(value.kind()) && !holders[value.type().element]) return;
    value.for_each_child([&](Value part) { look(part); });
  }
};

}  // namespace

bool is_unrecorded(const SchemaType& type, OwnText text) {
  return type.kind == Kind::opaque && !type.raw && !(type.text_offset && text == OwnText::will_do);
}

bool has_unexplained_bytes(const SchemaType& type) {
  return type.raw && std::ranges::none_of(type.fields, [](const SchemaField& field) {
           return is_debug_field(&field);
         });
}

void Unrecorded::add(const Schema& schema, const Field& field, OwnText text) {
  std::vector<TypeIndex> entered;
  add_unrecorded_within(schema, field, {text}, entered, *this);
}

void Unrecorded::add(const View& view, Row row) {
  for (const ComponentIndex component : view.components_of(row))
    add(view.schema(), view.whole(component));
}

void Unrecorded::add(const View& view) { add_of_every_type(view, {}, *this); }

void Unrecorded::add_unsearchable(const Schema& schema, const Field& field, OwnText text) {
  std::vector<TypeIndex> entered;
  add_unrecorded_within(schema, field, {text, true}, entered, *this);
}

void Unrecorded::add_unsearchable(const View& view) {
  add_of_every_type(view, {.fields = true}, *this);
}

void Unrecorded::add(const Unrecorded& more) {
  for (const std::string& part : more.parts) {
    if (parts.size() < most_unrecorded_parts && !contains(parts, part)) parts.push_back(part);
  }
}

void Unrecorded::add_stored_elsewhere(const View& excerpt, const Field& field) {
  if (lacks_value_stored_elsewhere(excerpt, field))
    add(Unrecorded{{"a shared object in " + field.name}});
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
  MissingObjectSearch search{holders};
  return !holders.empty() && any_on_way(view, field, [&](Value value, bool is_at_end) {
    return is_at_end ? search.finds_one_from(value) : is_stored_elsewhere(value);
  });
}

bool has_any_value(const View& view, const Field& field) {
  return any_on_way(view, field, [](Value, bool is_at_end) { return is_at_end; });
}

Status check_comparable(const View& view, const Field& field) {
  if (is_relation_column(view, field)) return {};
  const Field scalar = scalar_field(view.schema(), field);
  if (!lacks_some(view.schema().types[scalar.type], {OwnText::will_do})) return {};
  Unrecorded unrecorded;
  unrecorded.add(view.schema(), scalar, OwnText::will_do);
  return Error{unrecorded.text()};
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
