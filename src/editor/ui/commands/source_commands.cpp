#include "editor/ui/commands/source_commands.hpp"

#include <QDesktopServices>
#include <QFileDialog>
#include <QProcess>
#include <QStandardPaths>
#include <QUrl>

#include "console/ui/widgets/assembly.hpp"
#include "console/ui/widgets/form.hpp"
#include "editor/ui/models/importing.hpp"
#include "editor/ui/question.hpp"
#include "project/build/build.hpp"
#include "project/build/create.hpp"
#include "project/document/project.hpp"

namespace vitrine::editor {
namespace {

constexpr const char* text_editor_key = "text_editor";

QString text_editor_command(const QSettings& settings) {
  if (settings.contains(text_editor_key)) return settings.value(text_editor_key).toString();
  for (QString command :
       {"code --goto {file}:{line}", "codium --goto {file}:{line}", "zed {file}:{line}",
        "subl {file}:{line}", "clion --line {line} {file}", "kate --line {line} {file}",
        "gedit +{line} {file}", "gvim +{line} {file}", "notepad++ -n{line} {file}"}) {
    if (!QStandardPaths::findExecutable(command.section(' ', 0, 0)).isEmpty()) return command;
  }
  return {};
}

void choose_text_editor(State& state, const std::function<void()>& then) {
  const auto submit = [&settings = state.workspace.settings,
                       then](const QStringList& texts) -> Status {
    const QStringList words = QProcess::splitCommand(texts[0]);
    if (words.isEmpty() || QStandardPaths::findExecutable(words[0]).isEmpty()) {
      return Error{"There is no program \"" + words.value(0).toStdString() + "\"."};
    }
    settings.setValue(text_editor_key,
                      texts[0].contains("{file}") ? texts[0] : texts[0] + " {file}");
    if (then) then();
    return {};
  };
  app::open_form(
      &state.workspace.window,
      {.title = "Text editor",
       .explanation =
           "The program that opens source files. {file} and {line} stand for the place to go to.",
       .fields = {{"Command", text_editor_command(state.workspace.settings),
                   "code --goto {file}:{line}"}},
       .verb = "Use it",
       .submit = submit});
}

void name_source(State& state, const project::Kit& kit, project::SourceKind kind,
                 project::Language language, const QString& what) {
  const auto submit = [&state, kit, kind, language](const QStringList& texts) -> Status {
    const Result<std::string> path = project::create_source(
        kit, {state.folder, kind, language, texts[0].trimmed().toStdString()});
    if (!path) return path.error();
    state.workspace.activity.tell("Made " + state.directory.relativeFilePath(app::to_qt(*path)));
    if (!text_editor_command(state.workspace.settings).isEmpty())
      open_in_text_editor(state, app::to_qt(*path));
    return {};
  };
  const bool lua = language == project::Language::lua;
  app::open_form(
      &state.workspace.window,
      {.title = "New " + what,
       .explanation = QString(lua ? "A Lua file in scripts." : "A C++ header in src.") +
                      " The editor takes it in each time you save it.",
       .fields = {{"Name", {}, kind == project::SourceKind::component ? "Health" : "Patrol"}},
       .verb = "Create",
       .submit = submit});
}

void new_source(State& state, const project::Kit& kit, project::SourceKind kind,
                const QString& what) {
  const auto in = [&state, kit, kind, what](project::Language language) {
    return [&state, kit, kind, what, language] { name_source(state, kit, kind, language, what); };
  };
  if (kind == project::SourceKind::script || !project::has_cpp(state.folder))
    return in(project::Language::lua)();
  ask(state.workspace.window,
      {.title = "In which language is the new " + what + "?",
       .explanation = "A project may have both.",
       .answers = {{"Lua", in(project::Language::lua)}, {"C++", in(project::Language::cpp)}}});
}

void choose_files_to_import(State& state) {
  auto* dialog =
      app::make_transient<QFileDialog>(&state.workspace.window, "Import into the project");
  dialog->setFileMode(QFileDialog::ExistingFiles);
  dialog->setNameFilters(
      {"Assets (*.glb *.gltf *.bin *.obj *.mtl *.png *.jpg *.jpeg *.wav *.ttf *.otf)",
       "All files (*)"});
  QObject::connect(dialog, &QFileDialog::filesSelected, &state,
                   [&state](const QStringList& files) { import_files(state, files); });
  dialog->open();
}

}  // namespace

void open_in_text_editor(State& state, const QString& file, int line) {
  const QString path = state.directory.absoluteFilePath(file);
  if (!QFileInfo(path).isFile()) return state.workspace.activity.warn("There is no file " + path);
  // The command is split before the path goes in, so no path can become a second argument.
  QStringList words = QProcess::splitCommand(text_editor_command(state.workspace.settings));
  for (QString& word : words)
    word.replace("{line}", QString::number(std::max(line, 1))).replace("{file}", path);
  if (!words.isEmpty() && QProcess::startDetached(words[0], words.mid(1))) return;
  if (!words.isEmpty())
    state.workspace.activity.warn("The text editor " + words[0] + " does not start.");
  choose_text_editor(state, [&state, file, line] { open_in_text_editor(state, file, line); });
}

void show_folder(const State& state, const QString& folder) {
  QDesktopServices::openUrl(QUrl::fromLocalFile(state.directory.absoluteFilePath(folder)));
}

void import_files(State& state, const QStringList& files, const QString& folder) {
  const auto copy = [files, target = QDir(app::to_qt(state.folder) + '/' + folder)](
                        const std::stop_token& stop) { return copy_assets(files, target, stop); };
  app::Activity& activity = state.workspace.activity;
  activity.start_writing("Importing", copy, [&activity, folder](std::size_t count) {
    activity.tell(count == 0
                      ? "There is nothing new to import"
                      : "Imported " + app::count_text(count, "file", "files") + " into " + folder);
  });
}

void add_source_commands(State& state, const project::Kit& kit) {
  using project::SourceKind;
  app::Commands& commands = state.workspace.commands;
  const auto add_new = [&](const QString& what, SourceKind kind, Icon icon) {
    commands.add({.id = "project.new_" + what,
                  .text = "New " + what + "…",
                  .icon = icon,
                  .run = [&state, kit, kind, what] { new_source(state, kit, kind, what); },
                  .starts_group = kind == SourceKind::component});
  };
  add_new("component", SourceKind::component, Icon::component);
  add_new("system", SourceKind::system, Icon::system);
  add_new("script", SourceKind::script, Icon::script);
  commands.add({"project.import", "Import assets…", Icon::add, {"Ctrl+I"}, [&state] {
                  choose_files_to_import(state);
                }});
  commands.add(
      {.id = "project.settings",
       .text = "Project settings",
       .icon = Icon::inspector,
       .run = [&state] { open_in_text_editor(state, app::to_qt(document::project_file_name)); },
       .starts_group = true});
  commands.add({"project.text_editor", "Choose the text editor…", Icon::edit, {}, [&state] {
                  choose_text_editor(state, {});
                }});
  commands.add({"project.show", "Show the project's folder", Icon::open, {}, [&state] {
                  show_folder(state);
                }});
}

}  // namespace vitrine::editor
