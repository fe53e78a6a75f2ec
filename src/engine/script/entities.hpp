// Entities, resources, queries and events, as scripts see them.
#pragma once

#include "engine/script/context.hpp"

namespace vitrine::script {

// It may be dead.
[[nodiscard]] Entity require_entity(lua_State* lua, int index);
// None if a change to it is to be dropped: it is dead, or it is what spawn gave during a restore.
[[nodiscard]] Entity require_changeable(Context& context, lua_State* lua, int index);
// Never nil, so that a script can go on to change it.
void push_spawned(lua_State* lua, Entity entity);
// Fails with what is wrong with the prefab's components, if anything.
void check_prefab(Context& context, const Held& contents);

}  // namespace vitrine::script
