#pragma once

#include <vitrine/engine/scene.hpp>

#include "document/prefabs.hpp"

namespace vitrine::scene {

// Like load_scene, for a document that is in memory.
Result<LoadedScene> load(World& world, const document::Document& document);

// From now on, loading or instantiating `path` reads `text` and not the file.
void stand_in(World& world, const std::string& path, std::string text);

// The node's entity, with its name and perhaps its SceneObject, but nothing else.
Entity spawn_bare(World& world, const document::Node& node, bool with_id);

}  // namespace vitrine::scene
