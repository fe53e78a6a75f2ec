#include "engine/scene/capture.hpp"

#include <vitrine/engine/scene.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "engine/scene/type_names.hpp"
#include "game/reflect/scratch_object.hpp"
#include "game/snapshot/value_loader.hpp"
#include "project/document/fields.hpp"
#include "project/document/scanner.hpp"

namespace vitrine::scene {
namespace {

class SceneCapture : document::FieldContext {
 public:
  explicit SceneCapture(World& world) : world_(world) {
    for (const ComponentId id : world.components()) {
      const ComponentInfo info = world.info(id);
      if (!belongs_in_files(info)) continue;
      names_[id] = written_name(world, id);
      if (info.role == Role::relation) relations_.push_back(id);
    }
  }

  // Of the first field that is left out, or the first component whose name in the file would lead
  // to another, or to none.
  [[nodiscard]] Status check() const {
    if (!loss_.empty()) return Error{loss_};
    for (const ComponentId id : written_) {
      const Role role = world_.info(id).role;
      const std::string& name = names_.at(id);
      if (const auto why = detail::why_not_saveable(*world_.info(id).type))
        return Error{*why + ". To leave it out, set ComponentOptions::saved to false"};
      const Result<ComponentId> meant =
          find_type(world_, name, role == Role::tag ? Role::component : role);
      if (!meant) return meant.error();
      if (*meant != id) return Error{"the tag " + name + " has the name of a component"};
    }
    return {};
  }

  document::Document run(std::span<const ComponentId> resources) {
    std::vector<Entity> entities;
    const auto collect = [&](Entity entity) { entities.push_back(entity); };
    world_.query<>().include_disabled().each(collect);
    // The other prefabs were made by the game's code, which will make them again.
    world_.query<>().with<Prefab, SceneObject>().include_disabled().each(collect);
    std::ranges::sort(entities, {}, &Entity::index);
    choose_ids(entities);

    double root_order = 0;
    for (const Entity entity : entities) {
      document::Object& object = document_.objects[ids_[entity]];
      object.name = world_.name(entity);
      object.parent = id_of(world_.parent(entity));
      if (object.parent.empty()) object.order = ++root_order;
      double order = 0;
      for (const Entity child : world_.children(entity)) {
        if (const auto id = ids_.find(child); id != ids_.end())
          document_.objects[id->second].order = ++order;
      }
      object.body = body_of(entity, world_.components(entity),
                            world_.try_get<const UnknownComponents>(entity));
    }
    document_.resources.body =
        body_of({}, resources, world_.try_resource<const UnknownComponents>());
    return std::move(document_);
  }

 private:
  // Objects keep their ids. The seed is fixed, so that the same World gives the same file.
  void choose_ids(std::span<const Entity> entities) {
    const auto assign = [&](Entity entity, const document::ObjectId& id) {
      document_.objects[id].id = id;
      ids_[entity] = id;
    };
    for (const Entity entity : entities) {
      const auto* known = world_.try_get<const SceneObject>(entity);
      if (known == nullptr) continue;
      const document::ObjectId id = flattened(known->id);
      if (!id.empty() && !document_.objects.contains(id)) assign(entity, id);
    }
    std::mt19937_64 random(1);
    for (const Entity entity : entities) {
      if (!ids_.contains(entity)) assign(entity, random_id(document_, random));
    }
  }

  // Empty if a file cannot have such an id.
  static document::ObjectId flattened(std::string_view id) {
    document::ObjectId flat(id.size() <= document::max_id_length ? id : "");
    std::replace(flat.begin(), flat.end(), '/', '-');
    return document::is_id(flat) ? flat : "";
  }

  std::string id_of(Entity entity) override {
    const auto found = ids_.find(entity);
    return found != ids_.end() ? found->second : "";
  }

  bool claim(const void* shared) override { return shared_.insert(shared).second; }

  void note_loss(std::string_view path, std::string_view why) override {
    if (!loss_.empty()) return;
    loss_ = names_[writing_.second] + "." + std::string(path);
    if (writing_.first) loss_ += " of entity " + to_string(writing_.first);
    loss_.append(": ") += why;
  }

  std::string body_of(Entity entity, std::span<const ComponentId> ids,
                      const UnknownComponents* unknown) {
    std::vector<document::Component> components;
    const auto add = [&](ComponentId id, const void* object, std::string target) {
      written_.insert(id);
      writing_ = {entity, id};
      document::Component& lines =
          components.emplace_back(document::Component{names_[id], std::move(target)});
      if (const TypeInfo& type = *world_.info(id).type; !type.empty)
        lines.fields = write_fields(type, object, reflect::ScratchObject(type).get(), *this);
    };
    for (const ComponentId id : ids) {
      if (names_.contains(id) && world_.has(entity, id))
        add(id, std::as_const(world_).try_get(entity, id), {});
    }
    for (const ComponentId id : entity ? std::span(relations_) : std::span<ComponentId>{}) {
      for (const Entity target : world_.targets(entity, id)) {
        if (ids_.contains(target)) add(id, world_.relation(entity, id, target), id_of(target));
      }
    }
    if (unknown == nullptr) return encode(std::move(components));
    std::vector<document::Component> all =
        document::decode(document::rename_references(unknown->text, [](std::string_view id) {
          const document::ObjectId flat = flattened(id);
          return flat.empty() ? document::ObjectId(id) : flat;
        }));
    overlay(all, std::move(components));
    return encode(std::move(all));
  }

  World& world_;
  document::Document document_;
  std::map<ComponentId, std::string> names_;
  std::set<ComponentId> written_;
  std::vector<ComponentId> relations_;
  std::unordered_map<Entity, document::ObjectId> ids_;
  std::unordered_set<const void*> shared_;
  std::pair<Entity, ComponentId> writing_;
  std::string loss_;
};

}  // namespace

document::Document capture(World& world, std::span<const ComponentId> resources) {
  return SceneCapture(world).run(resources);
}

Result<document::Document> capture_whole(World& world, std::span<const ComponentId> resources) {
  SceneCapture capture(world);
  document::Document document = capture.run(resources);
  if (const Status whole = capture.check(); !whole) return whole.error();
  return document;
}

}  // namespace vitrine::scene
