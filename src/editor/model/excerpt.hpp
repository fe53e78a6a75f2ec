// Some objects with their descendants, lifted out of a scene: what copying, duplicating and making
// a prefab all start from.
#pragma once

#include <functional>
#include <vector>

#include "editor/model/operations.hpp"

namespace vitrine::editing {

// Gives an object's new id, or an empty one to cut the references to it.
using Renaming = std::function<ObjectId(std::string_view id)>;

// An id in `ids` gets its entry, a part follows its instance, and any other stays.
[[nodiscard]] ObjectId renamed(const document::IdMap<ObjectId>& ids, std::string_view id);
[[nodiscard]] std::string renamed_body(std::string_view body, const Renaming& rename);
// Its own id, its parent and its references.
void rename_in(document::Object& object, const Renaming& rename);
// The parents and references of all the scene's objects. Within Scene::edit.
void rename_everywhere(Scene& scene, const Renaming& rename);

// `id` and all below it, parents first.
[[nodiscard]] std::vector<ObjectId> subtree(const Scene& scene, const ObjectId& id);

struct Excerpt {
  // The blocks, under the ids that they have in the scene. Roots keep their parents.
  std::vector<document::Object> objects;
  std::vector<ObjectId> roots;
  // A part that is taken without its instance becomes a plain object, and has a new id here.
  document::IdMap<ObjectId> flattened;
};
// With `flatten`, the roots that are instances become plain objects too.
[[nodiscard]] Excerpt take_excerpt(Scene& scene, Ids roots, bool flatten = false);

// A new id for each block that is not a part's.
[[nodiscard]] document::IdMap<ObjectId> fresh_ids(Scene& scene,
                                                  std::span<const document::Object> objects);

// Fails if the scene is a prefab that an instance of `path` would put inside itself.
Status check_nesting(const Scene& scene, const std::string& path);

}  // namespace vitrine::editing
