// Reads a field that a breakpoint names out of a snapshot's columns.
#pragma once

#include "game/value/path.hpp"
#include "game/wire/breakpoint.hpp"

#include <vitrine/snapshot.hpp>

#include <compare>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace vitrine::probing {

using StoredValue = value::Stored;

// Nothing for a value that cannot be compared.
using Scalar = std::variant<std::monostate, Number, std::string_view, Entity>;

// It may point into `value`.
[[nodiscard]] Scalar scalar_of(const wire::FieldValue& value);
// Exact, also between integers and floating-point numbers.
[[nodiscard]] std::partial_ordering compare_scalars(const Scalar& a, const Scalar& b);

class StoredField {
 public:
  // Nothing if the schema lacks it. The schema must outlive the result.
  static std::optional<StoredField> find(const Schema& schema, const wire::FieldName& name);

  [[nodiscard]] ComponentIndex component() const { return component_; }
  [[nodiscard]] Entity target() const { return target_; }
  [[nodiscard]] bool is_resource() const { return is_resource_; }
  [[nodiscard]] bool is_float32() const { return path_.type()->kind == Kind::float32; }

  // Calls visit(StoredValue) for each value that the path leads to in this row.
  template <class Visit>
  void for_each_value(const Column& column, std::size_t row, Visit&& visit) const {
    path_.for_each(column.records.data() + row * record_size_, column.heap, visit);
  }

  [[nodiscard]] Scalar scalar(StoredValue value) const;
  // Whether any floating-point number within the value passes the test.
  [[nodiscard]] static bool any_number(StoredValue value, bool (*test)(double));
  // Adds the value to a hash, wherever in the heap its parts are.
  [[nodiscard]] std::uint64_t hash(StoredValue value, std::uint64_t seed) const;

 private:
  explicit StoredField(value::StoredType root) : record_size_(root->size), path_(root) {}

  ComponentIndex component_ = 0;
  Entity target_;
  bool is_resource_ = false;
  std::size_t record_size_;
  value::StoredPath path_;
};

}  // namespace vitrine::probing
