#include "console/ui/settings.hpp"

#include <QEvent>
#include <string>
#include <utility>

#include "base/file_io.hpp"

namespace vitrine::app {
namespace {

// QSettings gives no reason, so this tries for itself. With no commit, nothing is replaced.
std::string why_unwritable(const QString& path) {
  constexpr std::size_t more_than_is_buffered = std::size_t{64} << 10;
  Result<detail::AtomicFile> trial = detail::AtomicFile::create(path.toStdString());
  if (!trial) return trial.error().message;
  trial->write(std::string(more_than_is_buffered, ' '));
  return trial->status() ? path.toStdString() + ": cannot write" : trial->status().error().message;
}

class SettingsWatch : public QObject {
 public:
  SettingsWatch(QSettings& settings, const Activity& activity, QObject* context)
      : QObject(context), settings_(settings), activity_(activity) {
    settings.installEventFilter(this);
  }

 private:
  // QSettings posts itself this event after a change.
  bool eventFilter(QObject*, QEvent* event) override {
    if (event->type() != QEvent::UpdateRequest) return false;
    const Status written = write_settings(settings_);
    const bool failed_before = std::exchange(failing_, !written);
    if (!written && !failed_before) activity_.warn(printable_text(written.error().message));
    return false;
  }

  const QSettings& settings_;
  const Activity& activity_;
  bool failing_ = false;
};

}  // namespace

void remember_recent(QSettings& settings, const char* key, const QString& entry, qsizetype most) {
  QStringList recent = settings.value(key).toStringList();
  recent.removeAll(entry);
  recent.prepend(entry);
  settings.setValue(key, recent.mid(0, most));
}

void set_named(QSettings& settings, const char* key, const QString& name, const QVariant& value) {
  QVariantMap entries = settings.value(key).toMap();
  entries.remove(name);
  if (value.isValid()) entries.insert(name, value);
  settings.setValue(key, entries);
}

Status write_settings(const QSettings& settings) {
  // It shares the changes, but not the status, which never recovers from a failure.
  QSettings twin(settings.fileName(), settings.format());
  twin.sync();
  if (twin.status() != QSettings::AccessError) return {};
  return Error{"settings, layouts and saved queries are not being saved: " +
               why_unwritable(settings.fileName())};
}

void report_unwritten_settings(QSettings& settings, const Activity& activity, QObject* context) {
  new SettingsWatch(settings, activity, context);
}

}  // namespace vitrine::app
