#include <QApplication>
#include <QClipboard>
#include <QFile>
#include <QFileInfo>
#include <QMenu>
#include <QToolButton>

#include "console/formats/row_export.hpp"
#include "console/query/unrecorded.hpp"
#include "console/ui/commands/command_sets.hpp"
#include "console/ui/models/entity_table.hpp"
#include "console/ui/panels/filter_bar.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/pickers.hpp"
#include "console/ui/value_editor.hpp"

namespace vitrine::app {
namespace {

class EntitiesPanel : public Panel {
 public:
  explicit EntitiesPanel(Workspace& workspace) : Panel(workspace) {
    for (const QString& key : workspace.settings.value("table/columns").toStringList()) {
      flipped_columns_.insert(key.toStdString());
    }
    auto* filters = new FilterBar(workspace, *grid_);
    set_content(stack_of({filters, grid_}, grid_));
    add_commands();
    for (QToolButton* button : filters->pick_buttons()) add_tool(button);
    add_tool_gap();
    add_tool("game.live", "Live");
    add_tool("table.long_form");
    columns_button_ = add_tool("table.columns");
    add_tool("table.export");
    connect_grid();
    connect_workspace();
  }

 private:
  void add_commands() {
    Commands& commands = workspace_.commands;
    const auto lacks = [this] { return workspace_.lacks_snapshot(); };
    RowFilter& filter = workspace_.filter;
    commands.add({"table.long_form",
                  "A row for each component",
                  Icon::log,
                  {"Ctrl+Shift+G"},
                  [&filter] { filter.change([](RowSettings& s) { s.long_form = !s.long_form; }); },
                  lacks,
                  [&filter] { return filter.settings().long_form; },
                  true});
    commands.add({"table.columns",
                  "Choose columns…",
                  Icon::columns,
                  {"Ctrl+Shift+C"},
                  [this] { choose_columns(); },
                  lacks});
    commands.add({"table.sort",
                  "Sort by this column",
                  Icon::ascending,
                  {"Ctrl+Shift+Up"},
                  [this] { grid_->cycle_sort(grid_->current().value_or(GridIndex{}).column); },
                  lacks});
    commands.add(
        {"table.export",
         "Export the rows shown…",
         Icon::export_rows,
         {"Ctrl+E"},
         [this] { export_rows(); },
         [&filter] { return filter.shown()->rows.empty() ? "The table shows no row." : ""; }});
  }

  void connect_grid() {
    Selection& selection = workspace_.selection;
    grid_->on_selection = [this] {
      const auto current = grid_->current();
      choosing_ = true;
      workspace_.selection.select(current ? table_.entity_at(current->row) : Entity{},
                                  Travel::browse, table_.group_of(grid_->selection()));
      choosing_ = false;
    };
    grid_->on_link = [&selection](Entity entity) { selection.select(entity); };
    grid_->on_scroll = [this] { follow_visible_rows(); };
    grid_->on_activate = [this](GridIndex index) {
      if (!editor_->edit(index)) workspace_.commands["view.inspector"]->trigger();
    };
    grid_->on_delete = [this] { workspace_.commands["edit.destroy"]->trigger(); };
    grid_->on_copy = [this] { copy_rows(); };
    grid_->on_sort = [this] { sort_rows(); };
    grid_->on_menu = [this](QMenu& menu, GridIndex index) {
      editor_->add_items(menu, index);
      // A tag, a relation, or a component that this entity lacks
      if (const auto* field = table_.field_at(index.column);
          field && !table_.target_at(index.row, index.column)) {
        add_past_items(menu, workspace_, table_.entity_at(index.row), field->name);
      }
      add_entity_items(menu, workspace_);
    };
  }

