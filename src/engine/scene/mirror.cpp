#include "engine/scene/mirror.hpp"

#include <vitrine/engine/scene.hpp>

#include <algorithm>
#include <tuple>

#include "base/lists.hpp"
#include "engine/scene/scene_loader.hpp"

namespace vitrine::scene {

using document::Node;
using document::ObjectId;

bool Mirror::Record::gave(ComponentId id) const {
  return components != nullptr && contains(*components, id);
}

Entity Mirror::entity(std::string_view id) const {
  const auto found = records_.find(id);
  return found != records_.end() ? found->second.entity : Entity{};
}

Mirror::Outcome Mirror::show(document::Document document) {
  document_ = std::move(document);
  return refresh();
}

Mirror::Outcome Mirror::refresh() {
  Outcome outcome;
  prefabs_.forget();
  parts_.clear();
  referrers_.clear();
  std::vector<Node> nodes = expand(document_, prefabs_, outcome.problems);
  records_.reserve(2 * nodes.size());
  ++pass_;
  std::vector<Record*> records = admit(nodes, outcome);
  if (records_.size() != nodes.size()) {
    std::vector<ObjectId> gone;
    for (const auto& [id, record] : records_) {
      if (record.pass != pass_) gone.push_back(id);
    }
    for (const ObjectId& id : gone) retire(id, outcome);
  }
  // expand() has given such children to the instance, but the part may come back.
  if (!parts_.empty() || !outcome.problems.empty()) {
    for (const auto& [id, object] : document_.objects) {
      if (document::is_part(object.parent)) referrers_[object.parent].insert(id);
    }
  }
  nodes.push_back(resources_node(document_));
  place(nodes, std::move(records), outcome.entities.size() == records_.size() && retired_.empty(),
        outcome);
  destroy_retired();
  return outcome;
}

Mirror::Outcome Mirror::change(std::vector<document::Object> objects,
                               std::span<const ObjectId> removed) {
  std::set<ObjectId> owners;
  for (const ObjectId& id : removed) {
    owners.emplace(document::owner_of(id));
    document_.objects.erase(id);
  }
  for (document::Object& object : objects) {
    owners.emplace(document::owner_of(object.id));
    document_.put(std::move(object));
  }

  Outcome outcome;
  std::vector<Node> nodes;
  std::vector<ObjectId> before;
  for (const ObjectId& owner : owners) {
    before.push_back(owner);
    if (auto parts = parts_.extract(owner))
      before.insert(before.end(), parts.mapped().begin(), parts.mapped().end());
    expand_owner(owner, nodes, outcome);
  }
  ++pass_;
  std::vector<Record*> records = admit(nodes, outcome);
  for (const ObjectId& id : before) {
    const auto record = records_.find(id);
    if (record != records_.end() && record->second.pass != pass_) retire(id, outcome);
  }
  for (const Placed& placed : outcome.entities) {
    const auto referrers = referrers_.extract(placed.id);
    if (!referrers) continue;
    for (const ObjectId& owner : referrers.mapped()) {
      if (owners.insert(owner).second) expand_owner(owner, nodes, outcome);
    }
  }
  place(nodes, std::move(records), false, outcome);
  destroy_retired();
  return outcome;
}

void Mirror::expand_owner(const ObjectId& id, std::vector<Node>& nodes, Outcome& outcome) {
  if (id.empty()) {
    nodes.push_back(resources_node(document_));
  } else if (const document::Object* object = document_.find(id)) {
    expand(document_, *object, prefabs_, nodes, outcome.problems);
    if (document::is_part(object->parent)) referrers_[object->parent].insert(id);
  }
}

std::vector<Mirror::Record*> Mirror::admit(std::span<const Node> nodes, Outcome& outcome) {
  std::vector<Record*> records;
  records.reserve(nodes.size() + 1);
  if (records_.empty()) outcome.entities.reserve(nodes.size());
  for (const Node& node : nodes) {
    Record& record = *records.emplace_back(node.id.empty() ? &resources_ : &records_[node.id]);
    if (node.id.empty()) continue;
    if (document::is_part(node.id))
      parts_[ObjectId(document::owner_of(node.id))].push_back(node.id);
    record.pass = pass_;
    if (world_.alive(record.entity)) {
      if (node.name.empty()) {
        world_.remove<EntityName>(record.entity);
      } else if (world_.name(record.entity) != node.name) {
        world_.set_name(record.entity, std::string(node.name));
      }
    } else {
      record = {.entity = spawn_bare(world_, node, true), .pass = pass_};
      outcome.entities.push_back({node.id, record.entity});
    }
  }
  return records;
}

void Mirror::retire(const ObjectId& id, Outcome& outcome) {
  retired_.push_back(std::move(records_.extract(id).mapped()));
  outcome.entities.push_back({id, Entity{}});
}

// Last of all, and with no pairs left, so that they take no other entity with them.
void Mirror::destroy_retired() {
  for (Record& record : retired_) {
    if (world_.alive(record.entity)) strip(record, {});
  }
  for (const Record& record : retired_) world_.destroy(record.entity);
  retired_.clear();
}

void Mirror::strip(Record& record, std::span<const Blueprint::Value> kept) {
  // Defining a type again ends its old id.
  const std::vector<ComponentId> held = record.components == nullptr ? std::vector<ComponentId>{}
                                        : record.entity ? world_.components(record.entity)
                                                        : world_.components();
  for (const ComponentId id : held) {
    const auto is_it = [&](const Blueprint::Value& value) { return value.id == id; };
    if (record.gave(id) && std::none_of(kept.begin(), kept.end(), is_it)) {
      world_.remove(record.entity, id);
      if (own_resources_.contains(id)) world_.add({}, id);
    }
  }
  if (record.pairs.empty()) return;
  const std::vector<ComponentId> known = world_.components();
  for (const Pair& pair : std::exchange(record.pairs, {})) {
    const auto* target = world_.try_get<const SceneObject>(pair.target);
    if (target == nullptr || !contains(known, pair.relation)) continue;
    const auto other = records_.find(target->id);
    const bool declared_there = world_.info(pair.relation).options.symmetric &&
                                other != records_.end() &&
                                contains(other->second.pairs, Pair{pair.relation, record.entity});
    if (!declared_there) world_.unrelate(record.entity, pair.relation, pair.target);
  }
}

void Mirror::place(std::span<const Node> nodes, std::vector<Record*> records, bool in_order,
                   Outcome& outcome) {
  const auto exists = [&](std::string_view id) { return records_.contains(id); };
  const Blueprint blueprint(world_, nodes, exists, outcome.problems);
  std::vector<Entity> referred;
  for (const Blueprint::Reference& reference : blueprint.references()) {
    referred.push_back(entity(reference.id));
    referrers_[reference.id].emplace(document::owner_of(nodes[reference.node].id));
  }
  for (const Node& node : nodes.subspan(records.size()))
    records.push_back(node.id.empty() ? &resources_ : &records_[node.id]);

  link(nodes, records, in_order);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].id.empty() || world_.alive(records[i]->entity))
      strip(*records[i], blueprint.values(i));
  }
  std::vector<ComponentId> components;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    Record& record = *records[i];
    components.clear();
    for (const Blueprint::Value& value : blueprint.values(i)) {
      if (value.target) {
        record.pairs.push_back({value.id, referred[value.target.index()]});
      } else {
        components.push_back(value.id);
        if (!record.entity && world_.has({}, value.id) && !record.gave(value.id))
          own_resources_.insert(value.id);
      }
    }
    record.components = &*component_lists_.insert(components).first;
    blueprint.give(world_, i, record.entity, referred, Blueprint::Use::move);
  }
}

