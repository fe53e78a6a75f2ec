#pragma once

#include <QString>

#include "console/query/field.hpp"
#include "console/ui/models/edits.hpp"
#include "game/wire/breakpoint.hpp"

class QMenu;

namespace vitrine::app {

struct Workspace;

void add_file_commands(Workspace& workspace);
void add_game_commands(Workspace& workspace);
void add_entity_commands(Workspace& workspace);
void add_time_commands(Workspace& workspace);
// Last of all, since it gives the other commands the keys that the user chose for them.
void add_shortcut_commands(Workspace& workspace);

// Shows the History panel, and switches the game's recorder on if there is no recording yet.
void ask_history(Workspace& workspace, Entity entity, const std::string& field);
// Tells the user if it fails.
bool add_breakpoint(Workspace& workspace, Result<wire::Breakpoint> breakpoint,
                    const std::string& label);

// Asks where to save, and calls `chosen` with a path that has one of the filters' extensions.
void choose_save_path(Workspace& workspace, const QString& title, const QStringList& filters,
                      std::function<void(const QString&)> chosen);

// The parts of a context menu that concern the selected entities, and one value.
void add_entity_items(QMenu& menu, Workspace& workspace);
void add_value_items(QMenu& menu, Workspace& workspace, const EditTarget& target);
// `entity` is none for a resource.
void add_past_items(QMenu& menu, Workspace& workspace, Entity entity, const std::string& field);

}  // namespace vitrine::app
