// How a stored value or an entity looks in a cell, whichever panel shows it.
#pragma once

#include "console/query/unrecorded.hpp"
#include "console/query/view.hpp"
#include "console/ui/widgets/grid_model.hpp"

namespace vitrine::app {

// Adds a colour's swatch, an entity's link, or a warning for NaN and infinity.
void decorate(Cell& cell, analysis::Value value, const SchemaField* hints);
// Its name and type, and whatever the game says about it.
[[nodiscard]] QString field_tooltip(const Schema& schema, const analysis::Field& field);

// Says by an icon and in words that a component is not saved or recorded, and in a tooltip why.
void mark_shortcoming(Cell& cell, const analysis::Shortcoming& shortcoming);

// Says by an icon and in words that the entity which a cell names is disabled or a prefab.
void mark_entity(Cell& cell, const analysis::View& view, analysis::Row row);
// "#42 turret (disabled)"
[[nodiscard]] QString marked_title(const analysis::View& view, analysis::Row row);

}  // namespace vitrine::app
