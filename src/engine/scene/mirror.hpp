// Keeps a World equal to a document that is being edited, touching only the entities that a change
// concerns. An object keeps its entity for as long as it exists. Unlike load_scene it shows what it
// can of a scene with mistakes.
#pragma once

#include <vitrine/world.hpp>

#include <set>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "engine/scene/blueprint.hpp"
#include "project/document/prefabs.hpp"

namespace vitrine::scene {

class Mirror {
 public:
  struct Placed {
    document::ObjectId id;
    Entity entity;  // None if the object has gone.
  };
  struct Outcome {
    std::vector<Placed> entities;  // Those that came or went.
    std::vector<document::Problem> problems;
  };

  Mirror(World& world, std::string folder) : world_(world), prefabs_(std::move(folder)) {}

  Outcome show(document::Document document);
  // Adds or replaces `objects`, and takes away those in `removed`.
  Outcome change(std::vector<document::Object> objects,
                 std::span<const document::ObjectId> removed);
  // Reads everything again, after a prefab or a type has changed.
  Outcome refresh();

  [[nodiscard]] document::PrefabLibrary& prefabs() { return prefabs_; }
  [[nodiscard]] Entity entity(std::string_view id) const;

 private:
  struct Pair {
    ComponentId relation;
    Entity target;
    auto operator<=>(const Pair&) const = default;
  };
  struct Record {
    Entity entity;
    double order = 0;
    std::uint64_t pass = 0;  // The last that found its node.
    const std::vector<ComponentId>* components = nullptr;
    std::vector<Pair> pairs;

    [[nodiscard]] bool gave(ComponentId id) const;
  };
  using IdSet = std::unordered_set<document::ObjectId>;

  std::vector<Record*> admit(std::span<const document::Node> nodes, Outcome& outcome);
  void retire(const document::ObjectId& id, Outcome& outcome);
  void expand_owner(const document::ObjectId& id, std::vector<document::Node>& nodes,
                    Outcome& outcome);
  // `records` are those of the first nodes.
  void place(std::span<const document::Node> nodes, std::vector<Record*> records, bool in_order,
             Outcome& outcome);
  void link(std::span<const document::Node> nodes, std::span<Record* const> records, bool in_order);
  void sort_children(Entity parent);
  void strip(Record& record, std::span<const Blueprint::Value> kept);
  void destroy_retired();

  World& world_;
  document::PrefabLibrary prefabs_;
  document::Document document_;
  document::IdMap<Record> records_;
  Record resources_;
  std::set<ComponentId> own_resources_;  // The game had them first, and its systems may need them.
  document::IdMap<std::vector<document::ObjectId>> parts_;  // by instance
  // For each id, the owners whose fields name it or whose parent it is, if it is a part. Some may
  // no longer do so.
  document::IdMap<IdSet> referrers_;
  std::set<std::vector<ComponentId>> component_lists_;
  std::vector<Record> retired_;
  std::uint64_t pass_ = 0;
};

}  // namespace vitrine::scene
