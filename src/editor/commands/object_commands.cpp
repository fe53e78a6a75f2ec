#include "editor/commands/object_commands.hpp"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

#include "app/pickers.hpp"
#include "app/widgets/form.hpp"
#include "editing/prefab_edits.hpp"
#include "editor/models/assets.hpp"
#include "editor/models/object_tree.hpp"
#include "editor/pickers.hpp"
#include "editor/scene_files.hpp"

namespace vitrine::editor {
namespace {

using Obstacle = std::function<QString()>;

std::optional<Vec3> new_position(const State& state) {
  return state.point_of_interest ? std::optional(state.point_of_interest()) : std::nullopt;
}

ObjectId selected_instance(const State& state) {
  ObjectId owner(document::owner_of(state.selection.current()));
  return prefab_of(state.scene(), owner).empty() ? ObjectId() : owner;
}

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

void add_prefab_commands(State& state) {
  using app::Icon;
  app::Commands& commands = state.workspace.commands;
  const Obstacle lacks = [&state] {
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

void pick_object_to_create(State& state, QPoint place) {
  using app::Icon;
  std::vector<app::PickItem> items;
  const auto offer = [&](const char* name, const char* detail, Icon icon,
                         const std::vector<document::Component>& components) {
    items.push_back(
        {.text = name, .detail = detail, .icon = icon, .choose = [&state, name, components](bool) {
           state.done(editing::create(
               state.scene(),
               {.name = name, .position = new_position(state), .components = components}));
         }});
  };
  offer("Object", "empty", Icon::object, {});
  for (const char* shape : {"Cube", "Sphere", "Plane", "Cylinder", "Cone", "Capsule"}) {
    offer(shape, "3D", Icon::cube,
          {{.type = "vitrine::Mesh",
            .fields = {{"model", '"' + QString(shape).toLower().toStdString() + '"'}}},
           {"vitrine::Material"}});
  }
  offer("Sprite", "2D", Icon::image, {{"vitrine::Sprite"}});
  offer("Text", "in the world", Icon::text,
        {{.type = "vitrine::Text", .fields = {{"text", "\"Text\""}}}});
  offer("Label", "on the screen", Icon::text,
        {{"vitrine::Widget"}, {.type = "vitrine::Label", .fields = {{"text", "\"Label\""}}}});
  offer("Button", "on the screen", Icon::pointer,
        {{"vitrine::Widget"},
         {"vitrine::Button"},
         {.type = "vitrine::Label", .fields = {{"text", "\"Button\""}}}});
  offer("Camera", "", Icon::camera, {{"vitrine::Camera"}});
  offer("Sun", "", Icon::light,
        {{.type = "vitrine::Transform", .fields = {{"rotation", "(-50, -30, 0)"}}},
         {"vitrine::Sun"}});
  offer("Point light", "", Icon::light, {{"vitrine::PointLight"}});
  offer("Spot light", "", Icon::light,
        {{.type = "vitrine::Transform", .fields = {{"rotation", "(-90, 0, 0)"}}},
         {"vitrine::SpotLight"}});
  offer("Sound", "", Icon::sound, {{"vitrine::Sound"}});
  for (const Asset& asset : find_assets(state.folder)) {
    if (!can_be_placed(asset.kind) || asset.kind == AssetKind::shape) continue;
    items.push_back({.text = asset.name(),
                     .detail = asset.folder(),
                     .icon = icon_of(asset.kind),
                     .choose = [&state, path = asset.path](bool) { place_assets(state, {path}); }});
  }
  (new app::PickList(&state.workspace.window, std::move(items), {.prompt = "The object to create"}))
      ->open_at(place);
}

void place_assets(State& state, const QStringList& paths, const ObjectId& parent) {
  if (!state.obstacle().isEmpty()) return state.workspace.activity.warn(state.obstacle());
  std::vector<ObjectId> placed;
  const Status status =
      state.scene().edit("Place " + paths.join(", ").left(40).toStdString(), 0, [&]() -> Status {
        for (const QString& path : paths) {
          const Result<ObjectId> id =
              editing::place_asset(state.scene(), path.toStdString(), parent,
                                   parent.empty() ? new_position(state) : std::nullopt);
          if (!id) return id.error();
          placed.push_back(*id);
        }
        return {};
      });
  if (state.done(status)) state.selection.select(std::move(placed));
}

}  // namespace vitrine::editor
