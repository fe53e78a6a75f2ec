// Takes the editor's place in a build without the engine.
#include "cli/terminal.hpp"
#include "editor/ui/editor.hpp"

int vitrine::editor::run_editor(const std::string&) {
  throw cli::Failure{"the editor needs the engine; build with -DVITRINE_BUILD_ENGINE=ON"};
}
