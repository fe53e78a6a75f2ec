// Fills a Lua state with what scripts may use. Much of it is written in Lua, in the folder lua/.
#pragma once

#include "engine/script/context.hpp"

namespace vitrine::script {

// Returns the table of inner functions, which scripts do not see.
[[nodiscard]] Held open_globals(Context& context);

// Its parts. Each adds its functions to the table on top of the stack.
void open_references(Context& context);  // Their metatable, as `Reference`.
void open_lists(Context& context);       // It also replaces table.insert.
void open_declarations(Context& context);
void open_entities(Context& context);
void open_spawning(Context& context);
void open_store(Context& context);

// For LuaLS.
[[nodiscard]] std::string make_annotations(World& world);

}  // namespace vitrine::script
