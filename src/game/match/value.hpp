// The values of a snapshot, and whether two are the same.
#pragma once

#include <vitrine/snapshot.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "game/value/cursor.hpp"
#include "game/value/enumerators.hpp"
#include "game/value/holders.hpp"
#include "game/value/shared_link.hpp"

namespace vitrine::analysis {

using Value = value::Stored;
using value::is_link;
using value::mark_holders;
using value::resolved;

// The way from a value down to a part of it. Each step is the index of a structure's field, or of
// an element of an array or vector, or 0 for what an optional holds.
using ValuePath = std::vector<std::uint32_t>;

// In a ValuePath, the element of a set or a map that has a certain key.
inline constexpr std::uint32_t keyed_element = ~std::uint32_t{1};
struct ElementKey {
  std::string text;  // as value::key_bytes() reads it
  std::string bytes;
};

// Absent if there is no such part, and else resolved(). `keys` has one for each keyed_element of
// the path.
[[nodiscard]] Value part_at(Value whole, std::span<const std::uint32_t> path,
                            std::span<const ElementKey> keys);

// An optional, or an owning pointer. One that leads back to its own type is stored as a vector.
[[nodiscard]] inline bool holds_one_or_none(const SchemaType& type) {
  return type.kind == Kind::optional || is_owning_pointer(type.form);
}

// A shared pointer that is not null, but whose value is with another holder. Of a resolved() one,
// it means that the snapshot lacks the value.
[[nodiscard]] inline bool is_stored_elsewhere(Value value) {
  return value.identity() != 0 && value.length() == 0;
}

// Which of a variant's fields has the value. Nothing if an exception left it without one.
[[nodiscard]] std::optional<std::uint32_t> alternative_of(Value variant);

// A structure with no state.
[[nodiscard]] inline bool is_marker(const SchemaType& type) {
  return type.kind == Kind::structure && type.fields.empty() && !type.text_offset;
}

// An array of char, which holds text as C has it.
[[nodiscard]] inline bool is_letter_array(value::StoredType type) {
  return type->kind == Kind::array && type.element()->kind == Kind::character;
}

[[nodiscard]] inline bool has_text(value::StoredType type) {
  return type->kind == Kind::string || type->kind == Kind::character || type->text_offset ||
         is_letter_array(type);
}

// Value::text(), or the letters of an array of char up to its first zero.
[[nodiscard]] std::optional<std::string_view> text_of(Value value);

// The name of an enum's value. Null if it has none, or if it is no enum.
[[nodiscard]] inline const SchemaEnumerator* enumerator_of(Value value) {
  return enumerator_with(value.typed(), value.number());
}
[[nodiscard]] std::optional<std::uint32_t> find_member(const SchemaType& type,
                                                       std::string_view name);

// Whether two values, perhaps of different schemas, hold the same. Fields pair up by name.
// Floating-point numbers may differ by `tolerance`, and NaN equals NaN.
[[nodiscard]] bool same_value(Value a, Value b, double tolerance = 0);

// same_value() for many values. It compares each pair of linked objects once, however many hold
// them, so the snapshots must outlive it.
class ValueComparer {
 public:
  explicit ValueComparer(double tolerance = 0) : tolerance_(tolerance) {}

  [[nodiscard]] bool same(Value a, Value b);

 private:
  // Of resolved pointers. It counts as the same until a difference is found, which ends a cycle.
  struct Pair {
    Value a, b;
    bool differs = false;
    std::vector<Pair*> holders{};
  };

  bool same_fields(Value a, Value b);
  bool same_bytes_and_fields(Value plain, Value named);
  bool same_elements(Value a, Value b);
  bool same_objects(Value a, Value b);
  void settle();

  double tolerance_;
  std::map<std::pair<const std::byte*, const std::byte*>, Pair> pairs_;
  std::vector<Pair*> waiting_;  // A chain may be too long for the stack.
  Pair* open_ = nullptr;
};

}  // namespace vitrine::analysis