  void connect_workspace() {
    Subjects& subjects = workspace_.subjects;
    workspace_.filter.shown_changed.listen(this, [this] { show_rows(); });
    workspace_.live.changed.listen(this, [this] { grid_->repaint_cells(); });
    workspace_.selection.changed.listen(this, [this] {
      if (!choosing_) show_selection(true);
    });
    subjects.on_game(hub::EventKind::watches, this, [this] { mark_watches(); });
    subjects.switched.listen(this, [this] { mark_watches(); });
    refresh_on(subjects.state_changed);
  }

  void refresh() override {
    const Subject* subject = workspace_.subjects.current();
    const auto address = workspace_.subjects.hub().address();
    if (workspace_.subjects.view()) {
      show_content();
      follow_visible_rows();
    } else if (subject) {
      const bool coming = subject->game->progress().active || subject->indexing.running();
      const QString reason = workspace_.subjects.lacks(hub::Capability::snapshots);
      show_empty(Icon::snapshot, coming ? "Taking a snapshot…" : "No snapshot of " + subject->name,
                 reason.isEmpty() ? printable_text(subject->game->notice()) : reason,
                 coming ? nullptr : "game.snapshot");
    } else if (address) {
      show_empty(Icon::game, "Waiting for a game on " + to_qt(to_string(*address)),
                 "Add  vitrine::Probe probe{world};  to a game and run it.\n"
                 "Or drop a snapshot or a recording on this window.",
                 "file.open");
    } else {
      show_empty(Icon::warning, "Not listening for games", workspace_.subjects.listen_problem(),
                 "file.listen");
    }
  }

  void on_hidden() override { workspace_.live.unfollow(this); }

  // Also while hidden: it costs little, and lets go of the last snapshot.
  void show_rows() {
    const auto shown = workspace_.filter.shown();
    const RowSettings& settings = workspace_.filter.settings();
    const bool new_settings = shown->view == table_.shown().view &&
                              shown->settings_revision != table_.shown().settings_revision;
    table_.show(shown, flipped_columns_);
    grid_->set_placeholder(!shown->view               ? QString()
                           : shown->view->row_count() ? "No entity matches."
                                                      : "This World has no entities.");
    grid_->reload();
    grid_->set_sort(settings.order ? table_.sort_of(*settings.order) : std::nullopt);
    if (new_settings) grid_->scroll_to(0);
    const bool had_group = grid_->selection().count() > 1;
    show_selection(std::exchange(reveal_pending_, false));
    if (had_group) workspace_.selection.set_group(EntityGroup::of({workspace_.selection.entity()}));
    if (new_settings && settings.region) grid_->select_all();
    invalidate();
  }

  void show_selection(bool reveal) {
    const Entity entity = workspace_.selection.entity();
    const auto line = table_.line_of(entity);
    grid_->set_current(line);
    if (line && reveal) grid_->scroll_to(*line);
    // An entity that was just made is in the next snapshot.
    reveal_pending_ = reveal && entity && table_.shown().view && !table_.shown().view->find(entity);
  }

  // With a page to either side, so that scrolling finds the values already there.
  void follow_visible_rows() {
    if (!showing() || !table_.shown().view) return;
    const auto [first, end] = grid_->visible_rows();
    const std::size_t page = end - first;
    std::vector<Entity> entities;
    for (std::size_t line = first - std::min(first, page);
         line < std::min(end + page, table_.row_count()); ++line) {
      entities.push_back(table_.entity_at(line));
    }
    workspace_.live.follow(this, std::move(entities));
  }

  void mark_watches() {
    watches_.queue(
        [game = workspace_.subjects.game()](const std::stop_token&) {
          std::set<Entity> watched;
          if (!game) return watched;
          for (const hub::Watch& watch : game->watches()) watched.insert(watch.entity);
          return watched;
        },
        [this](std::set<Entity> watched) {
          if (table_.set_watched(std::move(watched))) grid_->repaint_cells();
        });
  }

