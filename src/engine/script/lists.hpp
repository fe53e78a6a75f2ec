// What Lua's table library needs to rearrange the lists in components, whole elements at a time.
#pragma once

#include "engine/script/context.hpp"

namespace vitrine::script {

// Replaces table.insert, and adds `shift`, `reorder` and `keep` to the table on top of the stack.
void open_lists(Context& context);

}  // namespace vitrine::script
