#include <QMenu>

#include "console/query/edit.hpp"
#include "console/query/value_text.hpp"
#include "console/ui/commands/command_sets.hpp"
#include "console/ui/pickers.hpp"
#include "console/ui/widgets/form.hpp"
#include "console/ui/workspace.hpp"

namespace vitrine::app {
namespace {

constexpr std::size_t most_destroyed_unasked = 1000;

QString lacks_group(const Workspace& workspace, hub::Capability capability) {
  const QString reason = workspace.subjects.lacks(capability);
  return reason.isEmpty() && workspace.selection.group().count == 0 ? "No entity is selected."
                                                                    : reason;
}

// Lists what an entity can have; for a relation it then asks for the target.
void pick_component(Workspace& workspace, const QString& prompt,
                    const std::function<void(wire::ComponentName)>& chosen) {
  const ViewPtr view = workspace.live.view() ? workspace.live.view() : workspace.subjects.view();
  std::vector<PickItem> items;
  for (ComponentIndex i = 0; view && i < view->schema().components.size(); ++i) {
    const SchemaComponent& component = view->schema().components[i];
    const bool relation = component.role == Role::relation;
    if (component.role != Role::component && component.role != Role::tag && !relation) continue;
    const bool tag = analysis::is_marker(view->schema().types[component.type]);
    const auto choose = [&workspace, chosen, relation,
                         name = hub::component_name(view->schema(), i)](bool) {
      if (!relation) return chosen(name);
      pick_entity(workspace, popup_place(workspace), "The relation's target",
                  [chosen, name](Entity target) {
                    chosen({name.name, name.role, target});
                  });
    };
    items.push_back({.text = to_qt(view->label(i)),
                     .detail = relation ? "relation"
                               : tag    ? "tag"
                                        : "",
                     .icon = relation ? Icon::link
                             : tag    ? Icon::tag
                                      : Icon::component,
                     .choose = choose});
  }
  open_pick_list(&workspace.window, popup_place(workspace), std::move(items), {.prompt = prompt});
}

void destroy_group(Workspace& workspace) {
  const EntityGroup group = workspace.selection.group();
  if (group.count <= most_destroyed_unasked) return workspace.edits.destroy(group);
  open_form(&workspace.window,
            {.title = "Destroy entities",
             .explanation = "Destroy " + count_text(group.count) + " entities in the running game?",
             .verb = "Destroy",
             .submit = [&edits = workspace.edits, group,
                        game = workspace.edits.game_id()](const QStringList&) {
               Status status = edits.check_game(game);
               if (status) edits.destroy(group);
               return status;
             }});
}

void set_on_all(Workspace& workspace, std::uint64_t game, const ViewPtr& view,
                const analysis::Field& field, const QString& start) {
  const auto submit = [&edits = workspace.edits, game, rows = workspace.filter.settings(), view,
                       field](const QStringList& texts) {
    const Status status = edits.check_game(game);
    return status ? edits.set_all(rows, *view, field, texts[0].toStdString()) : status;
  };
  open_form(&workspace.window,
            {.title = "Set a field on all rows",
             .explanation =
                 "Sets " + to_qt(field.name) +
                 " on every entity that matches the filters in a new snapshot. The table shows " +
                 count_text(workspace.filter.shown()->rows.size()) +
                 ". Those without the component are skipped.",
             .fields = {{"Value", start}},
             .verb = "Set",
             .submit = submit});
}

void pick_field_to_set(Workspace& workspace) {
  const auto shown = workspace.filter.shown();
  pick_field(workspace, popup_place(workspace), "The field to set", shown->columns,
             [&workspace, shown, game = workspace.edits.game_id()](const analysis::Field& field) {
               set_on_all(workspace, game, shown->view, field, {});
             });
}

QString lacks_rows_to_edit(const Workspace& workspace) {
  QString reason = workspace.edits.obstacle();
  if (!reason.isEmpty()) return reason;
  if (workspace.filter.shown()->rows.empty()) return "The table shows no row.";
  return workspace.subjects.current()->snapshot.preview ? "Only the first rows have arrived." : "";
}

void add_history_commands(Workspace& workspace) {
  const auto obstacle = [&workspace](std::string hub::HistoryState::*step, const char* none) {
    return [&workspace, step, none]() -> QString {
      const QString reason = workspace.edits.obstacle();
      return reason.isEmpty() && (workspace.subjects.game()->history().*step).empty() ? none
                                                                                      : reason;
    };
  };
  workspace.commands.add({"edit.undo", "Undo", Icon::undo, QKeySequence::Undo,
                          [&workspace] { workspace.edits.undo(); },
                          obstacle(&hub::HistoryState::undo, "There is nothing to undo.")});
  workspace.commands.add({"edit.redo",
                          "Redo",
                          Icon::redo,
                          {"Ctrl+Shift+Z"},
                          [&workspace] { workspace.edits.redo(); },
                          obstacle(&hub::HistoryState::redo, "There is nothing to redo.")});
}

void add_structure_commands(Workspace& workspace) {
  Commands& commands = workspace.commands;
  Edits& edits = workspace.edits;
  const Selection& selection = workspace.selection;
  const auto lacks = [&workspace] { return lacks_group(workspace, hub::Capability::editing); };
  const auto with_component = [&](const char* prompt, auto member) {
    return [&workspace, prompt, member] {
      pick_component(workspace, prompt,
                     [&workspace, member, group = workspace.selection.group(),
                      game = workspace.edits.game_id()](auto name) {
                       if (!workspace.activity.check(workspace.edits.check_game(game))) return;
                       (workspace.edits.*member)(group, name);
                     });
    };
  };
  commands.add({"edit.spawn",
                "Spawn an entity",
                Icon::add,
                {"Ctrl+N"},
                [&edits] { edits.spawn(); },
                [&edits] { return edits.obstacle(); },
                {},
                true});
  commands.add({"edit.clone",
                "Clone",
                Icon::copy,
                {"Ctrl+D"},
                [&] { edits.clone(selection.group()); },
                lacks});
  commands.add({"edit.destroy",
                "Destroy",
                Icon::destroy,
                {"Ctrl+Del"},
                [&workspace] { destroy_group(workspace); },
                lacks});
  commands.add({"edit.add_component",
                "Add a component…",
                Icon::component,
                {"Ctrl+Shift+A"},
                with_component("The component to add", &Edits::add_component),
                lacks,
                {},
                true});
  commands.add({"edit.remove_component",
                "Remove a component…",
                Icon::remove,
                {"Ctrl+Shift+R"},
                with_component("The component to remove", &Edits::remove_component),
                lacks});
  commands.add({"edit.set_all",
                "Set a field on all rows…",
                Icon::edit,
                {"Ctrl+Shift+E"},
                [&workspace] { pick_field_to_set(workspace); },
                [&workspace] { return lacks_rows_to_edit(workspace); }});
}

void add_navigation_commands(Workspace& workspace) {
  Commands& commands = workspace.commands;
  Selection& selection = workspace.selection;
  const auto lacks = [&workspace] { return lacks_group(workspace, hub::Capability::watches); };
  commands.add({"entity.back",
                "Back",
                Icon::back,
                {"Alt+Left"},
                [&] { selection.go_back(); },
                [&] { return selection.can_go_back() ? "" : "There is no earlier entity."; }});
  commands.add({"entity.forward",
                "Forward",
                Icon::forward,
                {"Alt+Right"},
                [&] { selection.go_forward(); },
                [&] { return selection.can_go_forward() ? "" : "There is no later entity."; }});
  commands.add({"entity.go_to",
                "Go to entity…",
                Icon::search,
                {"Ctrl+G"},
                [&] {
                  pick_entity(workspace, popup_place(workspace), "Go to",
                              [&selection](Entity entity) { selection.select(entity); });
                },
                [&workspace] { return workspace.lacks_snapshot(); }});
  commands.add({"entity.watch",
                "Watch",
                Icon::watch,
                {"Ctrl+B"},
                [&] { workspace.edits.watch(selection.group()); },
                lacks,
                {},
                true});
  commands.add({"entity.unwatch",
                "Stop watching",
                Icon::gone,
                {"Ctrl+Shift+B"},
                [&] { workspace.edits.unwatch(selection.group()); },
                lacks});
}

}  // namespace

void add_entity_commands(Workspace& workspace) {
  add_history_commands(workspace);
  add_structure_commands(workspace);
  add_navigation_commands(workspace);
}

void add_entity_items(QMenu& menu, Workspace& workspace) {
  const Commands& commands = workspace.commands;
  menu.addSeparator();
  menu.addActions({commands["entity.watch"], commands["entity.unwatch"],
                   commands["time.entity_history"], commands["time.break_on_death"]});
  menu.addSeparator();
  menu.addActions({commands["edit.add_component"], commands["edit.remove_component"],
                   commands["edit.clone"], commands["edit.destroy"]});
}

void add_value_items(QMenu& menu, Workspace& workspace, const EditTarget& target) {
  if (!target.entity || target.pair_target) return;
  const QString name = to_qt(target.field.name);
  QString unplottable = workspace.traces.obstacle();
  // A vector or a quaternion gets a line for each of its numbers.
  std::vector<analysis::Field> lines;
  const Schema& schema = target.view->schema();
  append_leaf_fields(schema, target.field, lines);
  const auto is_line = [&](const analysis::Field& line) {
    return is_numeric(schema.types[line.type].kind);
  };
  if (lines.size() > 4 || !std::ranges::all_of(lines, is_line))
    unplottable = "Only numbers can be plotted, and up to four at once.";
  add_menu_item(menu, Icon::plot, "Plot " + name + " over time", unplottable,
                [&workspace, target, lines] {
                  for (const analysis::Field& line : lines) {
                    if (!workspace.activity.check(workspace.traces.add(target.entity, line)))
                      return;
                  }
                  workspace.commands["view.plot"]->trigger();
                });
  add_menu_item(menu, Icon::histogram, "Histogram of " + name, {},
                [&workspace, target] { workspace.histogram_wanted.notify(target.field.key); });
  const QString reason = workspace.edits.obstacle(target.field);
  add_menu_item(menu, Icon::edit, "Set " + name + " on all rows…",
                reason.isEmpty() ? lacks_rows_to_edit(workspace) : reason, [&workspace, target] {
                  set_on_all(workspace, target.game, target.view, target.field,
                             to_qt(analysis::edit_text(target.value)));
                });
}

}  // namespace vitrine::app
