#pragma once

#include <vitrine/schema.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "game/match/value.hpp"

namespace vitrine::analysis {

// The step that `[*]` makes in a path.
inline constexpr std::uint32_t any_element = ~std::uint32_t{0};

// A component, or a part of one: a table's column, or what an edit changes. Its indices and `hints`
// belong to one View; View::find_again(key) finds the same field in another.
struct Field {
  ComponentIndex component = 0;
  ValuePath path;
  TypeIndex type = 0;
  std::string name;    // As a query spells it, as short as is unambiguous: "Health.hp".
  std::string key;     // The same with the component's full name: "game::Health.hp".
  std::string member;  // The part after the component: "hp", "legs[2].length", or nothing.
  const SchemaField* hints = nullptr;  // Of the innermost named field on the path.
  bool read_only = false;              // By a hint on the path, or as a pointer or opaque value.
  bool hidden = false;                 // By a hint on the path.
  // Where the value lies in the component's record, unless the path leads through the heap.
  std::optional<std::uint32_t> offset = 0;
  std::vector<ElementKey> keys{};  // One for each keyed_element of the path.

  // Absent if the component's value lacks it.
  [[nodiscard]] Value in(Value whole) const { return part_at(whole, path, keys); }
};

// "[2]", or "[*]" for any_element.
[[nodiscard]] std::string element_text(std::uint32_t step);

// The part of `parent` that one more step leads to. The step must suit the parent's type.
[[nodiscard]] Field child_field(const Schema& schema, const Field& parent, std::uint32_t step);

// A bitset, or a long array of bools. It shows as the numbers of the bits that are set.
[[nodiscard]] bool is_bit_set(const Schema& schema, const SchemaType& type);

// The part of `field` that stands for it in a sort, a histogram or a plot: what an optional holds,
// or the first part of an array, or of a structure that has no text of its own.
[[nodiscard]] Field scalar_field(const Schema& schema, Field field);

// Appends a column for each leaf of `field`. Structures and short arrays are taken apart, also
// inside an optional; a vector, a variant, a bitset or a long array is one column.
void append_leaf_fields(const Schema& schema, const Field& field, std::vector<Field>& out);

}  // namespace vitrine::analysis