  void sort_rows() {
    const auto order = grid_->sort() ? table_.order_of(*grid_->sort()) : std::nullopt;
    if (grid_->sort() && !order) {
      workspace_.activity.tell("With a row for each component, sort by Archetype or Index.");
    }
    if (const auto& view = table_.shown().view; view && order) {
      const auto field = view->find_again(order->field);
      const Status known = field ? analysis::check_comparable(*view, *field) : Status();
      if (!known) {
        workspace_.activity.warn(to_qt("Cannot sort: " + known.error().message + '.'));
        const auto& kept = workspace_.filter.settings().order;
        return grid_->set_sort(kept ? table_.sort_of(*kept) : std::nullopt);
      }
    }
    workspace_.filter.change([&](RowSettings& settings) { settings.order = order; });
  }

  void choose_columns() {
    const auto item_of = [this](const QString& text, const std::string& key, bool hidden) {
      return PickItem{.text = text,
                      .checked = hidden == flipped_columns_.contains(key),
                      .choose = [this, key](bool) { flip_column(key); }};
    };
    std::vector<PickItem> items{item_of("Archetype", EntityTable::archetype_key, true)};
    for (const analysis::Field& field : table_.shown().columns) {
      items.push_back(item_of(to_qt(field.name), field.key, field.hidden));
    }
    open_pick_list(this, below(*columns_button_), std::move(items),
                   {.prompt = "Columns", .multiple = true});
  }

  void flip_column(const std::string& key) {
    if (flipped_columns_.erase(key) == 0) flipped_columns_.insert(key);
    QStringList keys;
    for (const std::string& flipped : flipped_columns_) keys << to_qt(flipped);
    workspace_.settings.setValue("table/columns", keys);
    table_.show(workspace_.filter.shown(), flipped_columns_);
    grid_->reload();
    const auto& order = workspace_.filter.settings().order;
    grid_->set_sort(order ? table_.sort_of(*order) : std::nullopt);
  }

  void copy_rows() {
    const std::size_t count = grid_->selection().count();
    if (count == 0) return;
    workspace_.activity.start(
        "Copying rows",
        [copier = table_.copier(grid_->selection())](const std::stop_token&) {
          return Result<QString>(copier());
        },
        [&activity = workspace_.activity, count](const QString& text) {
          QApplication::clipboard()->setText(text);
          if (count <= EntityTable::most_copied_lines) {
            return activity.tell("Copied " + count_text(count, "row", "rows"));
          }
          activity.warn("Copied the first " + count_text(EntityTable::most_copied_lines) + " of " +
                        count_text(count) + " rows. Export them (Ctrl+E) to get them all.");
        });
  }

  void export_rows() {
    const auto write = [&activity = workspace_.activity, shown = workspace_.filter.shown(),
                        fields = table_.fields()](const QString& path) {
      const QString name = QFileInfo(path).fileName();
      activity.start_writing(
          "Exporting " + name,
          [shown, fields, path](const std::stop_token& stop) {
            return formats::export_rows(*shown->view, shown->rows, fields,
                                        QFile::encodeName(path).toStdString(), stop);
          },
          [&activity, name, count = shown->rows.size()] {
            activity.tell("Exported " + count_text(count, "row", "rows") + " to " + name);
          });
    };
    choose_save_path(workspace_, "Export the rows shown",
                     {"CSV (*.csv)", "Tab-separated (*.tsv)", "JSON (*.json)"}, write);
  }

  EntityTable table_{workspace_.live};
  Grid* grid_ = new Grid(table_, "Entities", {.cell_cursor = true, .pin_first_column = true});
  ValueEditor* editor_ = new ValueEditor(workspace_, *grid_, [this](GridIndex index) {
    return table_.target_at(index.row, index.column);
  });
  QToolButton* columns_button_ = nullptr;
  std::set<std::string> flipped_columns_;
  bool choosing_ = false;
  bool reveal_pending_ = false;
  Job watches_;
};

}  // namespace

Panel* make_entities_panel(Workspace& workspace) { return new EntitiesPanel(workspace); }

}  // namespace vitrine::app
