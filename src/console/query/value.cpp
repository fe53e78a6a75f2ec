#include "console/query/value.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "console/query/number_layout.hpp"

namespace vitrine::analysis {
namespace {

bool same_number(Value a, Value b, double tolerance) {
  const Number first = a.number();
  const Number second = b.number();
  if (a.kind() == Kind::enumeration && b.kind() == Kind::enumeration) {
    // Another build may number the same names differently.
    const SchemaEnumerator* first_name = find_enumerator(a.type(), first);
    const SchemaEnumerator* second_name = find_enumerator(b.type(), second);
    if (first_name != nullptr && second_name != nullptr) {
      return first_name->name == second_name->name;
    }
  }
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

bool same_elements(Value a, Value b, double tolerance) {
  const std::uint32_t count = a.child_count();
  if (count != b.child_count()) return false;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!same_value(a.child(i), b.child(i), tolerance)) return false;
  }
  return true;
}

}  // namespace

Number Value::number() const {
  const std::optional<NumberLayout> layout = NumberLayout::of(*schema_, type_);
  return layout ? layout->number(record_) : Number(std::numeric_limits<double>::quiet_NaN());
}

Entity Value::entity() const {
  return kind() == Kind::entity ? Entity::from_bits(load<std::uint64_t>(record_)) : Entity{};
}

std::optional<std::string_view> Value::text() const {
  const SchemaType& stored = type();
  if (stored.kind == Kind::character && stored.size == 1) {
    return std::string_view(reinterpret_cast<const char*>(record_), 1);
  }
  if (stored.kind != Kind::string && !stored.text_offset) return std::nullopt;
  const auto range =
      load<HeapRange>(record_ + (stored.kind == Kind::string ? 0 : *stored.text_offset));
  if (range.count == 0) return std::string_view();
  return std::string_view(reinterpret_cast<const char*>(heap_.data()) + range.offset, range.count);
}

std::span<const std::byte> Value::raw() const {
  return {record_, type().raw ? type().memory_size : 0};
}

std::uint32_t Value::child_count() const {
  const SchemaType& stored = type();
  switch (stored.kind) {
    case Kind::structure:
      return static_cast<std::uint32_t>(stored.fields.size());
    case Kind::array:
      return stored.count;
    case Kind::vector:
    case Kind::optional:
      return load<HeapRange>(record_).count;
    default:
      return 0;
  }
}

Value Value::child(std::uint32_t index) const {
  if (!*this || index >= child_count()) return {};
  const SchemaType& stored = type();
  if (stored.kind == Kind::structure) {
    return {*schema_, stored.fields[index].type, record_ + stored.fields[index].offset, heap_};
  }
  const std::size_t size = schema_->types[stored.element].size;
  const std::byte* first = stored.kind == Kind::array || size == 0
                               ? record_
                               : heap_.data() + load<HeapRange>(record_).offset;
  return {*schema_, stored.element, first + index * size, heap_};
}

Value Value::at(std::span<const std::uint32_t> path) const {
  Value part = *this;
  for (const std::uint32_t step : path) part = part.child(step);
  return part;
}

const SchemaEnumerator* find_enumerator(const SchemaType& type, const Number& value) {
  // A char shows without a sign, while its enumerators have one.
  const std::uint64_t mask = type.size == 1 ? 0xFF : ~std::uint64_t{0};
  for (const SchemaEnumerator& enumerator : type.enumerators) {
    if (((static_cast<std::uint64_t>(enumerator.value) ^ value.bits()) & mask) == 0)
      return &enumerator;
  }
  return nullptr;
}

std::optional<std::uint32_t> find_member(const SchemaType& type, std::string_view name) {
  for (std::uint32_t i = 0; i < type.fields.size(); ++i) {
    if (type.fields[i].name == name) return i;
  }
  return std::nullopt;
}

Number enumerator_number(const Schema& schema, const SchemaType& type,
                         const SchemaEnumerator& enumerator) {
  if (schema.types[type.element].kind == Kind::character) return Number(enumerator.value & 0xFF);
  return schema.types[type.element].kind == Kind::uint64
             ? Number(static_cast<std::uint64_t>(enumerator.value))
             : Number(enumerator.value);
}

std::optional<Number> parse_enumerator(const Schema& schema, const SchemaType& type,
                                       std::string_view name) {
  if (const std::size_t scope = name.rfind("::"); scope != std::string_view::npos) {
    if (!type.name.ends_with(name.substr(0, scope))) return std::nullopt;
    name.remove_prefix(scope + 2);
  }
  for (const SchemaEnumerator& enumerator : type.enumerators) {
    if (enumerator.name == name) return enumerator_number(schema, type, enumerator);
  }
  return std::nullopt;
}

std::vector<std::string> enumerator_names(const SchemaType& type) {
  std::vector<std::string> names;
  for (const SchemaEnumerator& enumerator : type.enumerators) names.push_back(enumerator.name);
  return names;
}

std::vector<std::string> member_names(const SchemaType& type) {
  std::vector<std::string> names;
  for (const SchemaField& field : type.fields) names.push_back(field.name);
  return names;
}

bool same_value(Value a, Value b, double tolerance) {
  if (!a || !b) return !a && !b;
  if (is_numeric(a.kind()) && is_numeric(b.kind())) return same_number(a, b, tolerance);
  if (a.kind() != b.kind()) return false;
  switch (a.kind()) {
    case Kind::entity:
      return a.entity() == b.entity();
    case Kind::structure:
      return same_fields(a, b, tolerance);
    case Kind::array:
    case Kind::vector:
    case Kind::optional:
      return same_elements(a, b, tolerance);
    default:
      if (!a.type().raw || !b.type().raw) return a.text() == b.text();
      return std::equal(a.raw().begin(), a.raw().end(), b.raw().begin(), b.raw().end());
  }
}

}  // namespace vitrine::analysis
