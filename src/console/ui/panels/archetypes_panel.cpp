#include <QToolButton>

#include "console/ui/models/value_cell.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/widgets/grid.hpp"

namespace vitrine::app {
namespace {

ListModel empty_census(bool by_component) {
  return ListModel(
      {{.title = by_component ? "Component" : "Archetype", .stretch = true, .min_chars = 16},
       {.title = by_component ? "Instances" : "Entities", .numeric = true, .min_chars = 14},
       {.title = "Memory",
        .numeric = true,
        .min_chars = 14,
        .tooltip = "In the game, heap included"},
       {.title = "Each", .numeric = true, .min_chars = 8},
       {.title = "Heap",
        .numeric = true,
        .min_chars = 9,
        .tooltip = "What strings and vectors hold"},
       {.title = "Padding",
        .numeric = true,
        .min_chars = 12,
        .tooltip = "Lost between and after fields"}});
}

ListModel::Row census_row(Cell name, std::size_t count, const analysis::Footprint& footprint,
                          const analysis::Totals& totals) {
  const auto share = [](std::size_t part, std::size_t whole) {
    return static_cast<float>(part) / static_cast<float>(std::max<std::size_t>(whole, 1));
  };
  const auto bytes = [](std::size_t size, float bar = 0) {
    return Cell{.text = size > 0 ? bytes_text(size) : "–",
                .tone = size > 0 ? Tone::normal : Tone::dim,
                .bar = bar,
                .rank = static_cast<double>(size)};
  };
  Cell padding = bytes(footprint.padding);
  if (footprint.padding > 0) {
    padding.note = QString::number(100 * share(footprint.padding, footprint.bytes), 'f', 0) + '%';
  }
  return {{std::move(name),
           {.text = count_text(count),
            .bar = share(count, totals.entities),
            .rank = static_cast<double>(count)},
           bytes(footprint.bytes, share(footprint.bytes, totals.footprint.bytes)),
           bytes(footprint.bytes / count),
           bytes(footprint.heap),
           padding}};
}

ListModel take_census(const analysis::View& view, const analysis::Totals& totals,
                      bool by_component) {
  ListModel model = empty_census(by_component);
  if (!by_component) {
    for (const auto& archetype : analysis::summarize_archetypes(view)) {
      model.rows.push_back(
          census_row({to_qt(archetype.name)}, archetype.entities, archetype.footprint, totals));
    }
    return model;
  }
  for (const auto& summary : analysis::summarize_components(view)) {
    const SchemaComponent& component = view.schema().components[summary.component];
    if (summary.count == 0 || component.role == Role::resource || component.role == Role::event)
      continue;
    const char* note = component.role == Role::relation       ? "relation"
                       : component.storage == Storage::table  ? ""
                       : component.storage == Storage::sparse ? "sparse"
                                                              : "stable";
    Cell name{.text = to_qt(view.label(summary.component)), .note = note};
    mark_shortcoming(name, shortcoming_of(view, summary.component));
    model.rows.push_back(census_row(name, summary.count, summary.footprint, totals));
  }
  model.sort({1, true});
  return model;
}

class ArchetypesPanel : public Panel {
 public:
  explicit ArchetypesPanel(Workspace& workspace) : Panel(workspace) {
    set_content(grid_);
    by_archetype_ =
        add_tool(Icon::archetype, "Archetypes", "List archetypes", [this] { invalidate(); });
    by_component_ =
        add_tool(Icon::component, "Components", "List components", [this] { invalidate(); });
    for (QToolButton* button : {by_archetype_, by_component_}) {
      button->setCheckable(true);
      button->setAutoExclusive(true);
    }
    by_archetype_->setChecked(true);
    add_tool_gap();
    grid_->set_placeholder("This World has no entities.");
    grid_->on_sort = [this] { invalidate(); };
    grid_->on_activate = [this](GridIndex index) { show_entities(model_.cell(index.row, 0).text); };
    grid_->on_menu = [this](QMenu& menu, GridIndex index) {
      add_menu_item(menu, Icon::filter, "Show these entities", {},
                    [this, name = model_.cell(index.row, 0).text] { show_entities(name); });
    };
    refresh_on(workspace.subjects.view_changed);
  }

 private:
  void refresh() override {
    if (!require_snapshot(Icon::archetype)) return job_.cancel();
    job_.start(
        [view = workspace_.subjects.view(), totals = workspace_.subjects.current()->snapshot.totals,
         by_component = by_component_->isChecked(), order = grid_->sort()](const std::stop_token&) {
          ListModel model = take_census(*view, totals, by_component);
          if (order) model.sort(*order);
          return model;
        },
        [this](ListModel model) {
          model_ = std::move(model);
          grid_->reload();
          show_content();
        });
  }

  void show_entities(const QString& name) {
    workspace_.filter.change([&](RowSettings& settings) {
      analysis::Picks& picks = settings.picks = {};
      auto& picked = by_component_->isChecked() ? picks.components : picks.archetypes;
      picked = {name.toStdString()};
    });
    workspace_.commands["view.entities"]->trigger();
  }

  ListModel model_ = empty_census(false);
  Grid* grid_ = new Grid(model_, "Archetypes");
  QToolButton* by_archetype_ = nullptr;
  QToolButton* by_component_ = nullptr;
  Job job_;
};

}  // namespace

Panel* make_archetypes_panel(Workspace& workspace) { return new ArchetypesPanel(workspace); }

}  // namespace vitrine::app
