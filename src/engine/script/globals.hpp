// Fills a Lua state with what scripts may use. Much of it is written in Lua, in the folder lua/.
#pragma once

#include "engine/script/context.hpp"

namespace vitrine::script {

// Returns the table of inner functions, which scripts do not see.
[[nodiscard]] Held open_globals(Context& context);

// For LuaLS.
[[nodiscard]] std::string make_annotations(World& world);

}  // namespace vitrine::script
