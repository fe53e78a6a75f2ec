#pragma once

#include <vitrine/engine/scene.hpp>

#include <memory>
#include <optional>

#include "engine/scene/blueprint.hpp"
#include "project/document/prefabs.hpp"

namespace vitrine::scene {

// Like load_scene, for a document that is in memory.
Result<LoadedScene> load(World& world, const document::Document& document);

// A file, ready to spawn.
struct Plan {
  static constexpr std::size_t none = ~std::size_t{0};

  Plan(World& world, std::span<const document::Node> all, std::vector<document::Problem>& problems);

  // Returns the roots. A scene's entities keep their ids, and use up the plan.
  std::vector<Entity> spawn(World& world, document::FileKind kind, Entity parent) const;

  std::span<const document::Node> nodes;
  std::vector<std::size_t> parents;   // For each node an earlier one, or none.
  std::vector<std::size_t> referred;  // For each of the Blueprint's references a node, or none.
  std::optional<Blueprint> blueprint;
  bool reusable = false;  // If not, the values may be moved from, and not all copied.
};

// What instantiate() would spawn.
struct OpenPrefab {
  std::shared_ptr<const void> files;  // The plan points into them.
  std::shared_ptr<const Plan> plan;
};
Result<OpenPrefab> open_prefab(World& world, std::string_view path);

// From now on, loading or instantiating `path` reads `text` and not the file.
void stand_in(World& world, const std::string& path, std::string text);

// The node's entity, with its name and perhaps its SceneObject, but nothing else.
Entity spawn_bare(World& world, const document::Node& node, bool with_id);

}  // namespace vitrine::scene
