#pragma once

#include <QSettings>
#include <QWidget>
#include <set>
#include <string>

#include "console/ui/commands/commands.hpp"
#include "console/ui/models/activity.hpp"
#include "console/ui/models/edits.hpp"
#include "console/ui/models/live_values.hpp"
#include "console/ui/models/row_filter.hpp"
#include "console/ui/models/selection.hpp"
#include "console/ui/models/subjects.hpp"
#include "console/ui/models/timeline.hpp"
#include "console/ui/models/traces.hpp"

namespace vitrine::app {

// The state that the panels of one window share. Panels know this, and never each other.
struct Workspace {
  Workspace(QWidget& parent, QSettings& remembered, std::string token)
      : window(parent), settings(remembered), subjects(activity, std::move(token)) {}

  QWidget& window;
  QSettings& settings;
  Activity activity;
  Subjects subjects;
  Selection selection;
  RowFilter filter{subjects};
  LiveValues live{subjects};
  Edits edits{subjects, live, selection, activity};
  Traces traces{subjects};
  Timeline timeline{subjects, activity};
  Commands commands{window};
  bool breakpoints_trap = false;  // New ones also stop in the native debugger.

  // Asks for the histogram of the field with this key.
  Notifier<std::string> histogram_wanted;
  // Asks for the history of a field, or with none of the whole entity.
  Notifier<Entity, std::string> history_wanted;

  // While anything holds them, the table's rows stay where they are.
  void hold_rows(const QObject* holder, bool held) {
    row_holders.erase(holder);
    if (held) row_holders.insert(holder);
    subjects.hold_refresh(!row_holders.empty());
    filter.hold(!row_holders.empty());
  }
  std::set<const QObject*> row_holders;

  // The obstacle of commands that read the snapshot.
  [[nodiscard]] QString lacks_snapshot() const {
    return subjects.view() ? QString() : "There is no snapshot yet.";
  }
  // A breakpoint takes its names from the snapshot.
  [[nodiscard]] QString lacks_breakpoints() const {
    const QString reason = subjects.lacks(hub::Capability::breakpoints);
    return reason.isEmpty() ? lacks_snapshot() : reason;
  }
};

}  // namespace vitrine::app
