#include "editor/model/prefab_edits.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/file_names.hpp"
#include "editor/model/component_lists.hpp"
#include "editor/model/excerpt.hpp"
#include "project/build/files.hpp"
#include "project/document/text_file.hpp"

namespace vitrine::editing {
namespace {

// Takes out of `object` what cannot be in a prefab, and returns it as an instance's lines:
// references that `inside` cuts.
Components take_outward_lines(document::Object& object, const Renaming& inside) {
  Components outward;
  for (const document::Component& component : document::decode(object.body)) {
    if (!component.target.empty() && inside(component.target).empty()) {
      outward.push_back(component);
      continue;
    }
    for (const document::Field& field : component.fields) {
      if (document::rename_references(field.value, inside) != field.value)
        require_component(outward, {component.type, component.target}).fields.push_back(field);
    }
  }
  object.body = renamed_body(object.body, inside);
  return outward;
}

Status replace_with_instance(Scene& scene, const ObjectId& root, const std::string& path) {
  const std::optional<Transform> place = local_transform(scene, root);
  if (place) {
    if (Status centred = set_transform(scene, root, {Vec3{0}, place->rotation, place->scale});
        !centred)
      return centred;
  }
  Excerpt excerpt = take_excerpt(scene, {&root, 1});
  std::unordered_set<ObjectId> taken;
  for (const document::Object& object : excerpt.objects) taken.insert(object.id);
  const auto is_taken = [&](std::string_view id) {
    return taken.contains(ObjectId(document::owner_of(id)));
  };
  const Renaming inside = [&](std::string_view id) { return ObjectId(is_taken(id) ? id : ""); };
  const Renaming as_part = [&](std::string_view id) {
    return id != root && is_taken(id) ? root + "/" + ObjectId(id) : ObjectId(id);
  };

  document::Document prefab{.kind = document::FileKind::prefab};
  std::vector<document::Object> blocks;
  for (document::Object& object : excerpt.objects) {
    scene.erase(object.id);
    document::Object& block = blocks.emplace_back(document::Object{.id = as_part(object.id)});
    block.body = renamed_body(encode(take_outward_lines(object, inside)), as_part);
    if (object.id == root) {
      block.parent = std::exchange(object.parent, {});
      block.order = std::exchange(object.order, 1);
      block.prefab = path;
    }
    prefab.put(std::move(object));
  }
  if (Status written = scene.write_prefab(path, prefab); !written) return written;
  if (const auto read = scene.prefabs().get(path); !read) return read.error();
  rename_everywhere(scene, as_part);
  for (document::Object& block : blocks) scene.put(std::move(block));
  return place ? set_transform(scene, root, *place) : Status{};
}

}  // namespace

Result<ObjectId> make_prefab(Scene& scene, Ids ids, const std::string& path) {
  if (!document::stays_in_project(path) || !detail::has_ending(path, ".prefab"))
    return Error{path + " cannot be a prefab's file; use a path such as prefabs/tower.prefab"};
  if (project::is_taken(project::native_path(document::join_path(scene.prefabs().folder(), path))))
    return Error{path + " exists already; choose another name"};
  const std::vector<ObjectId> tops = topmost(scene, ids);
  if (tops.empty()) return Error{"select the objects to make a prefab of"};
  if (std::any_of(tops.begin(), tops.end(), document::is_part))
    return Error{"a part of a prefab cannot become one; duplicate it, or unpack its instance"};
  return scene.make("Make prefab", [&]() -> Result<ObjectId> {
    Result<ObjectId> root =
        tops.size() == 1
            ? tops[0]
            : group(scene, tops, project::utf8_path(project::native_path(path).stem()));
    if (!root) return root;
    if (const Status made = replace_with_instance(scene, *root, path); !made) return made.error();
    return root;
  });
}

Status unpack_instance(Scene& scene, const ObjectId& instance) {
  const std::string path = scene.own_object(instance).prefab;
  if (path.empty()) return Error{"it is not an instance of a prefab"};
  if (const auto prefab = scene.prefabs().get(path); !prefab) return prefab.error();
  return scene.edit("Unpack prefab", 0, [&] {
    Excerpt excerpt = take_excerpt(scene, {&instance, 1}, true);
    for (const ObjectId& part : scene.overridden_parts(instance)) scene.erase(part);
    for (document::Object& object : excerpt.objects) scene.put(std::move(object));
    rename_everywhere(scene, [&](std::string_view id) { return renamed(excerpt.flattened, id); });
    return Status{};
  });
}

}  // namespace vitrine::editing
