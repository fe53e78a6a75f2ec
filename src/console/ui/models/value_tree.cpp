#include "console/ui/models/value_tree.hpp"

#include <cmath>

#include "console/ui/models/color_value.hpp"
#include "console/ui/models/value_cell.hpp"

namespace vitrine::app {
namespace {

using NodeSort = analysis::TreeNode::Sort;

bool starts_open(const analysis::TreeNode& node, int depth) {
  constexpr std::size_t most_children = 12;
  if (color_of(node.value, node.field ? node.field->hints : nullptr).isValid()) return false;
  return depth == 0 && (node.sort == NodeSort::component || node.children.size() <= most_children);
}

// Two to four numbers that are named by a letter each.
bool fits_one_row(const analysis::TreeNode& node) {
  if (node.value.type().form == vitrine::Form::variant || is_map(node.value.type().form))
    return false;
  return node.children.size() >= 2 && node.children.size() <= 4 &&
         std::ranges::all_of(node.children, [](const analysis::TreeNode& part) {
           return part.label.size() == 1 && part.field && part.value &&
                  is_number(part.value.kind());
         });
}

// Short enough for a third of a cell; an editor shows every digit.
QString part_text(const analysis::TreeNode& part) {
  if (!is_floating(part.value.kind())) return to_qt(part.text);
  const double number = part.value.number().to_double();
  return std::abs(number) < 1e6 ? QString::number(std::round(number * 1000) / 1000 + 0.0, 'g',
                                                  std::abs(number) < 1e4 ? 4 : 6)
                                : QString::number(number, 'g', 2);
}

}  // namespace

void ValueTree::show(Inspection inspection) {
  inspection_ = std::move(inspection);
  flatten();
}

void ValueTree::toggle(std::size_t row) {
  if (!flipped_.remove(lines_[row].path)) flipped_.insert(lines_[row].path);
  flatten();
}

void ValueTree::flatten() {
  lines_.clear();
  for (const analysis::TreeNode& node : inspection_.nodes) append({.node = &node, .top = &node});
}

void ValueTree::append(Line line) {
  const analysis::TreeNode& node = *line.node;
  line.path += '\n' + to_qt(node.label);
  line.open =
      !node.children.empty() && starts_open(node, line.depth) != flipped_.contains(line.path);
  if (node.sort == NodeSort::pair) line.pair_target = node.link;
  lines_.push_back(line);
  if (!line.open) return;
  ++line.depth;
  for (const analysis::TreeNode& child : node.children) {
    line.node = &child;
    append(line);
  }
}

std::vector<GridColumn> ValueTree::columns() const {
  return {{.title = "Name", .stretch = true, .weight = 5},
          {.title = "Value", .stretch = true, .weight = 7}};
}

Cell ValueTree::name_cell(const Line& line) const {
  const analysis::TreeNode& node = *line.node;
  Cell cell{.text = to_qt(node.label),
            .tone = line.depth == 0 ? Tone::normal : Tone::dim,
            .tooltip = node.field && line.top->sort != NodeSort::incoming
                           ? field_tooltip(inspection_.view->schema(), *node.field)
                           : to_qt(node.type_name),
            .link = node.sort == NodeSort::pair ? node.link
                    : node.key                  ? node.key.entity()
                                                : Entity{},
            .depth = line.depth,
            .branch = node.children.empty() ? Branch::leaf
                      : line.open           ? Branch::open
                                            : Branch::closed,
            .strong = line.depth == 0};
  if (node.sort == NodeSort::relation || node.sort == NodeSort::incoming) cell.icon = Icon::link;
  if (node.sort == NodeSort::component) {
    const bool is_tag =
        node.children.empty() && (!node.value || analysis::is_marker(node.value.type()));
    cell.icon = !inspection_.entity ? Icon::resource : is_tag ? Icon::tag : Icon::component;
  }
  return cell;
}

Cell ValueTree::cell(std::size_t row, std::size_t column) const {
  Cell cell = column == 0 ? name_cell(lines_[row]) : value_cell(lines_[row]);
  const Line& line = lines_[row];
  if (const analysis::Shortcoming& fault = line.node->shortcoming;
      column == 1 && !fault.mark.empty()) {
    // A note follows the text, and would be cut off behind a long one.
    if (cell.text.size() > 16 && !line.node->value.text() && line.node->value.raw().empty())
      cell.text.clear();
    mark_shortcoming(cell, fault);
  }
  if (adorn) adorn(lines_[row], column, cell);
  return cell;
}

bool ValueTree::is_mixed(const Line& line, const analysis::TreeNode& node) const {
  analysis::ValueComparer values;
  return !line.pair_target && std::ranges::any_of(inspection_.others, [&](analysis::Row other) {
    const analysis::Value value = inspection_.view->value(other, *node.field);
    return !value || !values.same(value, node.value);
  });
}

Cell ValueTree::value_cell(const Line& line) const {
  const analysis::TreeNode& node = *line.node;
  const SchemaField* hints = node.field ? node.field->hints : nullptr;
  Cell cell{.text = line.open ? QString() : to_qt(node.text),
            .tone = node.children.empty() ? Tone::normal : Tone::dim};
  if (line.open && node.value && node.value.type().form == vitrine::Form::variant) {
    const std::uint32_t held = analysis::alternative_of(node.value).value_or(0);
    cell = {.text = printable_text(node.value.type().fields[held].name)};
  }
  decorate(cell, node.value, hints);
  if (!node.value || !node.field) return cell;
  if (cell.swatch.isValid()) cell.text = cell.swatch.name();
  if (hints && is_number(node.value.kind())) cell.note = printable_text(hints->unit);
  if (node.value.kind() == Kind::boolean) {
    cell.icon = node.value.number().bits() != 0 ? Icon::checked : Icon::unchecked;
  }
  if (node.field->read_only && node.children.empty() && !cell.text.isEmpty())
    cell.icon = Icon::lock;
  cell.draggable =
      editable_ && !node.field->read_only && is_number(node.value.kind()) && !cell.swatch.isValid();
  const QString mixed = "—";
  if (!line.open && line.depth > 0 && !cell.swatch.isValid() && !node.field->read_only &&
      fits_one_row(node)) {
    for (const analysis::TreeNode& part : node.children) {
      cell.parts.push_back({to_qt(part.label), is_mixed(line, part) ? mixed : part_text(part)});
    }
    cell.draggable = editable_;
  } else if (!line.open && is_mixed(line, node)) {
    return {.text = mixed, .tone = Tone::dim, .tooltip = "The selected objects differ here."};
  }
  return cell;
}

Tone ValueTree::row_tone(std::size_t row) const {
  return lines_[row].depth == 0 ? Tone::dim : Tone::normal;
}

std::optional<EditTarget> ValueTree::target_at(std::size_t row,
                                               std::optional<std::size_t> part) const {
  const analysis::TreeNode& whole = *lines_[row].node;
  const analysis::TreeNode& node =
      part && *part < whole.children.size() ? whole.children[*part] : whole;
  if (!node.field || !node.value || analysis::is_marker(node.value.type())) return {};
  if (lines_[row].top->sort == NodeSort::incoming) return {};
  return EditTarget{inspection_.view, *node.field, node.value, inspection_.entity,
                    lines_[row].pair_target};
}

std::optional<EditTarget> ValueTree::key_at(std::size_t row) const {
  const analysis::TreeNode& node = *lines_[row].node;
  if (!node.key_field) return {};
  return EditTarget{inspection_.view, *node.key_field, node.key, inspection_.entity,
                    lines_[row].pair_target};
}

std::optional<wire::ComponentName> ValueTree::removable_at(std::size_t row) const {
  const Line& line = lines_[row];
  const bool is_pair = line.top->sort == NodeSort::relation && line.pair_target;
  if (!inspection_.entity || (line.top->sort != NodeSort::component && !is_pair)) return {};
  const analysis::View& view = *inspection_.view;
  for (ComponentIndex i = 0; i < view.schema().components.size(); ++i) {
    if (view.label(i) == line.top->label)
      return hub::component_name(view.schema(), i, line.pair_target);
  }
  return {};
}

}  // namespace vitrine::app
