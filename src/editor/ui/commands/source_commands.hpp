// The game's code is written in the user's own text editor.
#pragma once

#include <QStringList>

#include "editor/ui/state.hpp"
#include "project/build/kit.hpp"

namespace vitrine::editor {

// New components, systems and scripts; importing; the project's settings.
void add_source_commands(State& state, const project::Kit& kit);

// `file` is absolute, or in the project. `line` counts from 1; 0 is none.
void open_in_text_editor(State& state, const QString& file, int line = 0);
// A folder of the project, in the system's file manager.
void show_folder(const State& state, const QString& folder = {});
// Copies files into a folder of the project, and never over one that is there.
void import_files(State& state, const QStringList& files, const QString& folder = "assets");

}  // namespace vitrine::editor
