// Makes a type from a table of defaults: { speed = 2.0, lives = 3 } has a double and an integer.
#pragma once

#include "engine/script/context.hpp"
#include "engine/script/source.hpp"

namespace vitrine::script {

// The fields are in the order in which `source` names them, from `line` on.
[[nodiscard]] RuntimeType type_from_defaults(lua_State* lua, int table, std::string_view name,
                                             const Source& source, int line);

}  // namespace vitrine::script
