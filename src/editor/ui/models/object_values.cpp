#include "editor/ui/models/object_values.hpp"

#include <vitrine/snapshot_writer.hpp>

#include <algorithm>
#include <deque>

#include "editor/model/component_lists.hpp"

namespace vitrine::editor {
namespace {

using document::Component;
using editing::Components;

const Component* find_same(const Components& components, const Component& wanted) {
  return editing::find_component(components, {wanted.type, wanted.target});
}

class ValuesWriter {
 public:
  ValuesWriter(const editing::Catalog& catalog, editing::ObjectNumbers& numbers)
      : catalog_(catalog), numbers_(numbers) {}

  void write_objects(editing::Ids ids, const std::vector<Components>& objects,
                     const Components& shared) {
    std::vector<std::pair<const Component*, const TypeInfo*>> columns;
    std::vector<ComponentIndex> indices;
    for (const Component& component : shared) {
      const TypeInfo* type =
          component.target.empty() ? type_or_note(component, Role::component) : nullptr;
      if (!type) continue;
      columns.emplace_back(&component, type);
      indices.push_back(writer_.add_component(*type, {.name = component.type}));
    }
    writer_.begin_table(indices, ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
      std::vector<const void*> values;
      values.reserve(columns.size());
      for (const auto& [component, type] : columns)
        values.push_back(load(*type, *find_same(objects[i], *component)));
      const Entity entity = numbers_.entity_for(ids[i]);
      writer_.add_rows({&entity, 1}, values);
    }
    write_pairs(numbers_.entity_for(ids.back()), shared);
  }

  void write_resources(const Components& resources) {
    for (const Component& resource : resources) {
      const TypeInfo* type = type_or_note(resource, Role::resource);
      if (!type) continue;
      writer_.begin_pool(
          writer_.add_component(*type, {.name = resource.type, .role = Role::resource}));
      writer_.add_pool_rows(1, nullptr, nullptr, load(*type, resource));
    }
  }

  [[nodiscard]] app::ViewPtr finish() { return app::make_view(*writer_.finish()); }

  std::vector<analysis::TreeNode> unknown;

 private:
  // Those of one relation follow each other.
  void write_pairs(Entity source, const Components& components) {
    const TypeInfo* pooled = nullptr;
    for (const Component& pair : components) {
      const TypeInfo* type = pair.target.empty() ? nullptr : type_or_note(pair, Role::relation);
      if (!type) continue;
      if (std::exchange(pooled, type) != type) {
        writer_.begin_pool(
            writer_.add_component(*type, {.name = pair.type, .role = Role::relation}));
      }
      const Entity target = numbers_.entity_for(pair.target);
      writer_.add_pool_rows(1, &source, &target, load(*type, pair));
    }
  }

  const TypeInfo* type_or_note(const Component& component, Role role) {
    if (const editing::ComponentType* type = catalog_.find(component.type, role)) return type->type;
    analysis::TreeNode node{.sort = analysis::TreeNode::Sort::component, .label = component.type};
    for (const document::Field& field : component.fields)
      node.children.push_back({.label = field.path, .text = field.value});
    unknown.push_back(std::move(node));
    return nullptr;
  }

  const void* load(const TypeInfo& type, const Component& lines) {
    return loaded_.emplace_back(type, &lines, numbers_).get();
  }

  const editing::Catalog& catalog_;
  editing::ObjectNumbers& numbers_;
  std::deque<editing::LoadedValue> loaded_;
  SnapshotWriter writer_;
};

}  // namespace

app::Inspection inspect_objects(const editing::Scene& scene, editing::Ids ids,
                                editing::ObjectNumbers& numbers) {
  ids = ids.last(std::min(ids.size(), most_objects_compared));
  std::vector<Components> objects;
  for (const editing::ObjectId& id : ids) objects.push_back(scene.components(id));
  Components shared = objects.back();
  std::erase_if(shared, [&](const Component& component) {
    return std::any_of(objects.begin(), objects.end(),
                       [&](const Components& other) { return !find_same(other, component); });
  });
  const auto rank = [&](const Component& component) {
    const editing::ComponentType* type = scene.catalog()->find(component.type);
    return component.type == "Transform" ? 0 : type && !type->name.starts_with("vitrine::") ? 1 : 2;
  };
  std::ranges::stable_sort(shared, {}, rank);

  ValuesWriter writer(*scene.catalog(), numbers);
  ids.back().empty() ? writer.write_resources(shared) : writer.write_objects(ids, objects, shared);
  app::Inspection inspection{writer.finish(), numbers.entity_for(ids.back())};
  if (inspection.entity) {
    const auto last = static_cast<analysis::Row>(ids.size() - 1);
    inspection.nodes = analysis::inspect_entity(*inspection.view, last);
    for (analysis::Row row = 0; row < last; ++row) inspection.others.push_back(row);
  } else {
    inspection.nodes = analysis::inspect_resources(*inspection.view);
  }
  std::erase_if(inspection.nodes, [](const analysis::TreeNode& node) {
    return node.sort == analysis::TreeNode::Sort::incoming;
  });
  for (analysis::TreeNode& node : inspection.nodes) {
    if (node.field) node.label = inspection.view->schema().components[node.field->component].name;
  }
  inspection.nodes.insert(inspection.nodes.end(), writer.unknown.begin(), writer.unknown.end());
  return inspection;
}

}  // namespace vitrine::editor
