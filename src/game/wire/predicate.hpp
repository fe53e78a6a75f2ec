// Between a Condition, which belongs to one schema, and the Predicate that crosses the link. That
// has only names, so the game looks up each index and offset for itself.
#pragma once

#include "game/match/condition.hpp"
#include "game/wire/breakpoint.hpp"

namespace vitrine::wire {

[[nodiscard]] FieldName name_of(const analysis::Operand& operand);
// Nothing if the schema lacks it.
[[nodiscard]] std::optional<analysis::Operand> operand_of(const FieldName& field,
                                                          const Schema& schema);

// `version` is that of the link. It fails for what a game of that version cannot evaluate.
Result<Predicate> predicate_of(const analysis::Condition& condition, std::uint32_t version);
// It fails only if the predicate is not valid.
Result<analysis::Condition> condition_of(const Predicate& predicate, const Schema& schema,
                                         std::uint32_t version);

}  // namespace vitrine::wire
