#include "editor/model/console_edits.hpp"

#include "base/text/text.hpp"
#include "editor/model/component_lists.hpp"
#include "game/value/field_path.hpp"
#include "project/document/fields.hpp"

namespace vitrine::editing {
namespace {

Result<ObjectId> object_of(const Scene& scene, const EntityMap& entities, Entity entity) {
  ObjectId id = entities.id(entity);
  if (entity && !scene.exists(id))
    return Error{to_string(entity) + " is not an object of this scene"};
  return id;
}

Result<std::string> text_of(const Scene& scene, const EntityMap& entities,
                            const wire::FieldValue& value) {
  if (const std::optional<Number> number = value::number_in(value)) return number_text(*number);
  if (const auto* text = std::get_if<std::string>(&value)) return text::quote(*text);
  const Result<ObjectId> id = object_of(scene, entities, std::get<Entity>(value));
  if (!id) return id.error();
  return id->empty() ? "none" : "@" + *id;
}

Status set_one(Scene& scene, const EntityMap& entities, const ObjectId& id,
               const wire::SetField& edit, const wire::FieldValue& value) {
  const auto* name = std::get_if<std::string>(&value);
  if (name != nullptr && edit.component.name == type_of<EntityName>().name)
    return rename(scene, id, *name);
  const ComponentType* component = scene.catalog()->find(edit.component.name, edit.component.role);
  if (component == nullptr)
    return Error{edit.component.name + " is the engine's to keep, and cannot be set"};
  const Result<ObjectId> target = object_of(scene, entities, edit.component.target);
  if (!target) return target.error();
  const ComponentKey key{component->written, *target};
  if (!id.empty() && find_component(scene.components(id), key) == nullptr) return {};

  const std::string path = document::path_in_file(*component->type, edit.path);
  if (value::LivePath field(*component->type);
      field.follow(edit.path) && is_sequence(field.type()->kind)) {
    const Result<std::size_t> length = value::length_for(*field.type(), value);
    if (!length) return Error{key.type + "." + path + ": " + length.error().message};
    return resize_field(scene, {&id, 1}, key, path, *length);
  }
  const Result<std::string> text = text_of(scene, entities, value);
  return text ? set_field(scene, {&id, 1}, key, path, *text) : text.error();
}

}  // namespace

Status apply_console_edit(Scene& scene, const EntityMap& entities, const wire::SetField& edit,
                          Gesture gesture) {
  const bool resource = edit.component.role == Role::resource;
  const std::size_t count = resource ? 1 : edit.entities.size();
  if (edit.values.size() != 1 && edit.values.size() != count)
    return Error{"the edit needs one value, or one for each entity"};
  return scene.edit(wire::edit_label(edit), gesture, [&]() -> Status {
    for (std::size_t i = 0; i < count; ++i) {
      const ObjectId id = resource ? ObjectId{} : entities.id(edit.entities[i]);
      if (!resource && !scene.exists(id)) continue;
      Status done =
          set_one(scene, entities, id, edit, edit.values[edit.values.size() == 1 ? 0 : i]);
      if (!done) return done;
    }
    return {};
  });
}

}  // namespace vitrine::editing
