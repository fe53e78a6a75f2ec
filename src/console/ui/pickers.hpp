// Popups that choose something from the current snapshot.
#pragma once

#include <functional>
#include <span>

#include "console/query/field.hpp"
#include "console/ui/widgets/pick_list.hpp"

namespace vitrine::app {

struct Workspace;

// Offers the entities that were visited or are watched, and takes any id that is typed.
void pick_entity(Workspace& workspace, QPoint place, const QString& prompt,
                 const std::function<void(Entity)>& chosen);
// The same list with ticks, for the entities in `ticked`.
void pick_entities(Workspace& workspace, QPoint place, const std::vector<Entity>& ticked,
                   const std::function<void(Entity, bool)>& changed);

// `fields` belong to the view of the rows shown. `first` goes above them.
void pick_field(Workspace& workspace, QPoint place, const QString& prompt,
                std::span<const analysis::Field> fields,
                const std::function<void(const analysis::Field&)>& chosen,
                std::vector<PickItem> first = {});

// For a list that belongs to no widget.
[[nodiscard]] QPoint popup_place(const Workspace& workspace);
[[nodiscard]] QPoint below(const QWidget& widget);

}  // namespace vitrine::app
