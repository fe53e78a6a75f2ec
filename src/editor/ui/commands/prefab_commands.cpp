#include "editor/ui/commands/object_commands.hpp"
#include "editor/ui/models/object_tree.hpp"
#include "editor/ui/scene_files.hpp"

namespace vitrine::editor {
namespace {

void name_prefab(State& state) {
  const QString name =
      name_of(state.scene(), state.selection.current()).toLower().replace(' ', '_').remove('/');
  const app::Form form{
      .title = "Make a prefab",
      .explanation =
          "The selection goes into a file in the folder prefabs, and an instance takes "
          "its place. Changing the prefab changes every instance.",
      .fields = {{"Name", name}},
      .verb = "Make"};
  ask_for_path(state, form, "prefab", [&state](const std::string& path) -> Status {
    const Result<ObjectId> made = editing::make_prefab(state.scene(), state.selection.ids(), path);
    if (!made) return made.error();
    state.done(made);
    state.workspace.activity.tell("Made " + app::to_qt(path));
    return {};
  });
}

}  // namespace

ObjectId selected_instance(const State& state) {
  const ObjectId id = state.selection.current();
  return prefab_of(state.scene(), id).empty() ? ObjectId() : ObjectId(document::owner_of(id));
}

void add_override_items(QMenu& menu, State& state, const ObjectId& id,
                        const std::vector<editing::Override>& changes) {
  app::add_menu_item(menu, app::Icon::prefab, "Apply to the prefab", state.obstacle(), [=, &state] {
    state.done(editing::apply_overrides(state.scene(), id, changes));
  });
  app::add_menu_item(menu, app::Icon::undo, "Revert to the prefab", state.obstacle(), [=, &state] {
    state.done(editing::revert_overrides(state.scene(), changes));
  });
}

void add_prefab_commands(State& state) {
  const auto add = [&state](app::Command command, const std::function<void(const ObjectId&)>& run) {
    command.run = [&state, run] { run(selected_instance(state)); };
    command.obstacle = [&state] {
      return selected_instance(state).empty() ? "No instance of a prefab is selected."
                                              : state.obstacle();
    };
    state.workspace.commands.add(std::move(command));
  };
  add_selection_command(
      state, {"object.make_prefab", "Make a prefab…", Icon::prefab, {"Ctrl+M"}, {}, {}, {}, true},
      [&state] { name_prefab(state); });
  add({"object.open_prefab", "Open the prefab", Icon::edit},
      [&state](const ObjectId& id) { open_scene(state, prefab_of(state.scene(), id)); });
  add({"object.apply", "Apply all overrides", Icon::check}, [&state](const ObjectId& id) {
    state.done(editing::apply_overrides(state.scene(), id, editing::overrides(state.scene(), id)));
  });
  add({"object.revert", "Revert all overrides", Icon::undo}, [&state](const ObjectId& id) {
    state.done(editing::revert_overrides(state.scene(), editing::overrides(state.scene(), id)));
  });
  add({"object.unpack", "Unpack the prefab"},
      [&state](const ObjectId& id) { state.done(editing::unpack_instance(state.scene(), id)); });
}

}  // namespace vitrine::editor
