// The editor's entry point. This header is free of Qt.
#pragma once

#include <string>

namespace vitrine::editor {

// Opens the project in `folder`, or with none the start screen, and returns the program's exit
// status once the last window has closed.
int run_editor(const std::string& folder);

}  // namespace vitrine::editor
