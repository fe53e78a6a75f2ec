#include "editor/ui/panels/scene_keeper.hpp"

#include <QMenu>

#include "base/text/text.hpp"
#include "console/query/edit.hpp"
#include "console/query/value_text.hpp"
#include "console/ui/widgets/pick_list.hpp"
#include "editor/model/component_lists.hpp"
#include "editor/model/console_edits.hpp"
#include "editor/ui/commands/object_commands.hpp"
#include "editor/ui/models/assets.hpp"
#include "editor/ui/models/object_tree.hpp"
#include "editor/ui/models/object_values.hpp"
#include "editor/ui/pickers.hpp"
#include "project/document/fields.hpp"

namespace vitrine::editor {
namespace {

// The files that a text field names, by the end of its own name.
std::vector<AssetKind> kinds_named_by(const app::EditTarget& target) {
  using enum AssetKind;
  if (target.value.kind() != Kind::string || !target.field.hints) return {};
  const std::string& name = target.field.hints->name;
  const auto is = [&](const std::string& word) {
    return name == word || name.ends_with("_" + word);
  };
  if (is("model")) return {model, shape};
  if (is("image") || is("texture")) return {image};
  if (is("clip") || is("sound")) return {sound};
  if (is("font")) return {font};
  if (is("prefab")) return {prefab};
  if (is("scene")) return {scene};
  return {};
}

QString without_namespace(const QString& type) {
  const qsizetype at = type.section('<', 0, 0).lastIndexOf("::");
  return at >= 0 ? type.mid(at + 2) : type;
}

bool is_of_unknown_type(const analysis::TreeNode& top) {
  return top.sort == analysis::TreeNode::Sort::component && !top.field;
}

}  // namespace

app::Inspection SceneKeeper::inspect(std::vector<ObjectId> ids) {
  ids_ = std::move(ids);
  overrides_.clear();
  if (ids_.empty()) return {};
  overrides_ = editing::overrides(state_.scene(), ids_.back());
  return inspect_objects(state_.scene(), ids_, numbers_);
}

Status SceneKeeper::set(const app::EditTarget& target, std::string_view text,
                        std::uint64_t gesture) {
  // Back where the gesture began, as when a colour dialog is cancelled: each object gets its own
  // value again, and no step is left.
  if (gesture != 0 && gesture == last_gesture_ && text == analysis::edit_text(target.value)) {
    state_.scene().cancel(gesture);
    state_.done(Status());
    return {};
  }
  const Schema& schema = target.view->schema();
  const auto assignments =
      analysis::parse_edit(schema, target.field, text, analysis::MissingKeys::are_refused);
  if (!assignments) return assignments.error();
  wire::SetField edit{.component =
                          hub::component_name(schema, target.field.component, target.pair_target)};
  for (const ObjectId& id : ids_) {
    if (!id.empty()) edit.entities.push_back(numbers_.entity_for(id));
  }
  Status status = state_.scene().edit("Set " + target.field.name, gesture, [&]() -> Status {
    for (const analysis::Assignment& assignment : *assignments) {
      edit.path = assignment.path;
      edit.values = {assignment.value};
      if (Status applied = editing::apply_console_edit(state_.scene(), numbers_, edit); !applied)
        return applied;
    }
    return {};
  });
  if (status) last_gesture_ = gesture;
  state_.done(Status());
  return status;
}

bool SceneKeeper::offer_choices(const app::EditTarget& target, QPoint place) {
  const auto apply = [this, target](const std::string& text) { state_.done(set(target, text, 0)); };
  if (target.value.kind() == Kind::entity) {
    pick_object(state_, place, app::to_qt(target.field.name), true,
                [this, apply](const ObjectId& id) { apply(to_string(numbers_.entity_for(id))); });
    return true;
  }
  const std::vector<AssetKind> kinds = kinds_named_by(target);
  if (kinds.empty()) return false;
  const auto item_of = [apply,
                        now = app::to_qt(target.value.text().value_or(""))](const QString& path) {
    return app::PickItem{.text = path.isEmpty() ? "None" : path,
                         .checked = path == now,
                         .choose = [apply, path](bool) { apply(text::quote(path.toStdString())); }};
  };
  std::vector<app::PickItem> items{item_of({})};
  QStringList paths;
  for (const Asset& asset : find_assets(state_.folder)) {
    if (std::find(kinds.begin(), kinds.end(), asset.kind) == kinds.end()) continue;
    items.emplace_back(item_of(asset.path)).icon = icon_of(asset.kind);
    paths << asset.path;
  }
  const auto typed_item = [item_of, paths](const QString& typed) {
    return paths.filter(typed, Qt::CaseInsensitive).isEmpty() ? std::optional(item_of(typed))
                                                              : std::nullopt;
  };
  app::open_pick_list(&state_.workspace.window, place, std::move(items),
                      {.prompt = app::to_qt(target.field.name), .item_for = typed_item});
  return true;
}

editing::ComponentKey SceneKeeper::key_of(const Line& line) const {
  return {line.top->label, line.pair_target ? numbers_.id(line.pair_target) : ObjectId()};
}

std::vector<editing::Override> SceneKeeper::overrides_at(const Line& line) const {
  const editing::ComponentKey key = key_of(line);
  const std::string member = line.node->field ? line.node->field->member : std::string();
  std::vector<editing::Override> found;
  for (const editing::Override& change : overrides_) {
    if (change.object != ids_.back() || change.component != key) continue;
    const bool overlaps =
        change.what == editing::Override::What::field &&
        (document::covers(change.path, member) || document::covers(member, change.path));
    if (line.depth == 0 || overlaps) found.push_back(change);
  }
  return found;
}

void SceneKeeper::adorn(const Line& line, std::size_t column, app::Cell& cell) const {
  if (cell.link) cell.text = name_of(state_.scene(), numbers_.id(cell.link));
  if (column == 1) return;
  // The column is too narrow for a namespace too.
  if (line.depth == 0 && without_namespace(cell.text) != cell.text) {
    if (cell.tooltip.isEmpty()) cell.tooltip = cell.text;
    cell.text = without_namespace(cell.text);
  }
  if (line.depth == 0 && is_of_unknown_type(*line.top) && state_.session().in_step()) {
    cell.icon = app::Icon::warning;
    cell.icon_tone = app::Tone::warning;
    cell.tooltip = "The game's code has no such type. The scene keeps its values.";
  }
  if (!overrides_at(line).empty()) {
    cell.marked = cell.strong = true;
    cell.tone = app::Tone::normal;
    cell.tooltip += "\nThis differs from the prefab.";
  }
}

void SceneKeeper::add_field_items(QMenu& menu, const Line& line) {
  const analysis::TreeNode& node = *line.node;
  if (!node.field || !node.value || node.field->read_only) return;
  const editing::ComponentKey key = key_of(line);
  const std::string way = analysis::edit_path(node.value.schema(), *node.field);
  const Role role = node.value.schema().components[node.field->component].role;
  const editing::ComponentType* type = state_.scene().catalog()->find(key.type, role);
  if (type == nullptr) return;
  const std::string path = document::path_in_file(*type->type, way);
  if (const auto value = editing::value_at(*type->type, nullptr, path); value && line.depth != 0) {
    app::add_menu_item(menu, Icon::undo, "Reset " + app::to_qt(node.label), obstacle(),
                       [this, key, path, text = *value] {
                         state_.done(editing::set_field(state_.scene(), ids_, key, path, text));
                       });
  }
  const auto add = [&](Icon icon, const QString& text, auto edit) {
    app::add_menu_item(menu, icon, text, obstacle(),
                       [this, edit] { state_.done(edit(state_.scene(), ids_)); });
  };
  const auto resize = [&](std::size_t length) {
    return [=](editing::Scene& scene, editing::Ids ids) {
      return editing::resize_field(scene, ids, key, path, length);
    };
  };
  // The row of an optional or a pointer stands for what it holds too.
  auto value = node.value;
  std::string inner = path;
  if (value.kind() == Kind::optional && value.type().form != Form::alternative) {
    if (value.child_count() == 0) {
      add(Icon::add, "Give it a value", resize(1));
    } else {
      add(Icon::remove, "Set to none", resize(0));
    }
  }
  for (; value.kind() == Kind::optional && value.child_count() != 0; value = value.child(0))
    inner += "[0]";
  if (value.type().form == Form::variant) {
    for (const SchemaField& alternative : value.type().fields) {
      if (value.field(alternative).length() != 0) continue;
      add(Icon::edit, "Change to " + app::to_qt(alternative.name),
          [=, name = alternative.name](editing::Scene& scene, editing::Ids ids) {
            return editing::set_field(scene, ids, key, inner, name);
          });
    }
  }
  if (value.kind() == Kind::vector) {
    add(Icon::add, is_map(value.type().form) ? "Add a key" : "Add an element",
        [=](editing::Scene& scene, editing::Ids ids) {
          return editing::add_element(scene, ids, key, inner);
        });
    // A set or a map has no end.
    if (value.child_count() != 0 && !is_keyed(value.type().form)) {
      add(Icon::remove, "Remove the last element", [=](editing::Scene& scene, editing::Ids ids) {
        return editing::remove_last_element(scene, ids, key, inner);
      });
    }
  }
  // Not on the rows within an element, where it would seem to mean that row.
  const auto element = editing::element_around(*type->type, way);
  if (element && (node.key || node.label.starts_with('['))) {
    add(Icon::remove, node.key ? "Remove this key" : "Remove this element",
        [=](editing::Scene& scene, editing::Ids ids) {
          return editing::remove_element(scene, ids, key, element->list, element->index);
        });
  }
}

void SceneKeeper::fill_menu(QMenu& menu, const Line& line) {
  if (const auto changes = overrides_at(line); !changes.empty()) {
    add_override_items(menu, state_, changes.front().object, changes);
    menu.addSeparator();
  }
  add_field_items(menu, line);
  if (line.top->sort == analysis::TreeNode::Sort::relation && !line.pair_target) return;
  const editing::ComponentKey key = key_of(line);
  const QString type = without_namespace(app::to_qt(key.type));
  menu.addSeparator();
  app::add_menu_item(menu, Icon::undo, "Reset " + type, obstacle(), [this, key] {
    state_.done(editing::reset_component(state_.scene(), ids_, key));
  });
  app::add_menu_item(menu, Icon::destroy, "Remove " + type, obstacle(), [this, key] {
    state_.done(editing::remove_component(state_.scene(), ids_, key));
  });
}

void SceneKeeper::remove(const Line& line) {
  state_.done(editing::remove_component(state_.scene(), ids_, key_of(line)));
}

void SceneKeeper::follow(Entity link) {
  if (const ObjectId id = numbers_.id(link); state_.scene().exists(id))
    state_.selection.select({id});
}

}  // namespace vitrine::editor
