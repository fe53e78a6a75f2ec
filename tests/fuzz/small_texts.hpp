#pragma once

#include <string_view>

namespace vitrine::fuzz {

// Reads it as a project file, an input script, kit.txt, a copy of unsaved edits, a compiler's
// message and an address.
void read_as_small_texts(std::string_view text);

}  // namespace vitrine::fuzz
