// QSettings writes in the background, and keeps it to itself if that fails.
#pragma once

#include <vitrine/status.hpp>

#include <QSettings>

#include "console/ui/models/activity.hpp"

namespace vitrine::app {

// Moves `entry` to the front of the list under `key`, which keeps only the `most` recent.
void remember_recent(QSettings& settings, const char* key, const QString& entry,
                     qsizetype most = 12);
// Sets one entry of the map under `key`. With no value, it removes the entry.
void set_named(QSettings& settings, const char* key, const QString& name, const QVariant& value);

// Writes the changes now. Those that fail stay in memory, for the next try.
Status write_settings(const QSettings& settings);
// For as long as `context` lives, warns when the settings begin to fail to be written.
void report_unwritten_settings(QSettings& settings, const Activity& activity, QObject* context);

}  // namespace vitrine::app
