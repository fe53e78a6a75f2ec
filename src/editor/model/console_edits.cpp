#include "editor/model/console_edits.hpp"

#include "base/text/text.hpp"
#include "editor/model/component_lists.hpp"
#include "game/value/field_path.hpp"
#include "project/document/fields.hpp"

namespace vitrine::editing {
namespace {

class EditTranslator {
 public:
  EditTranslator(Scene& scene, const EntityMap& entities, Gesture gesture)
      : scene_(scene), entities_(entities), gesture_(gesture) {}

  AppliedEdit applied;

  Status operator()(const wire::SetField& edit) {
    const bool resource = edit.component.role == Role::resource;
    const std::size_t count = resource ? 1 : edit.entities.size();
    if (edit.values.size() != 1 && edit.values.size() != count)
      return Error{"the edit needs one value, or one for each entity"};
    const bool renames = is<EntityName>(edit.component);
    const ComponentType* type = scene_.catalog()->find(edit.component.name, edit.component.role);
    const std::string name = type != nullptr ? type->written : edit.component.name;
    return scene_.edit(
        renames ? "Rename" : "Set " + name + (edit.path.empty() ? "" : ".") + edit.path, gesture_,
        [&]() -> Status {
          const Result<ComponentKey> key = key_of(edit.component);
          if (!key) return key.error();
          for (std::size_t i = 0; i < count; ++i) {
            const ObjectId id = resource ? ObjectId{} : entities_.id(edit.entities[i]);
            const bool suits =
                resource || (scene_.exists(id) && (type == nullptr || has(id, *key)));
            ++(suits ? applied.changed : applied.skipped);
            if (!suits) continue;
            const wire::FieldValue& value = edit.values[edit.values.size() == 1 ? 0 : i];
            const auto* text = std::get_if<std::string>(&value);
            Status done = renames && text != nullptr ? rename(scene_, id, *text)
                                                     : set(id, type, *key, edit.path, value);
            if (!done) return done;
          }
          return {};
        });
  }

  Status operator()(const wire::AddComponent& edit) {
    const Result<ComponentKey> key = key_of(edit.component);
    if (!key) return key.error();
    const std::vector<ObjectId> ids = holders(edit.entities, edit.component);
    if (is<ChildOf>(edit.component)) return reparent(scene_, ids, {.parent = key->target});
    return add_component(scene_, ids, *key);
  }

  Status operator()(const wire::RemoveComponent& edit) {
    const Result<ComponentKey> key = key_of(edit.component);
    if (!key) return key.error();
    const std::vector<ObjectId> ids = holders(edit.entities, edit.component);
    if (is<ChildOf>(edit.component)) return reparent(scene_, ids, {});
    const ComponentType* type = scene_.catalog()->find(key->type, edit.component.role);
    if (type == nullptr)
      return Error{key->type + " is the engine's to keep, and cannot be removed"};
    return scene_.edit("Remove " + type->written, gesture_, [&]() -> Status {
      for (const ObjectId& id : ids) {
        for (const document::Component& had : scene_.components(id)) {
          if (had.type != type->written || (!key->target.empty() && had.target != key->target))
            continue;
          if (Status gone = remove_component(scene_, {&id, 1}, {had.type, had.target}); !gone)
            return gone;
        }
      }
      return {};
    });
  }

  Status operator()(const wire::Spawn& edit) {
    NewObject object;
    for (const wire::ComponentName& component : edit.components) {
      const Result<ComponentKey> key = key_of(component);
      if (!key) return key.error();
      if (is<ChildOf>(component)) {
        object.parent = key->target;
      } else if (!is<EntityName>(component)) {
        object.components.push_back({key->type, key->target});
      }
    }
    const Result<ObjectId> id = create(scene_, std::move(object));
    if (!id) return id.error();
    applied = {.changed = 1, .created = {*id}};
    return {};
  }

  Status operator()(const wire::Clone& edit) {
    Result<std::vector<ObjectId>> copies = duplicate(scene_, holders(edit.entities, {}));
    if (!copies) return copies.error();
    applied.created = std::move(*copies);
    return {};
  }

  Status operator()(const wire::Destroy& edit) {
    return destroy(scene_, holders(edit.entities, {}));
  }
  Status operator()(const wire::Revert&) { return Error{"a scene has a history of its own"}; }

 private:
  template <class T>
  static bool is(const wire::ComponentName& component) {
    return component.name == type_of<T>().name;
  }

  bool has(const ObjectId& id, const ComponentKey& key) {
    Components all = scene_.components(id);
    return find_component(all, key) != nullptr;
  }

  std::vector<ObjectId> holders(const std::vector<Entity>& entities,
                                const wire::ComponentName& component) {
    std::vector<ObjectId> ids(component.role == Role::resource ? 1 : 0);
    for (const Entity entity : entities) {
      if (ObjectId id = entities_.id(entity); scene_.exists(id)) {
        ids.push_back(std::move(id));
      } else {
        ++applied.skipped;
      }
    }
    applied.changed = ids.size();
    return ids;
  }

  Result<ObjectId> object_of(Entity entity) {
    ObjectId id = entities_.id(entity);
    if (entity && !scene_.exists(id))
      return Error{to_string(entity) + " is not an object of this scene"};
    return id;
  }

  Result<ComponentKey> key_of(const wire::ComponentName& component) {
    const Result<ObjectId> target = object_of(component.target);
    if (!target) return target.error();
    const ComponentType* type = scene_.catalog()->find(component.name, component.role);
    return ComponentKey{type != nullptr ? type->written : component.name, *target};
  }

  Result<std::string> text_of(const wire::FieldValue& value) {
    if (const std::optional<Number> number = value::number_in(value)) return number_text(*number);
    if (const auto* text = std::get_if<std::string>(&value)) return text::quote(*text);
    const Result<ObjectId> id = object_of(std::get<Entity>(value));
    if (!id) return id.error();
    return id->empty() ? "none" : "@" + *id;
  }

  Status set(const ObjectId& id, const ComponentType* component, const ComponentKey& key,
             std::string path, const wire::FieldValue& value) {
    const Result<std::string> text = text_of(value);
    if (!text) return text.error();
    if (component == nullptr) return set_field(scene_, {&id, 1}, key, path, *text);
    value::LivePath field(*component->type);
    const bool is_length = field.follow(path) && is_sequence(field.type()->kind);
    if (component->type->kind != Kind::structure) path.insert(0, document::whole_value);
    if (!is_length) return set_field(scene_, {&id, 1}, key, path, *text);
    const Result<std::size_t> length = value::length_for(*field.type(), value);
    if (!length) return Error{key.type + "." + path + ": " + length.error().message};
    return resize_field(scene_, {&id, 1}, key, path, *length);
  }

  Scene& scene_;
  const EntityMap& entities_;
  Gesture gesture_;
};

}  // namespace

Result<AppliedEdit> apply_console_edit(Scene& scene, const EntityMap& entities,
                                       const wire::Edit& edit, Gesture gesture) {
  EditTranslator translator(scene, entities, gesture);
  if (const Status done = std::visit(translator, edit); !done) return done.error();
  return std::move(translator.applied);
}

}  // namespace vitrine::editing
