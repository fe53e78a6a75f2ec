#include "console/query/inspect.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "console/query/cells.hpp"
#include "console/query/hierarchy.hpp"
#include "console/query/keys.hpp"
#include "console/query/names.hpp"
#include "console/query/shared_walk.hpp"

namespace vitrine::analysis {
namespace {

class TreeBuilder {
 public:
  TreeBuilder(const View& view, const TreeLimits& limits)
      : view_(view), hierarchy_(view), limits_(limits) {}

  TreeNode component(ComponentIndex index, Value value) {
    const Field field = view_.whole(index);
    shared_ = {};
    TreeNode node = value_node(field.name, value, field);
    node.sort = TreeNode::Sort::component;
    node.shortcoming = shortcoming_of(view_, index);
    if (is_tag_column(view_, field)) node.text.clear();
    return node;
  }

  TreeNode relation(ComponentIndex index, const std::vector<Link>& links) {
    const Field field = view_.whole(index);
    TreeNode node{.sort = TreeNode::Sort::relation, .label = field.name};
    add_children(node, links.size(), [&](std::size_t i) {
      TreeNode pair;
      if (links[i].data.type().size != 0) {
        const bool typed_as_relation = links[i].data.type_index() == field.type;
        pair =
            value_node({}, links[i].data, typed_as_relation ? std::optional(field) : std::nullopt);
      }
      return as_pair(std::move(pair), links[i].target);
    });
    describe_pairs(node, links.size());
    return node;
  }

  TreeNode incoming(ComponentIndex index, const RowList& sources) {
    TreeNode node{.sort = TreeNode::Sort::incoming, .label = "← " + view_.whole(index).name};
    add_children(node, sources.size(),
                 [&](std::size_t i) { return as_pair({}, view_.entity(sources[i])); });
    describe_pairs(node, sources.size());
    return node;
  }

  TreeNode events(ComponentIndex index) {
    const std::size_t count = view_.count(index);
    TreeNode node{.sort = TreeNode::Sort::component,
                  .label = view_.label(index),
                  .text = text::counted(count, "event", "events"),
                  .type_name = text::printable(view_.schema().components[index].name)};
    add_children(node, count, [&](std::size_t i) {
      return value_node(element_text(static_cast<std::uint32_t>(i)), view_.pool_value(index, i),
                        std::nullopt);
    });
    return node;
  }

 private:
  template <class Make>
  void add_children(TreeNode& node, std::size_t count, Make make) {
    std::size_t shown = 0;
    for (; shown < std::min(count, limits_.children) && nodes_ < limits_.nodes; ++shown) {
      ++nodes_;
      node.children.push_back(make(shown));
    }
    if (shown == count) return;
    node.children.push_back({.sort = TreeNode::Sort::omitted,
                             .label = "…",
                             .text = text::count_text(count - shown) + " more"});
  }

  TreeNode value_node(std::string label, Value value, const std::optional<Field>& field) {
    TreeNode node{.label = std::move(label),
                  .text = value_text(value),
                  .type_name = text::printable(value.type().name),
                  .value = resolved(value),
                  .field = field};
    enter(node, value, field);
    return node;
  }

  void enter(TreeNode& node, Value value, const std::optional<Field>& field) {
    shared_.enter(value, 0, [&](Value whole) { add_parts(node, whole, field); });
  }

  void add_parts(TreeNode& node, Value value, const std::optional<Field>& field) {
    const auto step = [&](std::uint32_t index) -> std::optional<Field> {
      if (!field) return std::nullopt;
      return child_field(view_.schema(), *field, index);
    };
    // An optional shows the parts of what it holds as its own, and so does a variant.
    if (holds_one_or_none(value.type()) && value.child_count() != 0)
      return enter(node, value.child(0), step(0));
    if (value.type().form == Form::variant) {
      const std::optional<std::uint32_t> held = alternative_of(value);
      if (!held) return;
      const Value part = value.child(*held);
      if (part.child(0).kind() == Kind::structure) return enter(node, part, step(*held));
      return add_children(node, 1, [&](std::size_t) {
        return value_node(text::printable(value.type().fields[*held].name), part, step(*held));
      });
    }
    node.link = value.entity();
    add_children(node, value.child_count(), [&](std::size_t i) {
      const auto index = static_cast<std::uint32_t>(i);
      if (is_map(value.type().form)) return entry_node(value, index, field);
      const bool named = value.kind() == Kind::structure;
      return value_node(named ? text::printable(value.type().fields[i].name) : element_text(index),
                        value.child(index), step(index));
    });
    std::erase_if(node.children,
                  [](const TreeNode& child) { return child.field && child.field->hidden; });
  }

