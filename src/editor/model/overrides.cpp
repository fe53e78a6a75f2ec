#include <algorithm>

#include "editor/model/component_lists.hpp"
#include "editor/model/excerpt.hpp"
#include "editor/model/prefab_edits.hpp"

namespace vitrine::editing {
namespace {

using What = Override::What;

void list_component_overrides(const Scene& scene, const ObjectId& id, std::vector<Override>& all) {
  Components below = scene.inherited(id);
  for (const document::Component& own : scene.own_components(id)) {
    const ComponentKey key{own.type, own.target};
    const bool places = !document::is_part(id) && own.type == transform_name(scene);
    if (own.removal) {
      all.push_back({What::removed_component, id, key});
      overlay(below, {own});
    } else if (!places && find_component(below, key) == nullptr) {
      all.push_back({What::added_component, id, key});
    } else {
      for (const document::Field& field : own.fields) {
        if (!places || document::covers("scale", field.path))
          all.push_back({What::field, id, key, field.path, field.value});
      }
    }
  }
}

// Takes the override's lines out of the instance, and returns the component that they make up.
document::Component take_lines(Scene& scene, const Override& change) {
  document::Component taken{.type = change.component.type, .target = change.component.target};
  Components own = scene.own_components(change.object);
  const auto lines = std::find_if(own.begin(), own.end(), [&](const document::Component& c) {
    return ComponentKey{c.type, c.target} == change.component &&
           c.removal == (change.what == What::removed_component);
  });
  if (lines == own.end()) return taken;
  if (change.what != What::field) {
    taken = std::move(*lines);
    own.erase(lines);
  } else {
    const auto is_it = [&](const document::Field& field) { return field.path == change.path; };
    std::ranges::copy_if(lines->fields, std::back_inserter(taken.fields), is_it);
    std::erase_if(lines->fields, is_it);
    if (lines->fields.empty() && find_component(scene.inherited(change.object), change.component))
      own.erase(lines);
  }
  set_own_components(scene, change.object, std::move(own));
  return taken;
}

void forget_override(Scene& scene, const Override& change) {
  document::Object object = scene.own_object(change.object);
  if (change.what == What::name) object.name.clear();
  if (change.what == What::removed_object) object.removed = false;
  scene.put(std::move(object));
}

// Moves overrides from an instance into its prefab, which is open as a Scene of its own.
class Applier {
 public:
  Applier(Scene& scene, ObjectId instance, Scene& prefab)
      : scene_(scene),
        instance_(std::move(instance)),
        prefab_(prefab),
        root_(prefab.children({}).front()) {}

  Status apply(std::span<const Override> changes) {
    // First, since the other changes may refer to the objects that move in.
    std::vector<ObjectId> added;
    for (const Override& change : changes) {
      if (change.what == What::added_object) added.push_back(change.object);
    }
    move_objects(topmost(scene_, added));
    for (Override change : changes) {
      change.component.target = as_part(change.component.target);
      if (Status applied = apply_one(change); !applied) return applied;
    }
    if (outside_.empty()) return {};
    const std::optional<document::Node> node = scene_.node(outside_);
    return Error{"an override refers to " + (node ? std::string(node->name) : outside_) +
                 ", which is not in the prefab; apply the others alone"};
  }

 private:
  ObjectId in_prefab(std::string_view id) {
    if (id == instance_) return root_;
    if (document::owner_of(id) == instance_) return ObjectId(id.substr(instance_.size() + 1));
    if (moved_.contains(document::owner_of(id))) return renamed(moved_, id);
    outside_ = id;
    return ObjectId(id);
  }

  [[nodiscard]] ObjectId as_part(std::string_view id) const {
    return moved_.contains(document::owner_of(id)) ? instance_ + "/" + renamed(moved_, id)
                                                   : ObjectId(id);
  }

  void move_objects(Ids roots) {
    Excerpt excerpt = take_excerpt(scene_, roots);
    moved_ = fresh_ids(prefab_, excerpt.objects);
    for (document::Object& object : excerpt.objects) {
      scene_.erase(object.id);
      rename_in(object, [&](std::string_view id) { return in_prefab(id); });
      prefab_.put(std::move(object));
    }
    if (!moved_.empty())
      rename_everywhere(scene_, [&](std::string_view id) { return as_part(id); });
  }

  Status apply_one(const Override& change) {
    if (change.what == What::added_object) return {};
    if (document::owner_of(change.object) != instance_) return no_such_object(change.object);
    const ObjectId id = in_prefab(change.object);
    if (change.what == What::name || change.what == What::removed_object) {
      forget_override(scene_, change);
      return change.what == What::name ? rename(prefab_, id, change.value)
                                       : destroy(prefab_, {&id, 1});
    }
    if (!prefab_.exists(id)) return no_such_object(change.object);
    const Components lines =
        document::decode(renamed_body(document::encode({take_lines(scene_, change)}),
                                      [&](std::string_view other) { return in_prefab(other); }));
    if (change.what != What::removed_component) {
      Components own = prefab_.own_components(id);
      const auto added =
          std::stable_partition(own.begin(), own.end(), [](const auto& c) { return c.removal; });
      Components merged(added, own.end());
      own.erase(added, own.end());
      overlay(merged, lines);
      own.insert(own.end(), merged.begin(), merged.end());
      set_own_components(prefab_, id, std::move(own));
      return {};
    }
    // "remove Likes" stands for every target.
    if (!lines[0].target.empty())
      return remove_component(prefab_, {&id, 1}, {lines[0].type, lines[0].target});
    remove_type(prefab_, id, lines[0].type);
    return {};
  }

