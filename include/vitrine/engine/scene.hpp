// Scene and prefab files, brought into a World by reflection: see docs/scenes.md.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/reflect.hpp>
#include <vitrine/status.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {

class World;

// On each entity that a scene file made: the object's id in that file.
struct SceneObject {
  std::string id;
};

// What a file says about an entity in components and fields that this program does not have.
// save_scene writes it back.
struct UnknownComponents {
  std::string text;
};

inline void vitrine_describe(Description<SceneObject>& type) {
  type.hints(&SceneObject::id, {.tooltip = "The object's id in its scene file", .read_only = true});
}

inline void vitrine_describe(Description<UnknownComponents>& type) {
  type.hints(&UnknownComponents::text,
             {.tooltip = "Kept in the file, but unknown to the game's code", .read_only = true});
}

struct LoadedScene {
  std::vector<Entity> roots;  // Destroying them unloads the scene.
  // Unknown components and fields, and references to no object. Each names its file and line.
  std::vector<std::string> warnings;
};

// The folder that the paths below start from. An Engine sets it; the default is the current one.
// `warn` hears the warnings of each prefab that instantiate() reads; by default they go to stderr.
void set_scene_folder(World& world, std::string folder,
                      std::function<void(const std::string&)> warn = {});

// Adds the scene's objects to the World and sets its resources. If it fails, nothing changes.
Result<LoadedScene> load_scene(World& world, std::string_view path);

// Spawns a copy of a prefab file, which is read once, and returns its root. Inside a loop the
// entities appear when the loop ends, as with World::spawn; World::set on the root works at once.
Result<Entity> instantiate(World& world, std::string_view path, Entity parent = {});

// Makes the next use of each prefab read its file again. Call it when a file or a type has changed.
void forget_prefabs(World& world);

// Writes every entity as an object, with the components that saves include. Prefab instances become
// plain objects. Of the resources, it writes those that a loaded scene had set.
Status save_scene(World& world, std::string_view path);

}  // namespace vitrine
