#include "console/ui/models/hierarchy_tree.hpp"

#include <algorithm>
#include <map>

#include "console/ui/models/value_cell.hpp"
#include "console/ui/text.hpp"

namespace vitrine::app {

HierarchyTree::HierarchyTree(ViewPtr view, std::set<Entity> open, Entity reveal)
    : view_(std::move(view)),
      hierarchy_(*view_),
      child_counts_(std::make_shared<const std::vector<std::uint32_t>>(hierarchy_->child_counts())),
      open_(std::move(open)) {
  if (const auto row = reveal ? view_->find(reveal) : std::nullopt) {
    for (const analysis::Row ancestor : hierarchy_->lineage(*row)) {
      if (ancestor != *row) open_.insert(view_->entity(ancestor));
    }
  }
  lay_out(*hierarchy_);
}

void HierarchyTree::lay_out(const analysis::Hierarchy& hierarchy) {
  std::map<analysis::Row, std::vector<analysis::Row>> open_children;
  for (const Entity entity : open_) {
    if (const auto row = view_->find(entity)) {
      open_children[hierarchy.parent(*row).value_or(analysis::no_row)].push_back(*row);
    }
  }

  // A stack of its own, since a chain of parents can be deeper than the thread's.
  struct Level {
    Stretch rest;
    std::vector<std::size_t> breaks;  // the positions of the open siblings, last first
  };
  std::vector<Level> levels;
  const auto descend = [&](analysis::Row parent, const analysis::RowList& siblings) {
    Level level{{.siblings = siblings, .parent = parent, .depth = static_cast<int>(levels.size())}};
    for (const analysis::Row row : std::exchange(open_children[parent], {})) {
      if (const auto position = siblings.position_of(row)) level.breaks.push_back(*position);
    }
    std::sort(level.breaks.rbegin(), level.breaks.rend());
    levels.push_back(std::move(level));
  };

  descend(analysis::no_row, hierarchy.roots());
  while (!levels.empty()) {
    Level& level = levels.back();
    Stretch stretch = level.rest;
    stretch.first_row = row_count_;
    stretch.end = level.breaks.empty() ? stretch.siblings.size() : level.breaks.back() + 1;
    row_count_ += stretch.end - stretch.begin;
    if (stretch.end > stretch.begin) stretches_.push_back(stretch);
    if (level.breaks.empty()) {
      levels.pop_back();
    } else {
      level.breaks.pop_back();
      level.rest.begin = stretch.end;
      const analysis::Row opened = stretch.siblings[stretch.end - 1];
      descend(opened, hierarchy.children(opened));
    }
  }
}

const HierarchyTree::Stretch& HierarchyTree::stretch_at(std::size_t row) const {
  return *std::prev(std::ranges::upper_bound(stretches_, row, {}, &Stretch::first_row));
}

std::vector<GridColumn> HierarchyTree::columns() const {
  return {{.title = "Entity", .stretch = true}, {.title = "Children", .numeric = true}};
}

Entity HierarchyTree::entity_at(std::size_t row) const {
  const Stretch& stretch = stretch_at(row);
  return view_->entity(stretch.siblings[stretch.begin + row - stretch.first_row]);
}

std::optional<std::size_t> HierarchyTree::row_of(Entity entity) const {
  const auto row = view_ && entity ? view_->find(entity) : std::nullopt;
  if (!row) return {};
  const analysis::Row parent = hierarchy_->parent(*row).value_or(analysis::no_row);
  std::optional<std::size_t> position;
  for (const Stretch& stretch : stretches_) {
    if (stretch.parent != parent) continue;
    if (!position) position = stretch.siblings.position_of(*row);
    if (!position) break;
    if (*position < stretch.end) return stretch.first_row + *position - stretch.begin;
  }
  return {};
}

bool HierarchyTree::has_parent(Entity entity) const {
  const auto row = view_ && entity ? view_->find(entity) : std::nullopt;
  return row && hierarchy_->parent(*row);
}

Cell HierarchyTree::cell(std::size_t row, std::size_t column) const {
  constexpr int deepest_indent = 12;
  const Stretch& stretch = stretch_at(row);
  const analysis::Row shown = stretch.siblings[stretch.begin + row - stretch.first_row];
  const std::size_t children = child_counts_->empty() ? 0 : (*child_counts_)[shown];
  if (column == 1) return {children == 0 ? QString() : count_text(children), Tone::dim};

  const Entity entity = view_->entity(shown);
  const QString id = to_qt(to_string(entity));
  const QString name = to_qt(hierarchy_->name(shown));
  Cell cell{.text = name.isEmpty() ? id : name,
            .note = name.isEmpty() ? QString() : id,
            .depth = std::min(stretch.depth, deepest_indent),
            .branch = children == 0            ? Branch::leaf
                      : open_.contains(entity) ? Branch::open
                                               : Branch::closed};
  mark_entity(cell, *view_, shown);
  return cell;
}

}  // namespace vitrine::app
