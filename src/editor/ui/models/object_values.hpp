// Objects of the scene as a snapshot, which is what the console's inspector shows. It is made from
// the document, so it never waits for a host and holds nothing that the engine derives.
#pragma once

#include "console/ui/models/value_tree.hpp"
#include "editor/model/entity_map.hpp"
#include "editor/model/operations.hpp"

namespace vitrine::editor {

// Of a larger selection, only the last so many are read. Edits still reach all.
inline constexpr std::size_t most_objects_compared = 250;

// The components that all of `ids` have, with the values of the last; one of a type that the game
// lacks has its text and no field. The empty id gives the resources.
[[nodiscard]] app::Inspection inspect_objects(const editing::Scene& scene, editing::Ids ids,
                                              editing::ObjectNumbers& numbers);

}  // namespace vitrine::editor
