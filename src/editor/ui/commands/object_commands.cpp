#include "editor/ui/commands/object_commands.hpp"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

#include "console/ui/pickers.hpp"
#include "editor/ui/pickers.hpp"

namespace vitrine::editor {
namespace {

using Obstacle = std::function<QString()>;

QString lacks_selection(const State& state) {
  const QString obstacle = state.obstacle();
  return obstacle.isEmpty() && state.selection.empty() ? "No object is selected." : obstacle;
}

// Gives one of the console's commands another meaning, except while there is a game.
void share_command(State& state, const char* id, const char* text, const Obstacle& obstacle,
                   const std::function<void()>& run) {
  state.workspace.commands.change(id, [&](app::Command& command) {
    const app::Subjects& subjects = state.workspace.subjects;
    command.text = text;
    command.run = [&subjects, game = command.run, run] { subjects.current() ? game() : run(); };
    command.obstacle = [&subjects, game = command.obstacle, obstacle] {
      return subjects.current() ? game() : obstacle();
    };
  });
}

void share_history(State& state) {
  const auto lacks = [&state](std::string (editing::Scene::*label)() const,
                              const char* none) -> Obstacle {
    return [&state, label, none] {
      return (state.scene().*label)().empty() ? none : state.obstacle();
    };
  };
  share_command(state, "edit.undo", "Undo",
                lacks(&editing::Scene::undo_label, "There is nothing to undo."),
                [&state] { state.done(state.scene().undo()); });
  share_command(state, "edit.redo", "Redo",
                lacks(&editing::Scene::redo_label, "There is nothing to redo."),
                [&state] { state.done(state.scene().redo()); });
}

void share_structure(State& state) {
  const Obstacle lacks = [&state] { return lacks_selection(state); };
  share_command(
      state, "edit.spawn", "New object", [&state] { return state.obstacle(); },
      [&state] { state.done(editing::create(state.scene(), {.position = new_position(state)})); });
  share_command(state, "edit.clone", "Duplicate", lacks,
                [&state] { state.done(editing::duplicate(state.scene(), state.selection.ids())); });
  share_command(state, "edit.destroy", "Delete", lacks,
                [&state] { state.done(editing::destroy(state.scene(), state.selection.ids())); });
  state.workspace.commands.change("edit.destroy",
                                  [](app::Command& command) { command.keys = {"Del"}; });
  share_command(state, "edit.add_component", "Add a component…", lacks, [&state] {
    pick_component_to_add(state, state.selection.ids(), app::popup_place(state.workspace));
  });
  share_command(state, "edit.remove_component", "Remove a component…", lacks, [&state] {
    pick_component_to_remove(state, state.selection.ids(), app::popup_place(state.workspace));
  });
}

void add_clipboard_commands(State& state) {
  app::Commands& commands = state.workspace.commands;
  const Obstacle lacks_scene = [&state] { return state.obstacle(); };
  const auto copy = [&state] {
    QApplication::clipboard()->setText(
        app::to_qt(editing::copy(state.scene(), state.selection.ids())));
  };
  const auto paste = [&state](const ObjectId& parent) {
    state.done(
        editing::paste(state.scene(), QApplication::clipboard()->text().toStdString(), parent));
  };
  add_selection_command(
      state, {.id = "edit.cut", .text = "Cut", .keys = QKeySequence::Cut, .starts_group = true},
      [&state, copy] {
        copy();
        state.done(editing::destroy(state.scene(), state.selection.ids()));
      });
  add_selection_command(state, {"edit.copy", "Copy", Icon::copy, QKeySequence::Copy}, copy);
  const auto paste_beside = [&state, paste] {
    const auto sibling = state.scene().node(document::owner_of(state.selection.current()));
    paste(sibling ? sibling->parent : ObjectId());
  };
  commands.add({"edit.paste", "Paste", Icon::none, QKeySequence::Paste, paste_beside, lacks_scene});
  add_selection_command(state,
                        {"edit.paste_into", "Paste as a child", Icon::none, {"Ctrl+Shift+V"}},
                        [&state, paste] { paste(state.selection.current()); });
  commands.add({"edit.select_all", "Select all", Icon::none, QKeySequence::SelectAll,
                [&state] { state.selection.select(state.scene().children({})); }, lacks_scene});
}

}  // namespace

void add_selection_command(State& state, app::Command command, std::function<void()> run) {
  command.run = std::move(run);
  command.obstacle = [&state] { return lacks_selection(state); };
  state.workspace.commands.add(std::move(command));
}

void add_object_commands(State& state) {
  share_history(state);
  share_structure(state);
  add_clipboard_commands(state);
  state.workspace.commands.add(
      {"object.create",
       "Create…",
       Icon::add,
       {"Ctrl+Shift+N"},
       [&state] { pick_object_to_create(state, app::popup_place(state.workspace)); },
       [&state] { return state.obstacle(); }});
  add_selection_command(
      state, {"object.child", "New child", Icon::hierarchy, {"Ctrl+Alt+N"}}, [&state] {
        state.done(editing::create(state.scene(), {.parent = state.selection.current()}));
      });
  add_selection_command(state, {"object.group", "Group", Icon::none, {"Ctrl+Shift+G"}}, [&state] {
    state.done(editing::group(state.scene(), state.selection.ids(), "Group"));
  });
  add_selection_command(state, {"object.set_parent", "Choose the parent…"}, [&state] {
    pick_object(
        state, app::popup_place(state.workspace), "The new parent", true,
        [&state](const ObjectId& parent) {
          state.done(editing::reparent(state.scene(), state.selection.ids(), {.parent = parent}));
        });
  });
  add_prefab_commands(state);
}

void add_object_items(QMenu& menu, State& state) {
  const auto add = [&](std::initializer_list<const char*> ids) {
    for (const char* id : ids) menu.addAction(state.workspace.commands[id]);
    menu.addSeparator();
  };
  add({"object.rename", "edit.clone", "edit.destroy"});
  add({"edit.cut", "edit.copy", "edit.paste", "edit.paste_into"});
  add({"object.child", "object.group", "edit.add_component"});
  add({"object.make_prefab"});
  if (!selected_instance(state).empty())
    add({"object.open_prefab", "object.apply", "object.revert", "object.unpack"});
}

}  // namespace vitrine::editor
