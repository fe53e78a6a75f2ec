#pragma once

#include <vitrine/engine/scene.hpp>

#include <array>
#include <memory>

#include "engine/scene/blueprint.hpp"
#include "project/document/prefabs.hpp"

namespace vitrine::scene {

// Like load_scene, for a document that is in memory.
Result<LoadedScene> load(World& world, const document::Document& document);

// What instantiate() would spawn, for one who changes it first.
struct PrefabParts {
  struct Part {
    std::string_view name;
    std::size_t parent;  // An earlier part. The root comes first, and has none.
    std::span<const Blueprint::Value> values;
  };

  std::vector<Part> parts;
  std::vector<std::size_t> referred;  // The part for each of the Blueprint's references, if any.
  bool reusable = false;              // If not, the values may be moved from, and not all copied.
  std::array<std::shared_ptr<const void>, 2> owners;
};
Result<PrefabParts> open_prefab(World& world, std::string_view path);

// From now on, loading or instantiating `path` reads `text` and not the file.
void stand_in(World& world, const std::string& path, std::string text);

// The node's entity, with its name and perhaps its SceneObject, but nothing else.
Entity spawn_bare(World& world, const document::Node& node, bool with_id);

}  // namespace vitrine::scene