  TreeNode entry_node(Value map, std::uint32_t index, const std::optional<Field>& field) {
    const Schema& schema = view_.schema();
    const Value entry = map.child(index);
    std::optional<Field> key_field, value_field;
    if (field) {
      const Field by_place = child_field(schema, *field, index);
      const std::optional<ElementKey> key =
          limits_.by_key ? unique_key_of(map, entry) : std::nullopt;
      key_field = child_field(schema, key ? element_by_key(schema, *field, *key) : by_place, 0);
      value_field = key ? value_by_key(schema, *field, *key) : child_field(schema, by_place, 1);
    }
    std::string label = value_text(entry.child(0));
    if (label.empty()) label = "\"\"";
    if (!has_unique_keys(map.type().form)) label += ' ' + element_text(index);
    TreeNode node = value_node(std::move(label), entry.child(1), value_field);
    node.key = entry.child(0);
    node.key_field = std::move(key_field);
    return node;
  }

  [[nodiscard]] TreeNode as_pair(TreeNode node, Entity other) const {
    const std::optional<Row> row = view_.find(other);
    node.sort = TreeNode::Sort::pair;
    node.label = row ? hierarchy_.title(*row) : to_string(other);
    node.link = other;
    return node;
  }

  static void describe_pairs(TreeNode& node, std::size_t count) {
    if (count == 1 && node.children[0].sort == TreeNode::Sort::pair) {
      node.text = node.children[0].label;
      node.link = node.children[0].link;
    } else {
      node.text = text::counted(count, "entity", "entities");
    }
  }

  const View& view_;
  Hierarchy hierarchy_;
  TreeLimits limits_;
  std::size_t nodes_ = 0;
  SharedWalk shared_;
};

}  // namespace

std::vector<TreeNode> inspect_entity(const View& view, Row row, const TreeLimits& limits) {
  TreeBuilder builder(view, limits);
  std::vector<TreeNode> nodes;
  for (const ComponentIndex component : view.components_of(row)) {
    if (is_relation(view.schema().components[component].role)) continue;
    nodes.push_back(builder.component(component, view.value(row, component)));
  }
  for (const ComponentIndex relation : view.relations()) {
    const std::vector<Link> links = view.links_from(row, relation);
    if (!links.empty()) nodes.push_back(builder.relation(relation, links));
  }
  for (const ComponentIndex relation : view.relations()) {
    const RowList sources = view.sources_of(view.entity(row), relation);
    if (!sources.empty()) nodes.push_back(builder.incoming(relation, sources));
  }
  return nodes;
}

std::vector<TreeNode> inspect_resources(const View& view, const TreeLimits& limits) {
  TreeBuilder builder(view, limits);
  std::vector<TreeNode> nodes;
  for (ComponentIndex i = 0; i < view.schema().components.size(); ++i) {
    if (view.schema().components[i].role != Role::resource || view.count(i) == 0) continue;
    nodes.push_back(builder.component(i, view.pool_value(i)));
  }
  return nodes;
}

std::vector<TreeNode> inspect_events(const View& view, const TreeLimits& limits) {
  TreeBuilder builder(view, limits);
  std::vector<TreeNode> nodes;
  for (ComponentIndex i = 0; i < view.schema().components.size(); ++i) {
    if (view.schema().components[i].role == Role::event) nodes.push_back(builder.events(i));
  }
  return nodes;
}

}  // namespace vitrine::analysis
