// The text of a table's cells. It is always one line of valid UTF-8, and never markup.
#pragma once

#include <cstddef>
#include <string>

#include "console/query/value_text.hpp"
#include "console/query/view.hpp"

namespace vitrine::analysis {

// Whether a column lists a relation's targets, or only says that an entity has a tag.
[[nodiscard]] bool is_relation_column(const View& view, const Field& field);
[[nodiscard]] bool is_tag_column(const View& view, const Field& field);

// Empty where the entity lacks the field. A tag shows a tick, and a relation its targets.
[[nodiscard]] std::string cell_text(const View& view, Row row, const Field& field,
                                    std::size_t limit = cell_text_limit);

// The entity that a cell leads to, as an entity field or a relation's first target; or none.
[[nodiscard]] Entity cell_link(const View& view, Row row, const Field& field);

// The row's run-time tags: "47, boss".
[[nodiscard]] std::string tags_text(const View& view, Row row);

// All of an entity on one line: "Position {x: 1, y: 2}, Frozen, ChildOf(#3)".
[[nodiscard]] std::string row_text(const View& view, Row row, std::size_t limit = cell_text_limit);

}  // namespace vitrine::analysis
