#include "game/match/value.hpp"

#include <algorithm>
#include <cmath>

#include "game/value/keys.hpp"

namespace vitrine::analysis {
namespace {

bool same_number(Value a, Value b, double tolerance) {
  // Another build may number the same names differently.
  const SchemaEnumerator* first_name = enumerator_of(a);
  const SchemaEnumerator* second_name = enumerator_of(b);
  if (first_name != nullptr && second_name != nullptr) return first_name->name == second_name->name;
  const Number first = a.number();
  const Number second = b.number();
  if (first.is_integer() && second.is_integer()) return first == second;
  const double x = first.to_double();
  const double y = second.to_double();
  return x == y || std::abs(x - y) <= tolerance || (std::isnan(x) && std::isnan(y));
}

bool same_fields(Value a, Value b, double tolerance) {
  const std::vector<SchemaField>& fields = a.type().fields;
  if (fields.size() != b.type().fields.size()) return false;
  if (fields.empty()) return a.text() == b.text();
  for (std::uint32_t i = 0; i < fields.size(); ++i) {
    const std::optional<std::uint32_t> other =
        b.type().fields[i].name == fields[i].name ? i : find_member(b.type(), fields[i].name);
    if (!other || !same_value(a.child(i), b.child(*other), tolerance)) return false;
  }
  return true;
}

// Of one class, where debug information has named the members in only one of two snapshots.
bool same_bytes_and_fields(Value plain, Value named, double tolerance) {
  return detail::same_bytes(plain.raw(), named.raw()) &&
         std::ranges::all_of(plain.type().fields, [&](const SchemaField& field) {
           const std::optional<std::uint32_t> other = find_member(named.type(), field.name);
           return other && same_value(plain.field(field), named.child(*other), tolerance);
         });
}

bool same_elements(Value a, Value b, double tolerance) {
  const std::uint32_t count = a.child_count();
  if (count != b.child_count()) return false;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!same_value(a.child(i), b.child(i), tolerance)) return false;
  }
  return true;
}

}  // namespace

Value part_at(Value whole, std::span<const std::uint32_t> path, std::span<const ElementKey> keys) {
  auto key = keys.begin();
  for (const std::uint32_t step : path) {
    const bool by_key = whole && step == keyed_element && key != keys.end();
    whole = by_key ? element_with_key(whole, key++->bytes) : whole.child(step);
  }
  return whole;
}

std::optional<std::uint32_t> alternative_of(Value variant) {
  for (std::uint32_t index = 0; index < variant.child_count(); ++index) {
    if (variant.child(index).length() != 0) return index;
  }
  return std::nullopt;
}

// A type may hold itself, through a vector.
void mark_holders(const Schema& schema, std::vector<bool>& marked) {
  std::vector<std::vector<TypeIndex>> holders(schema.types.size());
  std::vector<TypeIndex> waiting;
  for (TypeIndex index = 0; index < schema.types.size(); ++index) {
    const SchemaType& type = schema.types[index];
    if (has_elements(type.kind)) holders[type.element].push_back(index);
    for (const SchemaField& field : type.fields) holders[field.type].push_back(index);
    if (marked[index]) waiting.push_back(index);
  }
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    for (const TypeIndex holder : holders[waiting[next]]) {
      if (!marked[holder]) waiting.push_back(holder);
      marked[holder] = true;
    }
  }
}

std::optional<std::uint32_t> find_member(const SchemaType& type, std::string_view name) {
  const SchemaField* field = value::find_named(type.fields, name);
  if (field == nullptr) return std::nullopt;
  return static_cast<std::uint32_t>(field - type.fields.data());
}

bool same_value(Value a, Value b, double tolerance) {
  if (!a || !b) return !a && !b;
  if (is_numeric(a.kind()) && is_numeric(b.kind())) return same_number(a, b, tolerance);
  if (a.type().raw && b.type().raw && a.child_count() != b.child_count()) {
    return a.child_count() < b.child_count() ? same_bytes_and_fields(a, b, tolerance)
                                             : same_bytes_and_fields(b, a, tolerance);
  }
  if (a.kind() != b.kind()) return false;
  // Such a value is compared at the holder that has it.
  if (is_stored_elsewhere(a) || is_stored_elsewhere(b))
    return (a.identity() != 0) == (b.identity() != 0);
  if (a.kind() == Kind::structure) return same_fields(a, b, tolerance);
  if (has_elements(a.kind())) return same_elements(a, b, tolerance);
  if (a.type().raw && b.type().raw) return detail::same_bytes(a.raw(), b.raw());
  return a.text() == b.text() && a.entity() == b.entity();
}

}  // namespace vitrine::analysis
