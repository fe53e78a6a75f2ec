// What a Scene tells about its objects. scene_history.cpp has how it changes.
#include "editor/model/scene.hpp"

#include <algorithm>
#include <tuple>

#include "base/lists.hpp"

namespace vitrine::editing {

using document::Component;
using document::Node;
using document::Object;

Scene::Scene(document::Document document, std::string folder, std::optional<std::uint64_t> seed)
    : document_(std::move(document)),
      prefabs_(std::move(folder)),
      catalog_(std::make_shared<Catalog>()) {
  std::random_device device;
  random_.seed(seed ? *seed : std::uint64_t{device()} << 32 | device());
}

void Scene::reload_prefabs() {
  prefabs_.forget();
  changes_.prefabs = true;
  ++revision_;
}

bool Scene::ByOrder::operator()(const Object* a, const Object* b) const {
  return std::tie(a->order, a->id) < std::tie(b->order, b->id);
}

const Scene::Index& Scene::index() const {
  if (index_) return *index_;
  Index& index = index_.emplace();
  std::vector<std::pair<double, const Object*>> sorted;
  sorted.reserve(document_.objects.size());
  for (const auto& [id, object] : document_.objects) sorted.emplace_back(object.order, &object);
  std::sort(sorted.begin(), sorted.end(), [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : a.second->id < b.second->id;
  });
  // In this order, each goes to the end of its set without a search.
  for (const auto& [order, object] : sorted) list(*object, true);
  return index;
}

void Scene::list(const Object& object, bool present) const {
  if (!index_ || object.id.empty()) return;
  if (document::is_part(object.id)) {
    present ? static_cast<void>(index_->parts.insert(object.id))
            : static_cast<void>(index_->parts.erase(object.id));
  } else if (auto& siblings = index_->children[object.parent]; present) {
    siblings.insert(siblings.end(), &object);
  } else if (siblings.erase(&object); siblings.empty()) {
    index_->children.erase(object.parent);
  }
}

std::vector<Node> Scene::expanded(std::string_view owner) const {
  std::vector<Node> nodes;
  std::vector<document::Problem> left_to_the_host;
  if (const Object* object = owner.empty() ? nullptr : document_.find(owner))
    expand(document_, *object, prefabs_, nodes, left_to_the_host);
  return nodes;
}

std::optional<Node> Scene::node(std::string_view id) const {
  for (Node& node : expanded(document::owner_of(id))) {
    if (node.id != id) continue;
    if (!document::is_part(id) && document::is_part(node.parent)) {
      const std::vector<Node> around = expanded(document::owner_of(node.parent));
      const auto is_parent = [&](const Node& other) { return other.id == node.parent; };
      if (std::ranges::none_of(around, is_parent)) node.parent.resize(node.parent.find('/'));
    }
    return std::move(node);
  }
  return std::nullopt;
}

std::vector<ObjectId> Scene::children(const ObjectId& id) const {
  const auto& all = index().children;
  std::vector<std::pair<double, std::string_view>> found;
  const auto add = [&](const auto& objects) {
    if (found.empty()) found.reserve(objects.size());
    for (const Object* object : objects) found.emplace_back(object->order, object->id);
  };
  if (const auto own = all.find(id); own != all.end()) add(own->second);
  const std::size_t plain = found.size();
  const std::vector<Node> nodes = expanded(document::owner_of(id));
  for (const Node& node : nodes) {
    if (node.parent == id && document::is_part(node.id)) found.emplace_back(node.order, node.id);
  }
  // An instance takes in the children of the parts that it no longer has.
  const std::string prefix = id + "/";
  for (auto at = all.lower_bound(prefix);
       !document::is_part(id) && at != all.end() && at->first.starts_with(prefix); ++at) {
    if (!exists(at->first)) add(at->second);
  }
  if (found.size() != plain) std::sort(found.begin(), found.end());
  return mapped<ObjectId>(found, [](const auto& child) { return child.second; });
}

std::vector<ObjectId> Scene::overridden_parts(const ObjectId& instance) const {
  const std::set<ObjectId>& parts = index().parts;
  static_assert('/' + 1 == '0');
  return {parts.lower_bound(instance + "/"), parts.lower_bound(instance + "0")};
}

std::vector<Component> Scene::read_layer(const document::Layer& layer) const {
  std::vector<Component> components = document::decode(document::rename_references(
      layer.object->body, [&](std::string_view id) { return layer.resolve(id); }));
  for (Component& component : components) {
    const Role role = layer.object->id.empty()   ? Role::resource
                      : component.target.empty() ? Role::component
                                                 : Role::relation;
    const ComponentType* type = catalog_->find(component.type, role);
    if (type == nullptr && component.removal) type = catalog_->find(component.type, Role::relation);
    if (type != nullptr) component.type = type->written;
  }
  return components;
}

std::vector<Component> Scene::inherited(std::string_view id) const {
  std::vector<Component> components;
  if (const std::optional<Node> found = node(id)) {
    for (const document::Layer& layer : found->layers) {
      if (layer.document != &document_) overlay(components, read_layer(layer));
    }
  }
  return components;
}

std::vector<Component> Scene::own_components(std::string_view id) const {
  const Object* object = document_.find(id);
  if (object == nullptr) return {};
  // A file that was typed may name one type in two ways.
  std::vector<Component> removals;
  std::vector<Component> added;
  for (Component& component : read_layer({&document_, object})) {
    if (component.removal) {
      removals.push_back(std::move(component));
    } else {
      overlay(added, {std::move(component)});
    }
  }
  std::move(added.begin(), added.end(), std::back_inserter(removals));
  return removals;
}

std::vector<Component> Scene::components(std::string_view id) const {
  std::vector<Component> components = inherited(id);
  overlay(components, own_components(id));
  return components;
}

Object Scene::own_object(const ObjectId& id) const {
  const Object* object = document_.find(id);
  return object != nullptr ? *object : Object{.id = id};
}

}  // namespace vitrine::editing
