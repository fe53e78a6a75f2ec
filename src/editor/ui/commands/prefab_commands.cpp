#include "editor/ui/commands/prefab_commands.hpp"

#include "console/ui/widgets/form.hpp"
#include "editor/model/prefab_edits.hpp"
#include "editor/ui/commands/object_commands.hpp"
#include "editor/ui/models/object_tree.hpp"
#include "editor/ui/scene_files.hpp"

namespace vitrine::editor {
namespace {

void name_prefab(State& state) {
  const auto submit = [&state](const QStringList& texts) -> Status {
    const Result<std::string> path = path_from_name(texts[0], "prefabs", ".prefab");
    if (!path) return path.error();
    const Result<ObjectId> made = editing::make_prefab(state.scene(), state.selection.ids(), *path);
    if (!made) return made.error();
    state.done(made);
    state.workspace.activity.tell("Made " + app::to_qt(*path));
    return {};
  };
  const QString name =
      name_of(state.scene(), state.selection.current()).toLower().replace(' ', '_').remove('/');
  app::open_form(
      &state.workspace.window,
      {.title = "Make a prefab",
       .explanation = "The selection goes into a file in the folder prefabs, and an instance takes "
                      "its place. Changing the prefab changes every instance.",
       .fields = {{"Name", name}},
       .verb = "Make",
       .submit = submit});
}

}  // namespace

ObjectId selected_instance(const State& state) {
  ObjectId owner(document::owner_of(state.selection.current()));
  return prefab_of(state.scene(), owner).empty() ? ObjectId() : owner;
}

void add_prefab_commands(State& state) {
  using app::Icon;
  app::Commands& commands = state.workspace.commands;
  const std::function<QString()> lacks = [&state] {
    return selected_instance(state).empty() ? "No instance of a prefab is selected."
                                            : state.obstacle();
  };
  const auto changes = [&state] {
    return editing::overrides(state.scene(), selected_instance(state));
  };
  commands.add({"object.make_prefab",
                "Make a prefab…",
                Icon::prefab,
                {"Ctrl+M"},
                [&state] { name_prefab(state); },
                [&state] { return lacks_selection(state); },
                {},
                true});
  commands.add({"object.open_prefab",
                "Open the prefab",
                Icon::edit,
                {},
                [&state] { open_scene(state, prefab_of(state.scene(), selected_instance(state))); },
                lacks});
  commands.add({"object.apply",
                "Apply all overrides",
                Icon::check,
                {},
                [&state, changes] {
                  state.done(
                      editing::apply_overrides(state.scene(), selected_instance(state), changes()));
                },
                lacks});
  commands.add(
      {"object.revert",
       "Revert all overrides",
       Icon::undo,
       {},
       [&state, changes] { state.done(editing::revert_overrides(state.scene(), changes())); },
       lacks});
  commands.add(
      {"object.unpack",
       "Unpack the prefab",
       Icon::none,
       {},
       [&state] { state.done(editing::unpack_instance(state.scene(), selected_instance(state))); },
       lacks});
}

}  // namespace vitrine::editor
