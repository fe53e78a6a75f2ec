// Turns a comparison into a Condition, and refuses those that make no sense for the field's type.
#pragma once

#include <optional>
#include <string_view>

#include "console/query/condition.hpp"
#include "console/query/query_tokens.hpp"

namespace vitrine::analysis {

// An operand, and the tokens to point at when it is wrong.
struct Subject {
  Operand operand;
  const Token* first = nullptr;
  const Token* last = nullptr;
};

[[nodiscard]] std::optional<Comparator> comparator_of(const Token& token);
// The one that means the same with its sides exchanged.
[[nodiscard]] Comparator mirrored(Comparator comparator);

// Whether the token is a value whatever it is compared with: 5, "orc", #42, true, none, nan.
[[nodiscard]] bool is_literal(const Token& token);
// Whether the token is to be read as a name of the subject's enum, rightly spelt or not.
[[nodiscard]] bool is_enumerator(const View& view, const Subject& subject, const Token& token);
[[nodiscard]] Condition::Is read_entity(const Token& token);

[[nodiscard]] Condition compare_with_literal(const Schema& schema, Subject subject,
                                             Comparator comparator, const Token& literal);
[[nodiscard]] Condition compare_fields(const Schema& schema, Subject left, Comparator comparator,
                                       Subject right);
// A field that stands alone: a bool is true, an optional or an entity is set, a list has elements.
[[nodiscard]] Condition test_alone(const Schema& schema, Subject subject);
// `function` is isnan, isinf or isfinite. A structure or a list is tested in each of its numbers.
[[nodiscard]] Condition classify(const Schema& schema, const Subject& subject,
                                 std::string_view function);
// Any text of any component contains this.
[[nodiscard]] Condition search_text(const View& view, std::string_view text);

}  // namespace vitrine::analysis
