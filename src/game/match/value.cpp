#include "game/match/value.hpp"

#include <algorithm>
#include <cmath>

#include "game/value/keys.hpp"

namespace vitrine::analysis {
namespace {

// Two cycles of unequal lengths pair each object with each.
constexpr std::size_t most_linked_pairs = std::size_t{1} << 22;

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

}  // namespace

Value part_at(Value whole, std::span<const std::uint32_t> path, std::span<const ElementKey> keys) {
  auto key = keys.begin();
  for (const std::uint32_t step : path) {
    whole = resolved(whole);
    const bool by_key = whole && step == keyed_element && key != keys.end();
    whole = by_key ? element_with_key(whole, key++->bytes) : whole.child(step);
  }
  return resolved(whole);
}

std::optional<std::uint32_t> alternative_of(Value variant) {
  for (std::uint32_t index = 0; index < variant.child_count(); ++index) {
    if (variant.child(index).length() != 0) return index;
  }
  return std::nullopt;
}

std::optional<std::string_view> text_of(Value value) {
  if (!is_letter_array(value.typed())) return value.text();
  const std::string_view letters(reinterpret_cast<const char*>(value.record()), value.length());
  return letters.substr(0, letters.find('\0'));
}

std::optional<std::uint32_t> find_member(const SchemaType& type, std::string_view name) {
  const SchemaField* field = value::find_named(type.fields, name);
  if (field == nullptr) return std::nullopt;
  return static_cast<std::uint32_t>(field - type.fields.data());
}

bool same_value(Value a, Value b, double tolerance) { return ValueComparer(tolerance).same(a, b); }

bool ValueComparer::same(Value a, Value b) {
  if (!a || !b) return !a && !b;
  if (is_numeric(a.kind()) && is_numeric(b.kind())) return same_number(a, b, tolerance_);
  if (a.type().raw && b.type().raw && a.child_count() != b.child_count()) {
    return a.child_count() < b.child_count() ? same_bytes_and_fields(a, b)
                                             : same_bytes_and_fields(b, a);
  }
  if (a.kind() != b.kind()) return false;
  if (is_stored_elsewhere(a) || is_stored_elsewhere(b))
    return same_objects(resolved(a), resolved(b));
  if (a.kind() == Kind::structure) return same_fields(a, b);
  if (has_elements(a.kind())) return same_elements(a, b);
  if (a.type().raw && b.type().raw) return detail::same_bytes(a.raw(), b.raw());
  return a.text() == b.text() && a.entity() == b.entity();
}

bool ValueComparer::same_fields(Value a, Value b) {
  const std::vector<SchemaField>& fields = a.type().fields;
  if (fields.size() != b.type().fields.size()) return false;
  if (fields.empty()) return a.text() == b.text();
  for (std::uint32_t i = 0; i < fields.size(); ++i) {
    const std::optional<std::uint32_t> other =
        b.type().fields[i].name == fields[i].name ? i : find_member(b.type(), fields[i].name);
    if (!other || !same(a.child(i), b.child(*other))) return false;
  }
  return true;
}

// Of one class, where debug information has named the members in only one of two snapshots.
bool ValueComparer::same_bytes_and_fields(Value plain, Value named) {
  return detail::same_bytes(plain.raw(), named.raw()) &&
         std::ranges::all_of(plain.type().fields, [&](const SchemaField& field) {
           const std::optional<std::uint32_t> other = find_member(named.type(), field.name);
           return other && same(plain.field(field), named.child(*other));
         });
}

bool ValueComparer::same_elements(Value a, Value b) {
  const std::uint32_t count = a.child_count();
  if (count != b.child_count()) return false;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!same(a.child(i), b.child(i))) return false;
  }
  return true;
}

bool ValueComparer::same_objects(Value a, Value b) {
  if (is_stored_elsewhere(a) || is_stored_elsewhere(b))
    return (a.identity() != 0) == (b.identity() != 0);
  if (a.length() != b.length()) return false;
  const std::pair key(a.record(), b.record());
  if (pairs_.size() >= most_linked_pairs && a.identity() != b.identity() && !pairs_.contains(key))
    return false;
  const auto [found, is_new] = pairs_.try_emplace(key, Pair{a, b});
  Pair& pair = found->second;
  if (is_new) waiting_.push_back(&pair);
  open_ != nullptr ? pair.holders.push_back(open_) : settle();
  return !pair.differs;
}

void ValueComparer::settle() {
  std::vector<Pair*> differing;
  while (!waiting_.empty()) {
    open_ = waiting_.back();
    waiting_.pop_back();
    if (!same_elements(open_->a, open_->b)) differing.push_back(open_);
  }
  open_ = nullptr;
  while (!differing.empty()) {
    Pair& pair = *differing.back();
    differing.pop_back();
    if (!std::exchange(pair.differs, true))
      differing.insert(differing.end(), pair.holders.begin(), pair.holders.end());
  }
}

}  // namespace vitrine::analysis
