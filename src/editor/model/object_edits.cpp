#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "editor/model/component_lists.hpp"
#include "editor/model/excerpt.hpp"
#include "editor/model/free_names.hpp"
#include "editor/model/sibling_order.hpp"

namespace vitrine::editing {
namespace {

using document::Object;

ObjectId parent_of(const Scene& scene, const ObjectId& id) {
  const std::optional<document::Node> node = scene.node(id);
  return node ? node->parent : ObjectId{};
}

// A prefab has one root, so its top is that root.
Result<ObjectId> real_parent(const Scene& scene, const ObjectId& parent) {
  if (!parent.empty() && !scene.exists(parent)) return no_such_object(parent);
  if (!parent.empty() || !scene.is_prefab()) return parent;
  const std::vector<ObjectId> roots = scene.children({});
  return roots.empty() ? ObjectId{} : roots.front();
}

// Rounding errors should not turn 0 into 1e-07, or 1 into 0.99999994.
Vec3 tidied(Vec3 vector, float within) {
  for (int axis = 0; axis < 3; ++axis) {
    const float round = std::round(vector[axis] * 100) / 100 + 0.0F;
    if (std::abs(round - vector[axis]) < within) vector[axis] = round;
  }
  return vector;
}

// For an object whose parent's matrix goes from `from` to `to`.
Transform carried_over(const Transform& local, const Mat4& from, const Mat4& to) {
  if (from == to || glm::determinant(to) == 0) return local;
  const Mat4 change = glm::inverse(to) * from;
  Transform next = Transform::from_matrix(change * local.matrix());
  next = {tidied(next.position, 1e-5F), tidied(next.rotation, 1e-4F), tidied(next.scale, 1e-6F)};
  if (glm::mat3(from) == glm::mat3(to)) next = {next.position, local.rotation, local.scale};
  return next;
}

Status keep_in_place(Scene& scene, const ObjectId& id, const Mat4& from, const Mat4& to) {
  if (from == to) return {};
  // An object with no Transform passes its parent's on, so its children make up for it.
  for (std::vector<ObjectId> waiting{id}; !waiting.empty();) {
    const ObjectId next = waiting.back();
    waiting.pop_back();
    if (const std::optional<Transform> local = local_transform(scene, next)) {
      if (Status set = set_transform(scene, next, carried_over(*local, from, to)); !set) return set;
    } else {
      for (ObjectId& child : scene.children(next)) waiting.push_back(std::move(child));
    }
  }
  return {};
}

// Adds the objects under new ids, and returns those of the roots. Names are settled first, since
// the new roots must not count as their own siblings.
std::vector<ObjectId> add_copies(Scene& scene, std::vector<Object> objects, Ids roots) {
  const document::IdMap<ObjectId> ids = fresh_ids(scene, objects);
  const IdSet is_root(roots.begin(), roots.end());
  FreeNames names(scene);
  for (Object& object : objects) {
    const bool root = is_root.contains(object.id);
    const ObjectId parent = object.parent;
    rename_in(object, [&](std::string_view id) { return renamed(ids, id); });
    if (!root) continue;
    object.parent = parent;
    std::string name = object.name;
    if (name.empty() && !object.prefab.empty()) {
      if (const auto prefab = scene.prefabs().get(object.prefab)) name = (*prefab)->nodes[0].name;
    }
    if (const std::string free = names.take(parent, name); free != name) object.name = free;
  }
  for (Object& object : objects) scene.put(std::move(object));
  return mapped(roots, [&](const ObjectId& root) { return renamed(ids, root); });
}

std::string counted(std::string_view verb, std::size_t count) {
  return std::string(verb) + (count == 1 ? "" : " " + text::count_text(count) + " objects");
}

}  // namespace

std::vector<ObjectId> topmost(const Scene& scene, Ids ids) {
  const IdSet all(ids.begin(), ids.end());
  IdSet seen;
  std::vector<ObjectId> tops;
  for (const ObjectId& id : ids) {
    if (!scene.exists(id) || !seen.insert(id).second) continue;
    ObjectId above = parent_of(scene, id);
    while (!above.empty() && !all.contains(above)) above = parent_of(scene, above);
    if (above.empty()) tops.push_back(id);
  }
  return tops;
}

Result<ObjectId> create(Scene& scene, NewObject object) {
  const Result<ObjectId> parent = real_parent(scene, object.parent);
  if (!parent) return parent.error();
  if (const Status allowed = check_nesting(scene, object.prefab); !allowed) return allowed.error();
  if (!object.prefab.empty()) {
    if (const auto prefab = scene.prefabs().get(object.prefab); !prefab) return prefab.error();
  }
  ObjectId id = scene.new_id();
  const Status made = scene.edit(object.name.empty() ? "Create" : "Create " + object.name, 0, [&] {
    id = add_copies(scene,
                    {{.id = id, .name = object.name, .parent = *parent, .prefab = object.prefab}},
                    {&id, 1})
             .front();
    insert_children(scene, {&id, 1}, *parent, {});
    for (const document::Component& component : object.components) {
      const ComponentKey key{component.type, component.target};
      Status done = add_component(scene, {&id, 1}, key);
      for (const document::Field& field : component.fields) {
        if (done) done = set_field(scene, {&id, 1}, key, field.path, field.value);
      }
      if (!done) return done;
    }
    Transform local = local_transform(scene, id).value_or(Transform{});
    if (object.position) {
      local.position =
          carried_over({*object.position}, Mat4{1}, world_matrix(scene, *parent)).position;
    }
    return set_transform(scene, id, local);
  });
  if (!made) return made.error();
  return id;
}

Status rename(Scene& scene, const ObjectId& id, std::string name) {
  if (!scene.exists(id)) return no_such_object(id);
  Object object = scene.own_object(id);
  object.name = std::move(name);
  return scene.edit("Rename", 0, [&] { return scene.put(std::move(object)), Status{}; });
}

Status destroy(Scene& scene, Ids ids) {
  const std::vector<ObjectId> tops = topmost(scene, ids);
  return scene.edit(counted("Delete", tops.size()), 0, [&]() -> Status {
    IdSet gone;
    for (const ObjectId& top : tops) {
      if (scene.is_prefab() && parent_of(scene, top).empty())
        return Error{"a prefab's root cannot be deleted"};
      for (ObjectId& id : subtree(scene, top)) gone.insert(std::move(id));
    }
    for (const ObjectId& id : gone) {
      if (!document::is_part(id)) {
        for (const ObjectId& part : scene.overridden_parts(id)) scene.erase(part);
      }
      scene.erase(id);
    }
    for (const ObjectId& top : tops) {
      if (document::is_part(top)) scene.put({.id = top, .removed = true});
    }
    rename_everywhere(scene, [&](std::string_view id) {
      return gone.contains(ObjectId(id)) ? ObjectId{} : ObjectId(id);
    });
    return {};
  });
}

Status reparent(Scene& scene, Ids ids, const Destination& destination) {
  const Result<ObjectId> parent = real_parent(scene, destination.parent);
  if (!parent) return parent.error();
  const std::vector<ObjectId> tops = topmost(scene, ids);
  if (std::any_of(tops.begin(), tops.end(), document::is_part))
    return Error{"a part of a prefab cannot be moved; open the prefab, or unpack the instance"};
  for (ObjectId above = *parent; !above.empty(); above = parent_of(scene, above)) {
    if (contains(tops, above)) return Error{"an object cannot be moved under itself"};
  }
  return scene.edit(counted("Move", tops.size()), 0, [&]() -> Status {
    const Mat4 to = world_matrix(scene, *parent);
    for (const ObjectId& id : tops) {
      const Mat4 from = world_matrix(scene, parent_of(scene, id));
      if (Status kept = keep_in_place(scene, id, from, to); !kept) return kept;
    }
    insert_children(scene, tops, *parent, destination.before);
    return {};
  });
}

Result<ObjectId> group(Scene& scene, Ids ids, std::string name) {
  const std::vector<ObjectId> tops = topmost(scene, ids);
  if (tops.empty()) return Error{"select the objects to group"};
  Vec3 sum{0};
  for (const ObjectId& id : tops) sum += Vec3(world_matrix(scene, id)[3]);
  return scene.make("Group", [&]() -> Result<ObjectId> {
    Result<ObjectId> parent = create(scene, {.name = std::move(name),
                                             .parent = parent_of(scene, tops[0]),
                                             .position = sum / static_cast<float>(tops.size())});
    if (!parent) return parent;
    if (const Status moved = reparent(scene, tops, {.parent = *parent}); !moved)
      return moved.error();
    return parent;
  });
}

Result<std::vector<ObjectId>> duplicate(Scene& scene, Ids ids) {
  const std::vector<ObjectId> tops = topmost(scene, ids);
  return scene.make(counted("Duplicate", tops.size()), [&]() -> Result<std::vector<ObjectId>> {
    document::IdMap<std::vector<ObjectId>> lists;  // by parent
    for (const ObjectId& top : tops) {
      const ObjectId parent = parent_of(scene, top);
      if (scene.is_prefab() && parent.empty()) return Error{"a prefab has only one root"};
      if (!lists.contains(parent)) lists[parent] = scene.children(parent);
    }
    Excerpt excerpt = take_excerpt(scene, tops);
    std::vector<ObjectId> added = add_copies(scene, std::move(excerpt.objects), excerpt.roots);
    document::IdMap<ObjectId> copies;
    for (std::size_t i = 0; i < tops.size(); ++i) copies[tops[i]] = added[i];
    const IdSet moved(added.begin(), added.end());
    for (const auto& [parent, siblings] : lists) {
      std::vector<ObjectId> wanted;
      wanted.reserve(siblings.size() + 1);
      for (const ObjectId& sibling : siblings) {
        wanted.push_back(sibling);
        if (const auto twin = copies.find(sibling); twin != copies.end())
          wanted.push_back(twin->second);
      }
      arrange(scene, parent, wanted, moved);
    }
    return added;
  });
}

std::string copy(Scene& scene, Ids ids) {
  const std::vector<ObjectId> tops = topmost(scene, ids);
  Excerpt excerpt = take_excerpt(scene, tops);
  document::Document document;
  for (Object& object : excerpt.objects) document.put(std::move(object));
  for (std::size_t i = 0; i < tops.size(); ++i) {
    Object& root = document.objects[excerpt.roots[i]];
    root.parent.clear();
    root.order = static_cast<double>(i + 1);
  }
  // The roots have lost their parents, so they say where they were in the world.
  Scene clip(std::move(document), scene.prefabs().folder());
  clip.set_catalog(scene.catalog());
  for (std::size_t i = 0; i < tops.size(); ++i) {
    static_cast<void>(keep_in_place(clip, excerpt.roots[i],
                                    world_matrix(scene, parent_of(scene, tops[i])), Mat4{1}));
  }
  return to_text(clip.document());
}

Result<std::vector<ObjectId>> paste(Scene& scene, std::string_view text, const ObjectId& parent) {
  const Result<ObjectId> under = real_parent(scene, parent);
  if (!under) return under.error();
  Result<document::Document> document = document::parse(text, "the clipboard");
  if (!document) return document.error();
  Scene clip(std::move(*document), scene.prefabs().folder());
  const std::vector<ObjectId> roots = clip.children({});
  std::vector<Object> objects = take_excerpt(clip, roots).objects;
  for (Object& object : objects) {
    if (const Status allowed = check_nesting(scene, object.prefab); !allowed)
      return allowed.error();
    if (object.parent.empty() && !document::is_part(object.id)) object.parent = *under;
  }
  return scene.make(counted("Paste", roots.size()), [&]() -> Result<std::vector<ObjectId>> {
    std::vector<ObjectId> added = add_copies(scene, std::move(objects), roots);
    insert_children(scene, added, *under, {});
    const Mat4 to = world_matrix(scene, *under);
    for (const ObjectId& id : added) {
      if (Status kept = keep_in_place(scene, id, Mat4{1}, to); !kept) return kept.error();
    }
    return added;
  });
}

}  // namespace vitrine::editing
