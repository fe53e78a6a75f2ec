// Entities, resources, queries and events, as scripts see them.
#pragma once

#include "script/context.hpp"

namespace vitrine::script {

// Each adds its functions to the table on top of the stack.
void open_entities(Context& context);
void open_spawning(Context& context);

// It may be dead.
[[nodiscard]] Entity require_entity(lua_State* lua, int index);
// Alive, or about to be.
[[nodiscard]] Entity require_existing(Context& context, lua_State* lua, int index);
// Fails with what is wrong with the prefab's components, if anything.
void check_prefab(Context& context, const Held& contents);

}  // namespace vitrine::script
