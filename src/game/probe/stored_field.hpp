// Reads a field that a breakpoint names out of a snapshot's columns.
#pragma once

#include "base/bytes.hpp"
#include "game/snapshot/schema_check.hpp"
#include "game/wire/breakpoint.hpp"

#include <vitrine/snapshot.hpp>

#include <compare>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace vitrine::probing {

struct StoredValue {
  const std::byte* record = nullptr;
  detail::Bytes heap;
};

// Nothing for a value that cannot be compared.
using Scalar =
    std::variant<std::monostate, std::int64_t, std::uint64_t, double, std::string_view, Entity>;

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
  [[nodiscard]] bool is_float32() const;

  // Calls visit(StoredValue) for each value that the path leads to in this row.
  template <class Visit>
  void for_each_value(const Column& column, std::size_t row, Visit&& visit) const {
    const StoredValue root{column.records.data() + row * record_size_ + offset_, column.heap};
    hops_.empty() ? visit(root) : follow(0, root, visit);
  }

  [[nodiscard]] Scalar scalar(StoredValue value) const;
  // Whether any floating-point number within the value passes the test.
  [[nodiscard]] bool any_number(StoredValue value, bool (*test)(double)) const;
  // Adds the value to a hash, wherever in the heap its parts are.
  [[nodiscard]] std::uint64_t hash(StoredValue value, std::uint64_t seed) const;

 private:
  // Into the elements of a list, and then `offset` bytes further.
  struct Hop {
    TypeIndex list = 0;
    std::optional<std::uint32_t> index;  // none for all
    std::size_t offset = 0;
  };

  bool follow_path(std::string_view path);
  bool enter_list(std::string_view index);
  bool enter_member(std::string_view name);
  // The first element, and their number.
  [[nodiscard]] std::pair<StoredValue, std::uint32_t> elements(const SchemaType& list,
                                                               StoredValue value) const;
  template <class Leaf>
  void for_each_leaf(TypeIndex type, StoredValue value, Leaf& leaf) const;

  template <class Visit>
  void follow(std::size_t hop, StoredValue value, Visit& visit) const {
    if (hop == hops_.size()) return visit(value);
    const auto& [list, index, offset] = hops_[hop];
    const auto [first, count] = elements(schema_->types[list], value);
    const std::size_t size = schema_->types[schema_->types[list].element].size;
    for (std::size_t at = index.value_or(0); at < count; ++at) {
      follow(hop + 1, {first.record + at * size + offset, value.heap}, visit);
      if (index) break;
    }
  }

  const Schema* schema_ = nullptr;
  ComponentIndex component_ = 0;
  Entity target_;
  bool is_resource_ = false;
  std::size_t record_size_ = 0;
  std::size_t offset_ = 0;
  std::vector<Hop> hops_;
  TypeIndex type_ = 0;
  bool is_length_ = false;
};

}  // namespace vitrine::probing
