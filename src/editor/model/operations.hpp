// What a designer does to a scene. Each is one step of its history, or changes nothing and says
// why. Where objects are listed, one that lies under another of them goes with that one.
#pragma once

#include <vitrine/engine/transform.hpp>

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "editor/model/scene.hpp"

namespace vitrine::editing {

using Ids = std::span<const ObjectId>;

// ---- Objects

// It gets a Transform, and a number after its name if a sibling has that name.
struct NewObject {
  std::string name = "Object";
  ObjectId parent;
  std::optional<Vec3> position;  // in the world; by default its parent's
  std::vector<document::Component>
      components;  // such as {.type = "Mesh", .fields = {{"model", "\"cone\""}}}
  std::string prefab;
};
Result<ObjectId> create(Scene& scene, NewObject object = {});

enum class AssetKind : std::uint8_t { scene, prefab, model, image, sound, font, source, shape };
inline constexpr std::array built_in_shapes{"cube",     "sphere", "plane",
                                            "cylinder", "cone",   "capsule"};
// By its ending.
[[nodiscard]] std::optional<AssetKind> kind_of_file(std::string_view path);
// A model, an image, a sound or a prefab, by its path in the project, or a built-in shape.
Result<ObjectId> place_asset(Scene& scene, const std::string& path, const ObjectId& parent = {},
                             std::optional<Vec3> position = {});

// Several as one step, each `spacing` further along x than the one before.
Result<std::vector<ObjectId>> place_assets(Scene& scene, std::string label,
                                           std::span<const std::string> paths,
                                           const ObjectId& parent, std::optional<Vec3> position,
                                           float spacing = 0);
Status rename(Scene& scene, const ObjectId& id, std::string name);
// With their children. References to them become none.
Status destroy(Scene& scene, Ids ids);

struct Destination {
  ObjectId parent;  // Empty for the top.
  ObjectId before;  // A child of `parent`, or empty for the end.
};
// They stay where they are in the world, by a change of their Transforms.
Status reparent(Scene& scene, Ids ids, const Destination& destination);

// Gives them a new parent in their midst, beside the first of them, and returns it.
Result<ObjectId> group(Scene& scene, Ids ids, std::string name);
// The copies' references to each other lead to the copies. Both return the topmost new objects.
Result<std::vector<ObjectId>> duplicate(Scene& scene, Ids ids);
Result<std::vector<ObjectId>> paste(Scene& scene, std::string_view text,
                                    const ObjectId& parent = {});
// The text of a scene file.
[[nodiscard]] std::string copy(Scene& scene, Ids ids);

// ---- Components. The empty id stands for the scene's resources.

struct ComponentKey {
  std::string type;  // by its full or its written name
  ObjectId target;   // of a relation

  bool operator==(const ComponentKey&) const = default;
};

// Objects that already have it, or lack it, are passed over. An unknown type can be removed.
Status add_component(Scene& scene, Ids ids, const ComponentKey& key);
Status remove_component(Scene& scene, Ids ids, const ComponentKey& key);
// To what the prefab gives, or else to the type's defaults.
Status reset_component(Scene& scene, Ids ids, const ComponentKey& key);

// `path` and `value` are as in a file: "position.x" and "3", "model" and "\"cube\"".
Status set_field(Scene& scene, Ids ids, const ComponentKey& key, std::string_view path,
                 std::string_view value, Gesture gesture = 0);
// Of a vector, or 1 or 0 for an optional. What is added to a set or a map gets a key that is free.
Status resize_field(Scene& scene, Ids ids, const ComponentKey& key, std::string_view path,
                    std::size_t length, Gesture gesture = 0);
// These three are for a vector, a set or a map, whose length may differ between the objects.
Status add_element(Scene& scene, Ids ids, const ComponentKey& key, std::string_view path);
Status remove_last_element(Scene& scene, Ids ids, const ComponentKey& key, std::string_view path);
Status remove_element(Scene& scene, Ids ids, const ComponentKey& key, std::string_view path,
                      std::size_t index);

// ---- Transforms

[[nodiscard]] std::optional<Transform> local_transform(const Scene& scene, const ObjectId& id);
// The identity for an empty id.
[[nodiscard]] Mat4 world_matrix(const Scene& scene, const ObjectId& id);
// Adds a Transform if there is none. To move several objects, use one gesture.
Status set_transform(Scene& scene, const ObjectId& id, const Transform& local, Gesture gesture = 0);

// Those of `ids` that exist and lie under no other of them, in the order given.
[[nodiscard]] std::vector<ObjectId> topmost(const Scene& scene, Ids ids);

}  // namespace vitrine::editing
