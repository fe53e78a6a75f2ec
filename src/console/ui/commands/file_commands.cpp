#include <QFile>
#include <QFileDialog>
#include <QFileInfo>
#include <QRegularExpression>

#include "console/formats/files.hpp"
#include "console/ui/commands/command_sets.hpp"
#include "console/ui/settings.hpp"
#include "console/ui/widgets/assembly.hpp"
#include "console/ui/widgets/form.hpp"
#include "console/ui/widgets/pick_list.hpp"
#include "console/ui/workspace.hpp"

namespace vitrine::app {
namespace {

QFileDialog* make_file_dialog(Workspace& workspace, const QString& title,
                              const QStringList& filters,
                              std::function<void(const QString&)> chosen) {
  auto* dialog = make_transient<QFileDialog>(&workspace.window, title,
                                             workspace.settings.value("folder").toString());
  dialog->setNameFilters(filters);
  QObject::connect(dialog, &QFileDialog::fileSelected, &workspace.window,
                   [&workspace, chosen = std::move(chosen)](const QString& path) {
                     workspace.settings.setValue("folder", QFileInfo(path).absolutePath());
                     chosen(path);
                   });
  return dialog;
}

void remember_file(QSettings& settings, const QString& path) {
  remember_recent(settings, "recent_files", path);
}

void open_from_dialog(Workspace& workspace) {
  QFileDialog* dialog =
      make_file_dialog(workspace, "Open a snapshot or a recording",
                       {"Snapshots and recordings (*.vsnap *.vrec *.json)", "All files (*)"},
                       [&workspace](const QString& path) { workspace.subjects.open_file(path); });
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->open();
}

void open_recent(Workspace& workspace) {
  std::vector<PickItem> items;
  for (const QString& path : workspace.settings.value("recent_files").toStringList()) {
    items.push_back({.text = QFileInfo(path).fileName(),
                     .detail = QFileInfo(path).absolutePath(),
                     .icon = Icon::file,
                     .choose = [&workspace, path](bool) { workspace.subjects.open_file(path); }});
  }
  open_pick_list(&workspace.window, workspace.window.mapToGlobal(QPoint(8, 72)), std::move(items),
                 {.prompt = "Recent files", .width = 600});
}

void save_from_dialog(Workspace& workspace) {
  const auto save = [&workspace, view = workspace.subjects.view()](const QString& path) {
    const QString name = QFileInfo(path).fileName();
    workspace.activity.start_writing(
        "Saving " + name,
        [view, path](const std::stop_token& stop) {
          return formats::save_snapshot(view->snapshot(), QFile::encodeName(path).toStdString(),
                                        stop);
        },
        [&workspace, path, name] {
          if (!path.endsWith(".csv", Qt::CaseInsensitive)) remember_file(workspace.settings, path);
          workspace.activity.tell("Saved " + name);
        });
  };
  choose_save_path(workspace, "Save the snapshot", {"Snapshot (*.vsnap)", "JSON (*.json)"}, save);
}

void change_address(Workspace& workspace) {
  const auto address = workspace.subjects.hub().address();
  const auto submit = [&workspace](const QStringList& texts) -> Status {
    if (!texts[1].isEmpty()) {
      if (Status set = workspace.subjects.hub().set_token(texts[1].toStdString()); !set) return set;
    }
    Status status = workspace.subjects.listen(texts[0].trimmed().toStdString());
    if (status) workspace.settings.setValue("listen", texts[0].trimmed());
    return status;
  };
  open_form(&workspace.window,
            {.title = "Listen for games",
             .explanation = "Games dial this address. For games on other machines, use 0.0.0.0 as "
                            "the host, and give them the same token in VITRINE_TOKEN.",
             .fields = {{"Address", to_qt(to_string(address.value_or(wire::Address{})))},
                        {"Token", {}, "Unchanged; never saved", true}},
             .verb = "Listen",
             .submit = submit});
}

}  // namespace

void choose_save_path(Workspace& workspace, const QString& title, const QStringList& filters,
                      std::function<void(const QString&)> chosen) {
  QFileDialog* dialog = make_file_dialog(workspace, title, filters, std::move(chosen));
  const auto follow_filter = [dialog](const QString& filter) {
    dialog->setDefaultSuffix(filter.section("*.", 1).chopped(1));
  };
  follow_filter(filters.front());
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, follow_filter);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  if (const Subject* subject = workspace.subjects.current(); subject && subject->snapshot.view) {
    QString name = subject->game ? subject->name : QFileInfo(subject->name).completeBaseName();
    name.replace(QRegularExpression("[^\\w-]+"), "-");
    dialog->selectFile(name + '-' + QString::number(subject->snapshot.view->snapshot().frame));
  }
  dialog->open();
}

void add_file_commands(Workspace& workspace) {
  Commands& commands = workspace.commands;
  Subjects& subjects = workspace.subjects;
  subjects.file_opened.listen(&workspace.window, [&workspace](const QString& path) {
    remember_file(workspace.settings, path);
  });
  commands.add({"file.open", "Open file…", Icon::open, QKeySequence::Open,
                [&workspace] { open_from_dialog(workspace); }});
  commands.add({"file.recent",
                "Open recent…",
                Icon::history,
                {"Ctrl+Shift+O"},
                [&workspace] { open_recent(workspace); },
                [&workspace] {
                  return workspace.settings.contains("recent_files")
                             ? ""
                             : "No file has been opened yet.";
                }});
  commands.add({"file.save", "Save snapshot…", Icon::save, QKeySequence::Save,
                [&workspace] { save_from_dialog(workspace); },
                [&workspace, &subjects] {
                  const bool partial = subjects.view() && subjects.current()->snapshot.preview;
                  return partial ? "Only the first rows have arrived." : workspace.lacks_snapshot();
                }});
  commands.add({"file.close",
                "Close game or file",
                Icon::close,
                {"Ctrl+W"},
                [&subjects] { subjects.close(*subjects.current()); },
                [&subjects] { return subjects.current() ? "" : "Nothing is open."; }});
  commands.add({.id = "file.listen",
                .text = "Listen on another address…",
                .icon = Icon::edit,
                .run = [&workspace] { change_address(workspace); },
                .starts_group = true});
}

}  // namespace vitrine::app
