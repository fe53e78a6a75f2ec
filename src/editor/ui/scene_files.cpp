#include "editor/ui/scene_files.hpp"

#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>

#include "base/text/text.hpp"
#include "console/ui/pickers.hpp"
#include "editor/ui/models/assets.hpp"
#include "editor/ui/question.hpp"
#include "project/document/project.hpp"
#include "project/document/text_file.hpp"

namespace vitrine::editor {
namespace {

using app::to_qt;

QString scene_name(const State& state) { return to_qt(state.scene().path()); }

void ask_about_disk(State& state) {
  if (const auto* open = state.workspace.window.findChild<QLabel*>("Question");
      open && open->isVisible())
    return;
  ask(state.workspace.window,
      {.title = scene_name(state) + " has changed on disk",
       .explanation =
           "You have unsaved edits to it as well. If you load the file, Undo brings yours back.",
       .answers = {{"Load the file", [&state] { state.done(state.session().reload()); }},
                   {"Keep mine", {}}}});
}

void name_new_scene(State& state) {
  const app::Form form{.title = "New scene",
                       .explanation = "It starts empty, in the folder scenes.",
                       .fields = {{"Name", {}, "level2"}},
                       .verb = "Create"};
  ask_for_path(state, form, "scene", [&state](const std::string& path) {
    state.session().stop();
    Status made = state.session().new_scene(path);
    if (made) save_scene(state);
    return made;
  });
}

void name_copy(State& state) {
  const app::Form form{.title = "Save as",
                       .explanation = "You go on working in the new file.",
                       .fields = {{"Name", scene_name(state)}},
                       .verb = "Save"};
  const char* kind = state.scene().is_prefab() ? "prefab" : "scene";
  ask_for_path(state, form, kind, [&state](const std::string& path) {
    // Once this dialog has closed, since there may be a question.
    app::call_later(&state, [&state, path] { save_scene(state, {}, {.path = path}); });
    return Status{};
  });
}

void pick_scene(State& state) {
  std::vector<app::PickItem> items;
  for (const Asset& asset : find_assets(state.folder)) {
    if (asset.kind != AssetKind::scene && asset.kind != AssetKind::prefab) continue;
    const auto open = [&state, path = asset.path.toStdString()](bool) { open_scene(state, path); };
    items.push_back({.text = asset.path, .icon = icon_of(asset.kind), .choose = open});
  }
  app::open_pick_list(&state.workspace.window, app::popup_place(state.workspace), std::move(items),
                      {.prompt = "Open a scene or a prefab"});
}

// Changes that one value, so that the user's comments and order stay.
Status write_start_scene(const document::Project& project, const std::string& folder) {
  const std::string path = document::join_path(folder, document::project_file_name);
  const Result<document::TextFile> file = document::read_text_file(path);
  if (!file) return file.error();
  static const QRegularExpression setting(
      R"(^[ \t]*start_scene[ \t]*=[ \t]*("(?:[^"\\]|\\.)*"|'[^']*'))",
      QRegularExpression::MultilineOption);
  QString text = to_qt(file->text);
  const QString value = to_qt(text::quote(project.start_scene));
  if (const QRegularExpressionMatch found = setting.match(text); found.hasMatch()) {
    text.replace(found.capturedStart(1), found.capturedLength(1), value);
  } else {
    text += (text.endsWith('\n') ? "start_scene = " : "\nstart_scene = ") + value + '\n';
  }
  const Result<document::Project> edited = document::parse_project(text.toStdString(), path);
  return edited && to_text(*edited) == to_text(project)
             ? document::write_text_file(path, text.toStdString())
             : document::write_project(project, folder);
}

void add_way_back(State& state) {
  const auto last_scene = std::make_shared<std::string>();
  state.scene_changed.listen(&state, [&state, last_scene] {
    if (!state.scene().is_prefab()) *last_scene = state.scene().path();
  });
  state.workspace.commands.add(
      {.id = "project.back",
       .text = "Back to the scene",
       .icon = Icon::back,
       .run =
           [&state, last_scene] {
             last_scene->empty() ? pick_scene(state) : open_scene(state, std::string(*last_scene));
           },
       .obstacle = [&state] { return state.scene().is_prefab() ? "" : "No prefab is open."; }});
}

}  // namespace

void ask_for_path(State& state, app::Form form, const QString& kind,
                  const std::function<Status(const std::string&)>& chosen) {
  form.submit = [kind, chosen](const QStringList& texts) -> Status {
    QString path = texts[0].trimmed();
    if (path.isEmpty() || path.endsWith('/')) return Error{"Give it a name."};
    if (!path.contains('/')) path.prepend(kind + "s/");
    if (!path.endsWith('.' + kind, Qt::CaseInsensitive)) path += '.' + kind;
    if (document::stays_in_project(path.toStdString())) return chosen(path.toStdString());
    return Error{path.toStdString() + " is outside the project."};
  };
  app::open_form(&state.workspace.window, std::move(form));
}

void finish_typing(State& state) {
  auto* field = qobject_cast<QLineEdit*>(state.workspace.window.focusWidget());
  if (!field || !field->isModified()) return;
  field->clearFocus();
  if (field->isVisible()) field->setFocus();
}

void save_scene(State& state, const Then& then, const editing::SaveOptions& options) {
  finish_typing(state);
  const Result<editing::SaveOutcome> outcome = state.session().save(options);
  if (!state.done(outcome ? Status() : Status(outcome.error()))) return;
  if (*outcome == editing::SaveOutcome::saved) {
    state.workspace.activity.tell("Saved " + scene_name(state));
    if (then) then();
    return;
  }
  const bool other = !options.path.empty() && options.path != state.scene().path();
  const char* const trouble =
      state.session().scene_problem().empty() ? " has changed on disk" : " could not be read";
  ask(state.workspace.window,
      {.title = other ? to_qt(options.path) + " exists already" : scene_name(state) + trouble,
       .explanation = "If you overwrite it, what it holds now is lost.",
       .answers = {{"Overwrite",
                    [&state, then, path = options.path] {
                      save_scene(state, then, {.path = path, .overwrite = true});
                    }},
                   {"Save as…", [&state] { name_copy(state); }},
                   {"Cancel", {}}}});
}

void leave_scene(State& state, const Then& then) {
  finish_typing(state);
  if (!state.scene().dirty()) return then();
  const auto discard = [&state, then] {
    state.session().discard_edits();
    then();
  };
  QString explanation = "If you don't, they are lost.";
  for (const std::string& prefab : state.scene().prefabs_to_restore())
    explanation += " " + to_qt(prefab) + " is put back too, to suit the saved scene.";
  ask(state.workspace.window, {.title = "Save your changes to " + scene_name(state) + "?",
                               .explanation = explanation,
                               .answers = {{"Don't save", discard},
                                           {"Cancel", {}},
                                           {"Save", [&state, then] { save_scene(state, then); }}}});
}

void open_scene(State& state, const std::string& path) {
  if (path == state.scene().path() && state.session().scene_problem().empty())
    return state.workspace.activity.tell(to_qt(path) + " is open already");
  leave_scene(state, [&state, path] {
    state.session().stop();
    if (state.done(state.session().open_scene(path))) offer_recovery(state);
  });
}

void make_start_scene(State& state, const std::string& path) {
  Result<document::Project> project = document::read_project(state.folder);
  if (!project) return state.workspace.activity.fail(project.error());
  project->start_scene = path;
  if (state.done(write_start_scene(*project, state.folder))) {
    state.workspace.activity.tell("The game now starts with " + to_qt(path));
  }
}

void offer_recovery(State& state) {
  if (!state.session().can_recover()) return;
  ask(state.workspace.window,
      {.title = "Recover your unsaved edits to " + scene_name(state) + "?",
       .explanation = "The editor ended before they were saved. Recovering changes no file, and "
                      "can be undone.",
       .answers = {{"Discard them", [&state] { state.session().discard_recovery(); }},
                   {"Recover", [&state] { state.done(state.session().recover()); }}}});
}

void explain_unread_scene(State& state) {
  const std::string& problem = state.session().scene_problem();
  if (problem.empty()) return;
  ask(state.workspace.window,
      {.title = scene_name(state) + " cannot be read",
       .explanation = to_qt(problem) +
                      "\n\nThe file is left as it is. Mend it in a text editor, and it opens here "
                      "by itself.",
       .answers = {{"Open another scene…", [&state] { pick_scene(state); }}, {"OK", {}}}});
}

void add_scene_commands(State& state) {
  state.changed_on_disk.listen(&state, [&state] { ask_about_disk(state); });
  app::Commands& commands = state.workspace.commands;
  commands.add({"project.new_scene", "New scene…", Icon::file, {}, [&state] {
                  leave_scene(state, [&state] { name_new_scene(state); });
                }});
  commands.add({"project.open_scene", "Open scene…", Icon::open, QKeySequence::Open,
                [&state] { pick_scene(state); }});
  add_way_back(state);
  commands.add(
      {"project.save", "Save", Icon::save, QKeySequence::Save, [&state] { save_scene(state); }});
  commands.add(
      {"project.save_as", "Save as…", Icon::none, {"Ctrl+Alt+S"}, [&state] { name_copy(state); }});
  commands.add({"project.reload",
                "Go back to what is saved",
                Icon::history,
                {},
                [&state] { state.done(state.session().reload()); },
                [&state] { return state.obstacle(); }});
}

}  // namespace vitrine::editor
