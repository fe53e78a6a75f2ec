#include "editor/ui/pickers.hpp"

#include <algorithm>

#include "console/ui/widgets/pick_list.hpp"
#include "editor/model/component_lists.hpp"
#include "editor/ui/models/object_tree.hpp"

namespace vitrine::editor {

void pick_object(State& state, QPoint place, const QString& prompt, bool or_none,
                 const std::function<void(const ObjectId&)>& chosen) {
  constexpr std::size_t most_listed = 2000;
  const auto item_of = [&state, chosen](const ObjectId& id) {
    const auto node = state.scene().node(id);
    return app::PickItem{.text = name_of(state.scene(), id),
                         .detail = node && !node->parent.empty()
                                       ? "in " + name_of(state.scene(), node->parent)
                                       : QString(),
                         .choose = [chosen, id](bool) { chosen(id); }};
  };
  std::vector<app::PickItem> items;
  if (or_none) items.push_back({.text = "None", .choose = [chosen](bool) { chosen({}); }});
  const std::vector<ObjectId> all = find_objects(state.scene(), {});
  for (std::size_t i = 0; i < std::min(all.size(), most_listed); ++i)
    items.push_back(item_of(all[i]));
  app::PickOptions options{.prompt = prompt};
  if (all.size() > most_listed) {
    options.item_for = [&state, item_of](const QString& typed) -> std::optional<app::PickItem> {
      const std::vector<ObjectId> found = find_objects(state.scene(), typed);
      return found.empty() ? std::nullopt : std::optional(item_of(found.front()));
    };
  }
  app::open_pick_list(&state.workspace.window, place, std::move(items), std::move(options));
}

void pick_component_to_add(State& state, const std::vector<ObjectId>& ids, QPoint place) {
  const bool resources = ids.back().empty();
  const auto present =
      ids.size() == 1 ? state.scene().components(ids.back()) : std::vector<document::Component>();
  const auto owners = std::make_shared<const std::vector<ObjectId>>(ids);
  std::vector<app::PickItem> items;
  for (const editing::ComponentType& type : state.scene().catalog()->components()) {
    if ((type.role == Role::resource) != resources) continue;
    const bool relation = type.role == Role::relation;
    const auto add = [&state, owners, name = type.written](const ObjectId& target) {
      state.done(editing::add_component(state.scene(), *owners, {name, target}));
    };
    if (!relation && editing::find_component(present, {type.written})) continue;
    items.push_back({.text = app::printable_text(type.written),
                     .detail = type.name.starts_with("vitrine::") ? "engine" : "game",
                     .icon = resources                   ? Icon::resource
                             : relation                  ? Icon::link
                             : type.type->fields.empty() ? Icon::tag
                                                         : Icon::component,
                     .choose = [&state, add, relation, place](bool) {
                       relation ? pick_object(state, place, "The relation's target", false, add)
                                : add({});
                     }});
  }
  std::stable_partition(items.begin(), items.end(),
                        [](const app::PickItem& item) { return item.detail == "game"; });
  if (!resources) {
    items.push_back({.text = "New component…", .icon = Icon::add, .choose = [&state](bool) {
                       state.workspace.commands["project.new_component"]->trigger();
                     }});
  }
  app::open_pick_list(&state.workspace.window, place, std::move(items),
                      {.prompt = resources ? "The resource to add" : "The component to add"});
}

void pick_component_to_remove(State& state, const std::vector<ObjectId>& ids, QPoint place) {
  std::vector<app::PickItem> items;
  for (const document::Component& component : state.scene().components(ids.back())) {
    items.push_back(
        {.text = app::printable_text(component.type),
         .detail = component.target.empty() ? QString() : name_of(state.scene(), component.target),
         .choose = [&state, ids, key = editing::ComponentKey{component.type, component.target}](
                       bool) { state.done(editing::remove_component(state.scene(), ids, key)); }});
  }
  app::open_pick_list(&state.workspace.window, place, std::move(items),
                      {.prompt = "The component to remove"});
}

}  // namespace vitrine::editor
