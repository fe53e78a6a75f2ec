#include "game/probe/stored_field.hpp"

#include "base/checksum.hpp"
#include "game/value/walks.hpp"

#include <algorithm>

namespace vitrine::probing {

Scalar scalar_of(const wire::FieldValue& value) {
  if (const std::optional<Number> number = value::number_in(value)) return *number;
  if (const auto* text = std::get_if<std::string>(&value)) return std::string_view(*text);
  return *std::get_if<Entity>(&value);
}

std::partial_ordering compare_scalars(const Scalar& a, const Scalar& b) {
  // A char is a number, and equals the text of that one byte.
  const auto* text = std::get_if<std::string_view>(&b);
  if (text != nullptr && text->size() == 1 && std::holds_alternative<Number>(a))
    return compare_scalars(a, value::load_number(Kind::character, text->data()));
  return a.index() == b.index() && a.index() != 0 ? a <=> b : std::partial_ordering::unordered;
}

std::optional<StoredField> StoredField::find(const Schema& schema, const wire::FieldName& name) {
  const auto found = std::find_if(
      schema.components.begin(), schema.components.end(), [&](const SchemaComponent& component) {
        return component.role == name.component.role && component.name == name.component.name &&
               (component.role != Role::group || component.target == name.component.target);
      });
  if (found == schema.components.end()) return std::nullopt;
  StoredField field({schema, found->type});
  field.component_ = static_cast<ComponentIndex>(found - schema.components.begin());
  field.target_ = name.component.target;
  field.is_resource_ = found->role == Role::resource || found->role == Role::event;
  if (!field.path_.follow(name.path)) return std::nullopt;
  return field;
}

Scalar StoredField::scalar(StoredValue value) const {
  if (path_.is_size() || is_sequence(value.kind())) return Number(value.length());
  if (is_numeric(value.kind())) return value.number();
  if (value.kind() == Kind::entity) return value.entity();
  const std::optional<std::string_view> text = value.text();
  return text ? Scalar(*text) : Scalar();
}

bool StoredField::any_number(StoredValue value, bool (*test)(double)) {
  bool found = false;
  for (const Kind kind : {Kind::float32, Kind::float64})
    value.for_each_of(kind,
                      [&](StoredValue real) { found = found || test(real.number().to_double()); });
  return found;
}

std::uint64_t StoredField::hash(StoredValue value, std::uint64_t seed) const {
  if (!path_.is_size()) return value::hash(value, value::Hashed::addresses, seed);
  return detail::hash_bytes({}, seed + value.length());
}

}  // namespace vitrine::probing
