// Fields that the console has taken from a program's debug information (console/symbols). The game
// does not know them, so they can be looked at but never named to it, and a saved snapshot has the
// game's own schema and bytes.
#pragma once

#include <vitrine/snapshot.hpp>
#include <vitrine/status.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "console/query/field.hpp"
#include "game/match/condition.hpp"

namespace vitrine::analysis {

// Makes the field read-only, with a tooltip that gives `line`: what would tell the game of it.
void mark_debug_field(SchemaField& field, std::string_view line, bool in_union);
[[nodiscard]] bool is_debug_field(const SchemaField* field);
// Whether its bytes may hold another member instead, so that its value may mean nothing.
[[nodiscard]] bool is_union_member(const SchemaField& field);
// By TypeIndex: whether the type has such a field, somewhere within it.
[[nodiscard]] std::vector<bool> types_with_debug_fields(const Schema& schema);

// Each fails if the game would have to know such a field, and gives the line to write.
Status check_game_knows(std::string_view name, const SchemaField* field);
Status check_game_knows(const Condition& condition);

// Why a read-only field cannot be edited, in a sentence that starts with its name.
[[nodiscard]] std::string why_read_only(const Field& field);

// Has `shown`, which was made from `stored` by adding such fields, remember it.
void remember_stored(Snapshot& shown, Snapshot stored);
[[nodiscard]] bool has_debug_fields(const Snapshot& snapshot);
// The snapshot without such fields, as the game made it. Indices of components and types are the
// same in both, and so are the blocks' rows.
[[nodiscard]] Snapshot as_stored(const Snapshot& snapshot);

}  // namespace vitrine::analysis
