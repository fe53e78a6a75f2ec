// Names an element of a set or a map by its key: `items[wood]`, `names["axe"]`, `who[#3]`. A number
// in brackets is a position, so a key that is a number is written `cells[=5]`.
#pragma once

#include <vitrine/status.hpp>

#include <optional>
#include <string>
#include <string_view>

#include "console/query/field.hpp"

namespace vitrine::analysis {

// A map's key, or a set's element itself.
[[nodiscard]] Value key_in(const SchemaType& container, Value element);
// "[wood]", for a key of any type.
[[nodiscard]] std::string key_suffix(Value key);

// Of a container that has a value::simple_key_type(). Reads `wood`, `#3`, `5`, or a string without
// its quotes.
Result<ElementKey> parse_key(value::StoredType container, std::string_view text);
// Nothing unless the key is simple, and no other element can have it.
[[nodiscard]] std::optional<ElementKey> unique_key_of(Value container, Value element);

// The element with that key. Of a map, it has the fields key and value.
[[nodiscard]] Field element_by_key(const Schema& schema, const Field& container,
                                   const ElementKey& key);
// The same, but of a map its value.
[[nodiscard]] Field value_by_key(const Schema& schema, const Field& container,
                                 const ElementKey& key);

}  // namespace vitrine::analysis
