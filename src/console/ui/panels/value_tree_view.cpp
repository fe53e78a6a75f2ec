#include "console/ui/panels/value_tree_view.hpp"

#include <QClipboard>
#include <QGuiApplication>

#include "console/ui/commands/command_sets.hpp"
#include "console/ui/widgets/assembly.hpp"
#include "console/ui/workspace.hpp"

namespace vitrine::app {

ValueTreeView::ValueTreeView(Workspace& workspace, const QString& name, TreeKeeper* keeper)
    : workspace_(workspace),
      keeper_(keeper),
      grid_(new Grid(tree_, name, {.header = false, .stripes = false, .roomy = keeper != nullptr})),
      editor_(new ValueEditor(
          workspace, *grid_,
          [this](GridIndex index) {
            const auto key = index.column == 0 ? tree_.key_at(index.row) : std::nullopt;
            return key ? key : tree_.target_at(index.row, index.part);
          },
          keeper)) {
  arrange<QVBoxLayout>(this, {}, {grid_});
  setFocusProxy(grid_);
  grid_->on_toggle = [this](std::size_t row) { toggle(row); };
  grid_->on_activate = [this](GridIndex index) { activate(index); };
  grid_->on_link = [&workspace](Entity entity) { workspace.selection.select(entity); };
  grid_->on_menu = [this](QMenu& menu, GridIndex index) { fill_menu(menu, index.row); };
  grid_->on_delete = [this] {
    const std::size_t row = grid_->selection().ranges().front().begin;
    const ValueTree::Line& line = tree_.line(row);
    if (line.depth == 0 || line.node->sort == analysis::TreeNode::Sort::pair) remove(row);
  };
  if (keeper) defer_to_keeper();
}

// A form to fill in, more than a table to read: values are boxes, and one click edits them.
void ValueTreeView::defer_to_keeper() {
  tree_.adorn = [this](const ValueTree::Line& line, std::size_t column, Cell& cell) {
    const analysis::TreeNode& node = *line.node;
    const bool is_switch = cell.icon == Icon::checked || cell.icon == Icon::unchecked;
    if (is_switch) cell.text.clear();
    if (cell.icon == Icon::checked) cell.icon_tone = Tone::accent;
    cell.has_menu = column == 1 && line.depth == 0;
    cell.boxed = column == 1 && !line.open && !is_switch && node.field && !node.field->read_only &&
                 node.value && !analysis::is_marker(node.value.type()) &&
                 (line.depth > 0 || node.children.empty());
    keeper_->adorn(line, column, cell);
  };
  grid_->on_tap = [this](GridIndex index) { editor_->edit(index); };
  grid_->on_link = [this](Entity entity) { keeper_->follow(entity); };
}

void ValueTreeView::show_values(Inspection inspection, bool editable) {
  tree_.set_editable(editable);
  tree_.show(std::move(inspection));
  grid_->reload();
}

void ValueTreeView::toggle(std::size_t row) {
  tree_.toggle(row);
  grid_->reload();
}

void ValueTreeView::activate(GridIndex index) {
  const ValueTree::Line& line = tree_.line(index.row);
  const Cell value = tree_.cell(index.row, 1);
  const bool is_color = value.swatch.isValid();
  if (line.node->sort == analysis::TreeNode::Sort::pair) {
    grid_->on_link(line.node->link);
  } else if (index.part || (keeper_ && !value.parts.empty())) {
    editor_->edit({index.row, 1, index.part.value_or(0)});
  } else if (index.column == 1 && line.node->value &&
             line.node->value.type().form == vitrine::Form::variant) {
    editor_->edit(index);
  } else if (!line.node->children.empty() && !is_color && (line.open || index.column == 0)) {
    toggle(index.row);
  } else {
    editor_->edit({index.row, 1});
  }
}

void ValueTreeView::fill_menu(QMenu& menu, std::size_t row) {
  if (!keeper_) editor_->add_items(menu, {row, 1});
  if (const auto key = tree_.key_at(row)) {
    add_menu_item(menu, Icon::edit, "Change the key",
                  keeper_ ? keeper_->obstacle() : workspace_.edits.obstacle(key->field),
                  [this, path = tree_.line(row).path] {
                    // A running game may have moved the row since the menu opened.
                    for (std::size_t now = 0; now < tree_.row_count(); ++now) {
                      if (tree_.line(now).path == path && editor_->edit({now, 0})) return;
                    }
                  });
  }
  if (keeper_) return keeper_->fill_menu(menu, tree_.line(row));
  if (const std::string& advice = tree_.line(row).top->shortcoming.advice; !advice.empty()) {
    add_menu_item(menu, Icon::copy, "Copy what to write", {},
                  [text = to_qt(advice)] { QGuiApplication::clipboard()->setText(text); });
  }
  if (const auto component = tree_.removable_at(row)) {
    if (!tree_.target_at(row)) {
      add_past_items(menu, workspace_, tree_.inspection().entity, tree_.line(row).top->label);
    }
    const EntityGroup owner = EntityGroup::of({tree_.inspection().entity});
    add_menu_item(menu, Icon::remove, "Remove " + to_qt(tree_.line(row).top->label),
                  workspace_.edits.obstacle(), [this, owner, component] {
                    workspace_.edits.remove_component(owner, *component);
                  });
  }
}

void ValueTreeView::remove(std::size_t row) {
  if (keeper_) return keeper_->remove(tree_.line(row));
  const auto component = tree_.removable_at(row);
  if (!component) return;
  if (const QString reason = workspace_.edits.obstacle(); !reason.isEmpty()) {
    return workspace_.activity.tell(reason);
  }
  workspace_.edits.remove_component(EntityGroup::of({tree_.inspection().entity}), *component);
}

}  // namespace vitrine::app
