#include "editor/ui/commands/object_commands.hpp"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

#include "console/ui/pickers.hpp"
#include "editor/ui/commands/prefab_commands.hpp"
#include "editor/ui/pickers.hpp"

namespace vitrine::editor {
namespace {

using Obstacle = std::function<QString()>;

// `for_scene` takes the place of the console's command, which comes back while there is a game.
void share_command(State& state, const app::Command& for_scene) {
  state.workspace.commands.change(for_scene.id, [&](app::Command& command) {
    const app::Subjects& subjects = state.workspace.subjects;
    command.text = for_scene.text;
    if (!for_scene.keys.isEmpty()) command.keys = for_scene.keys;
    command.run = [&subjects, game = command.run, scene = for_scene.run] {
      subjects.current() ? game() : scene();
    };
    command.obstacle = [&subjects, game = command.obstacle, scene = for_scene.obstacle] {
      return subjects.current() ? game() : scene();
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
  share_command(state,
                {.id = "edit.undo",
                 .text = "Undo",
                 .run = [&state] { state.done(state.scene().undo()); },
                 .obstacle = lacks(&editing::Scene::undo_label, "There is nothing to undo.")});
  share_command(state,
                {.id = "edit.redo",
                 .text = "Redo",
                 .run = [&state] { state.done(state.scene().redo()); },
                 .obstacle = lacks(&editing::Scene::redo_label, "There is nothing to redo.")});
}

void share_structure(State& state) {
  const Obstacle lacks = [&state] { return lacks_selection(state); };
  share_command(
      state, {.id = "edit.spawn",
              .text = "New object",
              .run =
                  [&state] {
                    state.done(editing::create(state.scene(), {.position = new_position(state)}));
                  },
              .obstacle = [&state] { return state.obstacle(); }});
  share_command(
      state,
      {.id = "edit.clone",
       .text = "Duplicate",
       .run = [&state] { state.done(editing::duplicate(state.scene(), state.selection.ids())); },
       .obstacle = lacks});
  share_command(
      state,
      {.id = "edit.destroy",
       .text = "Delete",
       .keys = {"Del"},
       .run = [&state] { state.done(editing::destroy(state.scene(), state.selection.ids())); },
       .obstacle = lacks});
  share_command(state, {.id = "edit.add_component",
                        .text = "Add a component…",
                        .run =
                            [&state] {
                              pick_component_to_add(state, state.selection.ids(),
                                                    app::popup_place(state.workspace));
                            },
                        .obstacle = lacks});
  share_command(state, {.id = "edit.remove_component",
                        .text = "Remove a component…",
                        .run =
                            [&state] {
                              pick_component_to_remove(state, state.selection.ids(),
                                                       app::popup_place(state.workspace));
                            },
                        .obstacle = lacks});
}

void add_clipboard_commands(State& state) {
  using app::Icon;
  app::Commands& commands = state.workspace.commands;
  const Obstacle lacks = [&state] { return lacks_selection(state); };
  const Obstacle lacks_scene = [&state] { return state.obstacle(); };
  const auto copy = [&state] {
    QApplication::clipboard()->setText(
        app::to_qt(editing::copy(state.scene(), state.selection.ids())));
  };
  const auto paste = [&state](const ObjectId& parent) {
    state.done(
        editing::paste(state.scene(), QApplication::clipboard()->text().toStdString(), parent));
  };
  commands.add({"edit.cut",
                "Cut",
                Icon::none,
                QKeySequence::Cut,
                [&state, copy] {
                  copy();
                  state.done(editing::destroy(state.scene(), state.selection.ids()));
                },
                lacks,
                {},
                true});
  commands.add({"edit.copy", "Copy", Icon::copy, QKeySequence::Copy, copy, lacks});
  const auto paste_beside = [&state, paste] {
    const auto sibling = state.scene().node(document::owner_of(state.selection.current()));
    paste(sibling ? sibling->parent : ObjectId());
  };
  commands.add({"edit.paste", "Paste", Icon::none, QKeySequence::Paste, paste_beside, lacks_scene});
  commands.add({"edit.paste_into",
                "Paste as a child",
                Icon::none,
                {"Ctrl+Shift+V"},
                [&state, paste] { paste(state.selection.current()); },
                lacks});
  commands.add({"edit.select_all", "Select all", Icon::none, QKeySequence::SelectAll,
                [&state] { state.selection.select(state.scene().children({})); }, lacks_scene});
}

void group_selection(State& state) {
  editing::Scene& scene = state.scene();
  const std::vector<ObjectId> members = editing::topmost(scene, state.selection.ids());
  const auto first = scene.node(members.front());
  if (!first) return;
  Vec3 sum{0};
  for (const ObjectId& id : members) sum += Vec3(editing::world_matrix(scene, id)[3]);
  const editing::NewObject wanted{.name = "Group",
                                  .parent = first->parent,
                                  .position = sum / static_cast<float>(members.size())};
  ObjectId group;
  const Status status = scene.edit("Group", 0, [&]() -> Status {
    const Result<ObjectId> made = editing::create(scene, wanted);
    if (!made) return made.error();
    group = *made;
    return editing::reparent(scene, members, {.parent = group});
  });
  if (state.done(status)) state.selection.select({group});
}

}  // namespace

QString lacks_selection(const State& state) {
  const QString obstacle = state.obstacle();
  return obstacle.isEmpty() && state.selection.empty() ? "No object is selected." : obstacle;
}

void add_object_commands(State& state) {
  using app::Icon;
  share_history(state);
  share_structure(state);
  add_clipboard_commands(state);
  app::Commands& commands = state.workspace.commands;
  const Obstacle lacks = [&state] { return lacks_selection(state); };
  commands.add({"object.create",
                "Create…",
                Icon::add,
                {"Ctrl+Shift+N"},
                [&state] { pick_object_to_create(state, app::popup_place(state.workspace)); },
                [&state] { return state.obstacle(); }});
  commands.add({"object.child",
                "New child",
                Icon::hierarchy,
                {"Ctrl+Alt+N"},
                [&state] {
                  state.done(editing::create(state.scene(), {.parent = state.selection.current()}));
                },
                lacks});
  commands.add({"object.group",
                "Group",
                Icon::none,
                {"Ctrl+Shift+G"},
                [&state] { group_selection(state); },
                lacks});
  commands.add({"object.set_parent",
                "Choose the parent…",
                Icon::none,
                {},
                [&state] {
                  pick_object(state, app::popup_place(state.workspace), "The new parent", true,
                              [&state](const ObjectId& parent) {
                                state.done(editing::reparent(state.scene(), state.selection.ids(),
                                                             {.parent = parent}));
                              });
                },
                lacks});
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
