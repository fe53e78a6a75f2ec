// Making prefabs, and what instances change about them. A prefab's file is written at once, and
// undo writes it back.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "editor/model/operations.hpp"

namespace vitrine::editing {

// Writes the objects to a new file, such as "prefabs/tower.prefab", and puts an instance in their
// place. Several objects get a common parent. Returns the instance.
Result<ObjectId> make_prefab(Scene& scene, Ids ids, const std::string& path);
// Turns an instance into plain objects.
Status unpack_instance(Scene& scene, const ObjectId& instance);

struct Override {
  enum class What : std::uint8_t {
    field,
    added_component,
    removed_component,
    name,
    added_object,
    removed_object,
  };

  What what = What::field;
  ObjectId object;  // The instance, a part of it, or the object that was added.
  ComponentKey component;
  std::string path;
  std::string value;

  bool operator==(const Override&) const = default;
};

// Of the whole instance that `id` is, or is a part of. The instance's own name, position and
// rotation place it, and do not count.
[[nodiscard]] std::vector<Override> overrides(const Scene& scene, const ObjectId& id);
// "Axe: Health.hp = 50"
[[nodiscard]] std::string to_string(const Scene& scene, const Override& change);

// Each takes some or all of what overrides() gave for `id`.
Status revert_overrides(Scene& scene, std::span<const Override> changes);
// Moves them into the prefab's file, and so into all its instances.
Status apply_overrides(Scene& scene, const ObjectId& id, std::span<const Override> changes);

}  // namespace vitrine::editing