void Mirror::link(std::span<const Node> nodes, std::span<Record* const> records, bool in_order) {
  std::vector<std::pair<Entity, Entity>> moves;
  std::set<Entity> reordered;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Entity child = records[i]->entity;
    if (!world_.alive(child)) continue;
    Entity parent = nodes[i].parent.empty() ? Entity{} : entity(nodes[i].parent);
    if (!parent && !nodes[i].parent.empty()) parent = entity(document::owner_of(nodes[i].parent));
    if (!world_.alive(parent)) parent = {};
    const Entity before = world_.parent(child);
    const bool same_order = std::exchange(records[i]->order, nodes[i].order) == nodes[i].order;
    if (parent && !in_order && (before != parent || !same_order)) reordered.insert(parent);
    if (before == parent) continue;
    // All leave before any arrives, or swapping a parent and its child would close a cycle.
    if (before) world_.set_parent(child, {});
    if (parent) moves.emplace_back(child, parent);
  }
  for (const auto& [child, parent] : moves) world_.set_parent(child, parent);
  for (const Entity parent : reordered) sort_children(parent);
}

void Mirror::sort_children(Entity parent) {
  std::vector<std::tuple<double, std::string_view, Entity>> children;
  for (const Entity child : world_.children(parent)) {
    const auto* object = world_.try_get<const SceneObject>(child);
    const auto record = object != nullptr ? records_.find(object->id) : records_.end();
    if (record != records_.end()) children.emplace_back(record->second.order, record->first, child);
  }
  if (std::is_sorted(children.begin(), children.end())) return;
  std::sort(children.rbegin(), children.rend());
  for (const auto& [order, id, child] : children) world_.set_parent(child, parent, 0);
}

}  // namespace vitrine::scene
