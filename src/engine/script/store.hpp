// The file behind `store`, which keeps high scores and settings from one run to the next.
#pragma once

#include "engine/script/context.hpp"

namespace vitrine::script {

// Puts what lua/store.lua needs into the table on top of the stack.
void open_store(Context& context);

}  // namespace vitrine::script
