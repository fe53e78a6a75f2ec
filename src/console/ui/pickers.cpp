#include "console/ui/pickers.hpp"

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "console/query/hierarchy.hpp"
#include "console/ui/workspace.hpp"

namespace vitrine::app {
namespace {

void open_entity_list(Workspace& workspace, QPoint place, PickOptions options,
                      const std::vector<Entity>& ticked,
                      const std::function<void(Entity, bool)>& changed) {
  const auto item_of = [view = workspace.subjects.view(), ticked, changed](Entity entity) {
    const auto row = view && entity ? view->find(entity) : std::nullopt;
    return PickItem{.text = to_qt(to_string(entity)),
                    .detail = row      ? to_qt(analysis::Hierarchy(*view).name(*row))
                              : entity ? "not in the snapshot"
                                       : "",
                    .checked = contains(ticked, entity),
                    .choose = [changed, entity](bool on) { changed(entity, on); }};
  };
  std::vector<Entity> entities = ticked;
  const auto offer = [&](Entity entity) {
    if (!contains(entities, entity)) entities.push_back(entity);
  };
  for (const Entity entity : workspace.selection.recent()) offer(entity);
  if (const auto game = workspace.subjects.game()) {
    for (const hub::Watch& watch : game->watches()) offer(watch.entity);
  }
  std::vector<PickItem> items = mapped(entities, item_of);
  options.prompt += ": type an id, such as 42";
  options.item_for = [item_of](const QString& typed) -> std::optional<PickItem> {
    const auto entity = text::parse_entity(typed.toStdString());
    return entity ? std::optional(item_of(*entity)) : std::nullopt;
  };
  open_pick_list(&workspace.window, place, std::move(items), std::move(options));
}

}  // namespace

void pick_entity(Workspace& workspace, QPoint place, const QString& prompt,
                 const std::function<void(Entity)>& chosen) {
  open_entity_list(workspace, place, {.prompt = prompt}, {},
                   [chosen](Entity entity, bool) { chosen(entity); });
}

void pick_entities(Workspace& workspace, QPoint place, const std::vector<Entity>& ticked,
                   const std::function<void(Entity, bool)>& changed) {
  open_entity_list(workspace, place, {.prompt = "Entities", .multiple = true}, ticked, changed);
}

void pick_field(Workspace& workspace, QPoint place, const QString& prompt,
                std::span<const analysis::Field> fields,
                const std::function<void(const analysis::Field&)>& chosen,
                std::vector<PickItem> first) {
  const ViewPtr view = workspace.filter.shown()->view;
  for (const analysis::Field& field : fields) {
    first.push_back({.text = to_qt(field.name),
                     .detail = printable_text(view->schema().types[field.type].name),
                     .choose = [view, field, chosen](bool) { chosen(field); }});
  }
  open_pick_list(&workspace.window, place, std::move(first), {.prompt = prompt});
}

QPoint popup_place(const Workspace& workspace) {
  return workspace.window.mapToGlobal(QPoint(workspace.window.width() / 2 - 170, 72));
}

QPoint below(const QWidget& widget) { return widget.mapToGlobal(QPoint(0, widget.height() + 2)); }

}  // namespace vitrine::app
