#pragma once

#include <QString>

#include "analysis/field.hpp"
#include "app/models/edits.hpp"

class QMenu;

namespace vitrine::app {

struct Workspace;

void add_file_commands(Workspace& workspace);
void add_game_commands(Workspace& workspace);
void add_entity_commands(Workspace& workspace);

// Asks where to save, and calls `chosen` with a path that has one of the filters' extensions.
void choose_save_path(Workspace& workspace, const QString& title, const QStringList& filters,
                      std::function<void(const QString&)> chosen);

// The parts of a context menu that concern the selected entities, and one value.
void add_entity_items(QMenu& menu, Workspace& workspace);
void add_value_items(QMenu& menu, Workspace& workspace, const EditTarget& target);

}  // namespace vitrine::app
