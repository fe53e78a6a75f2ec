#include "editor/model/excerpt.hpp"

namespace vitrine::editing {

ObjectId renamed(const document::IdMap<ObjectId>& ids, std::string_view id) {
  if (const auto found = ids.find(id); found != ids.end()) return found->second;
  const std::string_view owner = document::owner_of(id);
  const auto found = ids.find(owner);
  return found != ids.end() ? found->second + ObjectId(id.substr(owner.size())) : ObjectId(id);
}

std::string renamed_body(std::string_view body, const Renaming& rename) {
  if (document::rename_references(body, rename) == body) return std::string(body);
  std::vector<document::Component> components;
  for (document::Component& component : document::decode(body)) {
    if (!component.target.empty()) {
      component.target = rename(component.target);
      if (component.target.empty()) continue;
    }
    for (document::Field& field : component.fields)
      field.value = document::rename_references(field.value, rename);
    // A target that was missing may have had the id that another gets now.
    std::erase_if(components, [&](const document::Component& c) {
      return c.type == component.type && c.target == component.target &&
             c.removal == component.removal;
    });
    components.push_back(std::move(component));
  }
  return encode(std::move(components));
}

void rename_in(document::Object& object, const Renaming& rename) {
  object.id = rename(object.id);
  if (!object.parent.empty()) object.parent = rename(object.parent);
  object.body = renamed_body(object.body, rename);
}

void rename_everywhere(Scene& scene, const Renaming& rename) {
  std::vector<document::Object> changed;
  const auto visit = [&](const document::Object& object) {
    const bool refers = document::find_reference(object.body, 0) != object.body.npos;
    const ObjectId parent = object.parent.empty() ? "" : rename(object.parent);
    if (!refers && parent == object.parent) return;
    document::Object& next = changed.emplace_back(object);
    next.parent = parent;
    next.body = renamed_body(object.body, rename);
  };
  visit(scene.document().resources);
  for (const auto& [id, object] : scene.document().objects) visit(object);
  for (document::Object& object : changed) scene.put(std::move(object));
}

std::vector<ObjectId> subtree(const Scene& scene, const ObjectId& id) {
  std::vector<ObjectId> ids{id};
  for (std::size_t next = 0; next < ids.size(); ++next) {
    for (ObjectId& child : scene.children(ids[next])) ids.push_back(std::move(child));
  }
  return ids;
}

Excerpt take_excerpt(Scene& scene, Ids roots, bool flatten) {
  Excerpt excerpt;
  for (const ObjectId& root : roots) {
    const bool loose = flatten || document::is_part(root);
    for (const ObjectId& id : subtree(scene, root)) {
      const std::optional<document::Node> node = scene.node(id);
      if (!node) continue;
      if (loose && document::owner_of(id) == document::owner_of(root)) {
        if (document::is_part(id)) excerpt.flattened[id] = scene.new_id();
        excerpt.objects.push_back({.id = id,
                                   .name = std::string(node->name),
                                   .parent = node->parent,
                                   .order = node->order,
                                   .body = encode(scene.components(id)),
                                   .comment = scene.own_object(id).comment});
      } else if (!document::is_part(id)) {
        excerpt.objects.emplace_back(scene.own_object(id)).parent = node->parent;
        for (const ObjectId& part : scene.overridden_parts(id))
          excerpt.objects.push_back(scene.own_object(part));
      }
    }
  }
  const Renaming rename = [&](std::string_view id) { return renamed(excerpt.flattened, id); };
  for (document::Object& object : excerpt.objects) rename_in(object, rename);
  for (const ObjectId& root : roots) excerpt.roots.push_back(rename(root));
  return excerpt;
}

document::IdMap<ObjectId> fresh_ids(Scene& scene, std::span<const document::Object> objects) {
  document::IdMap<ObjectId> ids;
  for (const document::Object& object : objects) {
    if (!document::is_part(object.id)) ids[object.id] = scene.new_id();
  }
  return ids;
}

Status check_nesting(const Scene& scene, const std::string& path) {
  if (!scene.is_prefab() || path.empty()) return {};
  bool contains = path == scene.path();
  if (const auto prefab = scene.prefabs().get(path)) {
    for (const document::Node& node : (*prefab)->nodes) {
      for (const document::Layer& layer : node.layers)
        contains = contains || layer.document->file == scene.path();
    }
  }
  return contains ? Error{path + " would put " + scene.path() + " inside itself"} : Status{};
}

}  // namespace vitrine::editing