  Scene& scene_;
  const ObjectId instance_;
  Scene& prefab_;
  const ObjectId root_;
  document::IdMap<ObjectId> moved_;
  ObjectId outside_;
};

// A setter may take a value only together with another, which stays behind.
void check_fields(Scene& scene, std::span<const Override> changes) {
  for (const Override& change : changes) {
    if (change.what == What::field)
      scene.check_afterwards(change.object, change.component.type, change.component.target);
  }
}

}  // namespace

std::vector<Override> overrides(const Scene& scene, const ObjectId& id) {
  const ObjectId instance(document::owner_of(id));
  std::vector<Override> all;
  const std::string path = scene.own_object(instance).prefab;
  if (path.empty() || !scene.prefabs().get(path)) return all;
  std::vector<ObjectId> members{instance};
  for (std::size_t next = 0; next < members.size(); ++next) {
    const document::Object own = scene.own_object(members[next]);
    if (next != 0 && !own.name.empty())
      all.push_back({.what = What::name, .object = own.id, .value = own.name});
    list_component_overrides(scene, own.id, all);
    for (const ObjectId& child : scene.children(own.id)) {
      if (document::is_part(child)) {
        members.push_back(child);
      } else {
        all.push_back({What::added_object, child});
      }
    }
  }
  for (const ObjectId& part : scene.overridden_parts(instance)) {
    if (scene.own_object(part).removed) all.push_back({What::removed_object, part});
  }
  return all;
}

std::string to_string(const Scene& scene, const Override& change) {
  const auto name_of = [&](const ObjectId& id) {
    if (const std::optional<document::Node> node = scene.node(id)) return std::string(node->name);
    const std::string_view instance = document::owner_of(id);
    if (const auto prefab = scene.prefabs().get(scene.own_object(ObjectId(instance)).prefab)) {
      for (const document::Node& node : (*prefab)->nodes) {
        if (ObjectId(instance) + "/" + node.id == id) return std::string(node.name);
      }
    }
    return ObjectId(id);
  };
  const std::string subject = name_of(change.object) + ": ";
  const ObjectId& target = change.component.target;
  const std::string component =
      change.component.type + (target.empty() ? "" : "(" + name_of(target) + ")");
  switch (change.what) {
    case What::field:
      return subject + component + "." + change.path + " = " + change.value;
    case What::added_component:
      return subject + component + " added";
    case What::removed_component:
      return subject + component + " removed";
    case What::name:
      return subject + "renamed";
    case What::added_object:
      return subject + "added";
    default:
      return subject + "removed";
  }
}

Status revert_overrides(Scene& scene, std::span<const Override> changes) {
  return scene.edit("Revert overrides", 0, [&] {
    check_fields(scene, changes);
    std::vector<ObjectId> added;
    for (const Override& change : changes) {
      if (change.what == What::added_object) {
        added.push_back(change.object);
      } else if (!scene.exists(document::owner_of(change.object))) {
        return Status{no_such_object(change.object)};
      } else if (change.what == What::name || change.what == What::removed_object) {
        forget_override(scene, change);
      } else {
        take_lines(scene, change);
      }
    }
    return added.empty() ? Status{} : destroy(scene, added);
  });
}

Status apply_overrides(Scene& scene, const ObjectId& id, std::span<const Override> changes) {
  const ObjectId instance(document::owner_of(id));
  const std::string path = scene.own_object(instance).prefab;
  if (path.empty()) return Error{"it is not an instance of a prefab"};
  if (const auto known = scene.prefabs().get(path); !known) return known.error();
  if (changes.empty()) return {};
  // As it is on disk now, so that no one else's change is overwritten.
  Result<document::Document> file = scene.prefabs().read_file(path);
  if (!file) return file.error();
  if (file->kind != document::FileKind::prefab) return Error{path + " is no longer a prefab"};
  Scene prefab(std::move(*file), scene.prefabs().folder());
  prefab.set_catalog(scene.catalog());
  return scene.edit("Apply overrides", 0, [&]() -> Status {
    check_fields(scene, changes);
    Status done =
        prefab.edit({}, 0, [&] { return Applier(scene, instance, prefab).apply(changes); });
    for (const auto& [part, object] : prefab.document().objects) {
      if (done) done = check_nesting(prefab, object.prefab);
    }
    if (done) done = scene.write_prefab(path, prefab.document());
    if (!done) return done;
    const auto written = scene.prefabs().get(path);
    return written ? Status{} : written.error();
  });
}

}  // namespace vitrine::editing
