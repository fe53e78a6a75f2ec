// Reads one stored value of a snapshot through its schema.
#pragma once

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "console/query/number.hpp"

namespace vitrine::analysis {

// The way from a value down to a part of it. Each step is the index of a structure's field, or of
// an element of an array or vector, or 0 for what an optional holds.
using ValuePath = std::vector<std::uint32_t>;

template <class T>
[[nodiscard]] T load(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

[[nodiscard]] constexpr bool is_signed(Kind kind) {
  return kind >= Kind::int8 && kind <= Kind::int64;
}
[[nodiscard]] constexpr bool is_integer(Kind kind) {
  return kind >= Kind::int8 && kind <= Kind::uint64;
}
[[nodiscard]] constexpr bool is_floating(Kind kind) {
  return kind == Kind::float32 || kind == Kind::float64;
}
// Whether Value::number() means something: booleans, characters, enums and pointers count.
[[nodiscard]] constexpr bool is_numeric(Kind kind) {
  return (kind >= Kind::boolean && kind <= Kind::enumeration) || kind == Kind::pointer;
}
// A structure with no state.
[[nodiscard]] inline bool is_marker(const SchemaType& type) {
  return type.kind == Kind::structure && type.fields.empty() && !type.text_offset;
}

// Points into a snapshot, which must outlive it. The default Value is absent, as is the value of a
// component that an entity lacks; only operator bool, child() and at() may be called on it.
class Value {
 public:
  Value() = default;
  Value(const Schema& schema, TypeIndex type, const std::byte* record,
        std::span<const std::byte> heap)
      : schema_(&schema), type_(type), record_(record), heap_(heap) {}

  explicit operator bool() const { return schema_ != nullptr; }
  [[nodiscard]] const Schema& schema() const { return *schema_; }
  [[nodiscard]] TypeIndex type_index() const { return type_; }
  [[nodiscard]] const SchemaType& type() const { return schema_->types[type_]; }
  [[nodiscard]] Kind kind() const { return type().kind; }
  [[nodiscard]] const std::byte* record() const { return record_; }
  [[nodiscard]] std::span<const std::byte> heap() const { return heap_; }

  [[nodiscard]] Number number() const;  // NaN unless is_numeric(kind())
  [[nodiscard]] Entity entity() const;  // none unless kind() is entity
  // The bytes of a string or a one-byte character, or else the type's own text, if it has one.
  [[nodiscard]] std::optional<std::string_view> text() const;
  // The bytes of an opaque value, where the game could store them.
  [[nodiscard]] std::span<const std::byte> raw() const;

  // Fields of a structure; elements of an array, a vector or an optional.
  [[nodiscard]] std::uint32_t child_count() const;
  [[nodiscard]] Value child(std::uint32_t index) const;  // absent past the end
  [[nodiscard]] Value at(std::span<const std::uint32_t> path) const;

 private:
  const Schema* schema_ = nullptr;
  TypeIndex type_ = 0;
  const std::byte* record_ = nullptr;
  std::span<const std::byte> heap_;
};

// Null if there is none.
[[nodiscard]] const SchemaEnumerator* find_enumerator(const SchemaType& type, const Number& value);
[[nodiscard]] std::optional<std::uint32_t> find_member(const SchemaType& type,
                                                       std::string_view name);
// The number that an enumerator of `type` stands for, which may be above 2^63.
[[nodiscard]] Number enumerator_number(const Schema& schema, const SchemaType& type,
                                       const SchemaEnumerator& enumerator);
// By its name, which may follow the enum's own: "Red" or "Team::Red".
[[nodiscard]] std::optional<Number> parse_enumerator(const Schema& schema, const SchemaType& type,
                                                     std::string_view name);
[[nodiscard]] std::vector<std::string> enumerator_names(const SchemaType& type);
[[nodiscard]] std::vector<std::string> member_names(const SchemaType& type);

// Whether two values, perhaps of different schemas, hold the same. Fields pair up by name.
// Floating-point numbers may differ by `tolerance`, and NaN equals NaN.
[[nodiscard]] bool same_value(Value a, Value b, double tolerance = 0);

}  // namespace vitrine::analysis
