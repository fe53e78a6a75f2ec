#include "console/ui/models/watch_table.hpp"
#include "console/query/keys.hpp"

#include <algorithm>

#include "console/query/cells.hpp"
#include "console/ui/models/value_cell.hpp"

namespace vitrine::app {
namespace {

using hub::WatchState;

constexpr std::size_t most_open_watches = 16;

// The leaves of a tree, each labelled with its whole path.
void collect_leaves(std::vector<analysis::TreeNode> nodes, const std::string& prefix,
                    std::vector<analysis::TreeNode>& leaves) {
  using Sort = analysis::TreeNode::Sort;
  for (analysis::TreeNode& node : nodes) {
    if (node.sort == Sort::incoming) continue;
    if (node.key) node.label = analysis::key_suffix(node.key);
    node.label = prefix + (prefix.empty() || node.label.starts_with('[') ? "" : ".") + node.label;
    const bool is_variant = node.value && node.value.type().form == vitrine::Form::variant;
    if (node.children.empty() || node.sort == Sort::relation || is_variant) {
      if (node.text.empty()) node.text = "present";
      leaves.push_back(std::move(node));
    } else {
      collect_leaves(std::move(node.children), node.label, leaves);
    }
  }
}

std::vector<analysis::TreeNode> leaves_of(const ViewPtr& view, Entity entity) {
  std::vector<analysis::TreeNode> leaves;
  if (const auto row = view ? view->find(entity) : std::nullopt) {
    collect_leaves(
        analysis::inspect_entity(*view, *row, {.children = 64, .nodes = 512, .by_key = true}), {},
        leaves);
  }
  return leaves;
}

}  // namespace

WatchTable::WatchTable(const std::vector<hub::Watch>& watches, const std::set<Entity>& flipped,
                       const symbols::Programs& programs) {
  std::map<const Snapshot*, ViewPtr> views;  // Most watches share their snapshots.
  const auto view_of = [&](const std::shared_ptr<const Snapshot>& snapshot) {
    ViewPtr& view = views[snapshot.get()];
    if (snapshot && !view) view = make_view(programs.with_fields(*snapshot));
    return view;
  };
  for (const hub::Watch& watch : watches) {
    const bool few = watches.size() <= most_open_watches;
    const bool open =
        (few && watch.state != WatchState::destroyed) != flipped.contains(watch.entity);
    const Line line{.entity = watch.entity,
                    .state = watch.state,
                    .branch = open ? Branch::open : Branch::closed,
                    .added_view = view_of(watch.added),
                    .now_view = view_of(watch.now)};
    lines_.push_back(line);
    if (open) append_values(line);
  }
}

void WatchTable::append_values(const Line& entity) {
  const auto first = static_cast<std::ptrdiff_t>(lines_.size());
  const auto line_named = [&](const std::string& name) -> Line& {
    const auto found = std::ranges::find(lines_.begin() + first, lines_.end(), name, &Line::name);
    if (found != lines_.end()) return *found;
    Line& line = lines_.emplace_back(entity);
    line.branch = Branch::leaf;
    line.name = name;
    return line;
  };
  for (auto& leaf : leaves_of(entity.added_view, entity.entity))
    line_named(leaf.label).added = leaf;
  for (auto& leaf : leaves_of(entity.now_view, entity.entity)) line_named(leaf.label).now = leaf;
  if (entity.state == WatchState::destroyed) return;
  for (auto line = lines_.begin() + first; line != lines_.end(); ++line) {
    const bool same = line->added && line->now && line->added->text == line->now->text;
    line->state = same ? WatchState::unchanged : WatchState::changed;
  }
}

std::vector<GridColumn> WatchTable::columns() const {
  return {{.title = "Entity", .min_chars = 32},
          {.title = "When added", .stretch = true},
          {.title = "Now", .stretch = true}};
}

Cell WatchTable::name_cell(const Line& line) {
  Cell cell{.text = to_qt(line.name), .depth = 1, .branch = line.branch};
  if (line.branch != Branch::leaf) {
    const auto row = line.now_view ? line.now_view->find(line.entity) : std::nullopt;
    cell.text = row ? marked_title(*line.now_view, *row) : to_qt(to_string(line.entity));
    constexpr const char* words[] = {"waiting for the game", "", "changed", "destroyed"};
    cell.note = words[static_cast<std::size_t>(line.state)];
    cell.depth = 0;
    cell.strong = true;
  }
  constexpr Icon icons[] = {Icon::history, Icon::remove, Icon::changed, Icon::error};
  constexpr Tone tones[] = {Tone::dim, Tone::dim, Tone::warning, Tone::danger};
  cell.icon = icons[static_cast<std::size_t>(line.state)];
  cell.icon_tone = tones[static_cast<std::size_t>(line.state)];
  if (cell.strong && line.state == WatchState::unchanged) cell.icon = Icon::watch;
  return cell;
}

Cell WatchTable::cell(std::size_t row, std::size_t column) const {
  const Line& line = lines_[row];
  if (column == 0) return name_cell(line);
  const bool now = column == 2;
  const bool past = !now || line.state == WatchState::destroyed;
  Cell cell{.tone = past ? Tone::dim : Tone::normal};
  if (line.branch == Branch::leaf) {
    const auto& node = now ? line.now : line.added;
    if (!node) return {"absent", Tone::dim};
    cell.text = to_qt(node->text);
    decorate(cell, node->value, node->field ? node->field->hints : nullptr);
  } else if (line.branch == Branch::closed) {
    const ViewPtr& view = now ? line.now_view : line.added_view;
    const auto found = view ? view->find(line.entity) : std::nullopt;
    if (found) cell.text = to_qt(analysis::row_text(*view, *found));
  }
  return cell;
}

Tone WatchTable::row_tone(std::size_t row) const {
  const WatchState state = lines_[row].state;
  return state == WatchState::changed     ? Tone::warning
         : state == WatchState::destroyed ? Tone::danger
                                          : Tone::normal;
}

std::optional<EditTarget> WatchTable::target_at(std::size_t row) const {
  const Line& line = lines_[row];
  if (!line.now || !line.now->field || !line.now->value) return {};
  if (analysis::is_marker(line.now->value.type())) return {};
  return EditTarget{line.now_view, *line.now->field, line.now->value, line.entity};
}

}  // namespace vitrine::app
