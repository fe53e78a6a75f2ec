// Reads a path such as `game::Inventory.items[*].count` and looks up each of its names.
#pragma once

#include <optional>
#include <string>

#include "console/query/condition.hpp"
#include "console/query/query_tokens.hpp"

namespace vitrine::analysis {

// With `global`, a name that no component has may be that of a resource.
[[nodiscard]] ComponentIndex read_component(const View& view, TokenCursor& tokens,
                                            bool global = false);
// Reads the `.field`, `[2]`, `[*]` and `.size` that follow a component.
[[nodiscard]] Operand read_members(const View& view, TokenCursor& tokens, ComponentIndex component);

// What an optional holds; any other field as it is.
[[nodiscard]] Field through_optionals(const Schema& schema, Field field);
// The one value that a field comes down to, through optionals and structures of one field.
[[nodiscard]] Field single_value(const Schema& schema, Field field);
[[nodiscard]] Field any_element_of(const Schema& schema, const Field& field);

}  // namespace vitrine::analysis
