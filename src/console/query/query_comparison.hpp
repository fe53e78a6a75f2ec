// Turns a comparison into a Condition, and refuses those that make no sense for the field's type.
#pragma once

#include <optional>
#include <string_view>

#include "console/query/query_path.hpp"
#include "game/match/condition.hpp"

namespace vitrine::analysis {

[[nodiscard]] Condition has_component(const Schema& schema, ComponentIndex component);

[[nodiscard]] std::optional<Operation> comparator_of(const Token& token);
// The one that means the same with its sides exchanged.
[[nodiscard]] Operation mirrored(Operation comparator);

// Whether the token is a value whatever it is compared with: 5, "orc", #42, true, none, nan.
[[nodiscard]] bool is_literal(const Token& token);
// Whether the token is to be read as a name of the subject's enum, rightly spelt or not.
[[nodiscard]] bool is_enumerator(const View& view, const Subject& subject, const Token& token);
// The entity, or for #42v* the number of its slot.
[[nodiscard]] value::Scalar read_entity(const Token& token);

[[nodiscard]] Condition compare_with_literal(Subject subject, Operation comparator,
                                             const Token& literal);
[[nodiscard]] Condition compare_fields(Subject left, Operation comparator, Subject right);
// A field that stands alone: a bool is true, an optional or an entity is set, a list has elements.
[[nodiscard]] Condition test_alone(Subject subject);
// `function` is isnan, isinf or isfinite. A structure or a list is tested in each of its numbers.
[[nodiscard]] Condition classify(const Subject& subject, std::string_view function,
                                 std::vector<Field>& too_deep);
// Any text of any component contains this.
[[nodiscard]] Condition search_text(const View& view, std::string_view text,
                                    std::vector<Field>& too_deep);

}  // namespace vitrine::analysis
