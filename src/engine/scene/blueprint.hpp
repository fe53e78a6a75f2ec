// The components of some nodes, read from their text into objects, but in no World yet. Every
// mistake is known before the first entity is spawned, and a prefab is read only once.
#pragma once

#include <vitrine/world.hpp>

#include <functional>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "base/guards.hpp"
#include "project/document/prefabs.hpp"

namespace vitrine::scene {

class Blueprint : detail::Immovable {
 public:
  // Within an object, and as `target`, Entity(i, reference_mark) stands for references()[i].
  static constexpr std::uint32_t reference_mark = 0xFFFF'FFFD;

  struct Value {
    ComponentId id = ComponentId::none;
    bool holds_entities = false;
    const TypeInfo* type = nullptr;
    void* object = nullptr;  // Null for a tag.
    Entity target;           // Of a relation.
  };
  struct Reference {
    document::ObjectId id;
    std::size_t node = 0;  // that makes it
  };
  using Exists = std::function<bool(std::string_view id)>;

  // A node with an empty id holds the resources. A field with a mistake keeps its default.
  Blueprint(World& world, std::span<const document::Node> nodes, const Exists& exists,
            std::vector<document::Problem>& problems);
  ~Blueprint();

  [[nodiscard]] std::span<const Value> values(std::size_t node) const;
  [[nodiscard]] const std::vector<Reference>& references() const { return references_; }
  // Whether copies of its values are as good as new ones.
  [[nodiscard]] bool copyable() const;
  // False once a type has been replaced, or an unknown one defined.
  [[nodiscard]] bool current(World& world) const;

  enum class Use { move, copy };
  // Sets the node's components on the entity. `referred` has an entity for each reference.
  void give(World& world, std::size_t node, Entity entity, std::span<const Entity> referred,
            Use use) const;

 private:
  class Compiler;
  struct NamedType {
    std::string name;
    Role role;
    ComponentId id;
  };

  std::pmr::monotonic_buffer_resource memory_;
  std::vector<Value> values_;
  std::vector<std::size_t> starts_{0};
  std::vector<Reference> references_;
  std::vector<NamedType> types_;
  bool shares_objects_ = false;
};

// The node that gives a document's resources.
[[nodiscard]] document::Node resources_node(const document::Document& document);

}  // namespace vitrine::scene
