#pragma once

#include "editor/ui/state.hpp"

namespace vitrine::editor {

// The instance that the current object is, or is a part of. Empty if there is none.
[[nodiscard]] ObjectId selected_instance(const State& state);

void add_prefab_commands(State& state);

}  // namespace vitrine::editor
