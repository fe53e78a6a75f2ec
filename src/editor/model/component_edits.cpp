#include <charconv>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "editor/model/component_lists.hpp"
#include "game/value/field_path.hpp"
#include "project/document/fields.hpp"
#include "project/document/scanner.hpp"

namespace vitrine::editing {
namespace {

using document::Component;
using document::Field;
using Verdict = document::FieldOutcome::Verdict;

const ComponentType* type_for(const Scene& scene, Ids ids, const ComponentKey& key) {
  return scene.catalog()->find(key.type, role_of(ids.empty() ? "any" : ids[0], key.target));
}

ComponentKey as_written(const Scene& scene, Ids ids, const ComponentKey& key) {
  const ComponentType* type = type_for(scene, ids, key);
  return {type != nullptr ? type->written : key.type, key.target};
}

Error unknown_type(const ComponentKey& key) {
  return {key.type +
          " cannot be set in a scene: the game's code has no such type, or does not save it"};
}

bool is_about(const Component& component, const ComponentKey& key) {
  return component.type == key.type && component.target == key.target;
}

// Replaces the object's own lines about the component with the fewest by which it has it, or not.
void clear_own_lines(Scene& scene, const ObjectId& id, const ComponentKey& key, bool present) {
  Components own = scene.own_components(id);
  std::erase_if(own, [&](const Component& c) { return is_about(c, key); });
  const bool inherited = find_component(below_own(scene, id, own), key) != nullptr;
  if (present != inherited)
    own.push_back({.type = key.type, .target = key.target, .removal = !present});
  set_own_components(scene, id, std::move(own));
}

template <class F>
Status edit_each(Scene& scene, std::string label, Gesture gesture, Ids ids, F change) {
  return scene.edit(std::move(label), gesture, [&]() -> Status {
    for (const ObjectId& id : ids) {
      if (!id.empty() && !scene.exists(id)) return no_such_object(id);
      if (id.empty() && scene.is_prefab()) return Error{"a prefab cannot have resources"};
      if (Status changed = change(id); !changed) return changed;
    }
    return {};
  });
}

// Refuses to write a member anew if its lines say more than the editor's type can hold.
Status check_rewritable(const TypeInfo& type, std::string_view member, const Component& lines,
                        ObjectNumbers& ids) {
  const FieldInfo* field = value::find_named(type.fields, member);
  if (!value::holds(value::LiveType(field != nullptr ? *field->type : type),
                    [](value::LiveType part) { return part->may_hide_members; }))
    return {};
  const reflect::ScratchObject trial(type);
  for (const Field& line : lines.fields) {
    if (document::first_field(type, line.path) == member &&
        read_field(type, trial.get(), line.path, line.value, ids).verdict == Verdict::unknown)
      return Error{"it holds values that the editor cannot show; change it in the scene's file"};
  }
  return {};
}

// An edit of one key may have made it equal to another.
Status check_readable(const TypeInfo& type, const std::vector<Field>& fields, ObjectNumbers& ids) {
  const reflect::ScratchObject trial(type);
  for (const Field& field : fields) {
    const auto outcome = read_field(type, trial.get(), field.path, field.value, ids);
    if (outcome.verdict != Verdict::read) return Error{outcome.message};
  }
  return {};
}

// Gives the last element of a set or a map a key that no other has, if there is an obvious one.
void choose_free_key(value::Live container) {
  const auto elements = container.elements();
  const auto key_at = [&](std::size_t at) { return value::key_of(container.type(), elements[at]); };
  const std::size_t last = elements.size() - 1;
  const auto is_taken = [&] {
    for (std::size_t at = 0; at < last; ++at) {
      if (std::is_eq(value::compare(key_at(at), key_at(last)))) return true;
    }
    return false;
  };
  value::Live part = key_at(last);
  while (document::has_members(part.type()) && part.child(0)) part = part.child(0);
  const auto names = part.type().enumerators;
  document::FieldContext none;
  for (std::size_t tried = 0; tried <= last && is_taken(); ++tried) {
    std::string text = std::to_string(tried);
    if (part.kind() == Kind::string) text = text::quote("key " + std::to_string(tried + 1));
    if (part.kind() == Kind::boolean) text = tried == 0 ? "false" : "true";
    if (!names.empty()) text = text::quote(names[tried % names.size()].name);
    static_cast<void>(read_field(part.type(), part.object(), {}, text, none));
  }
}

Status set_text(const TypeInfo& type, void* object, std::string_view path, std::string_view text,
                ObjectNumbers& numbers) {
  const auto outcome = read_field(type, object, path, text, numbers);
  return outcome.verdict == Verdict::read ? Status{} : Error{outcome.message};
}

// Lets change(object, ids) alter the component, and writes anew the lines of the member that `path`
// starts with, or of every member for an empty path. Other lines stay as they were typed.
template <class F>
Status change_value(Scene& scene, const ObjectId& id, const TypeInfo& type, const ComponentKey& key,
                    std::string_view path, F change) {
  Components own = scene.own_components(id);
  Components below = below_own(scene, id, own);
  const Component* inherited = find_component(below, key);
  if (inherited == nullptr && find_component(own, key) == nullptr && !id.empty()) return {};
  ObjectNumbers ids;
  const LoadedValue base(type, inherited, ids);
  const bool is_inherited = inherited != nullptr;
  Component& lines = require_component(own, key);
  overlay(below, {lines});
  const Component* all = find_component(below, key);
  const std::string_view member = document::first_field(type, path);
  if (all != nullptr && !member.empty()) {
    if (Status whole = check_rewritable(type, member, *all, ids); !whole) return whole;
  }
  const LoadedValue value(type, all, ids);
  if (Status changed = change(value.get(), ids); !changed) return changed;

  const auto is_rewritten = [&](const Field& field) {
    const std::string_view first = document::first_field(type, field.path);
    return !first.empty() && (path.empty() || first == member);
  };
  std::vector<Field> fields = write_fields(type, value.get(), base.get(), ids);
  std::erase_if(fields, std::not_fn(is_rewritten));
  if (Status readable = check_readable(type, fields, ids); !readable) return readable;
  const auto is_unknown = [&](const Field& field) {
    return read_field(type, value.get(), field.path, field.value, ids).verdict ==
               Verdict::unknown &&
           !document::find_field(type, value.get(), field.path);
  };
  for (Field& old : lines.fields) {
    if (Field* same = first_with(fields, &Field::path, old.path)) {
      same->comment = std::move(old.comment);
    } else if (!is_rewritten(old) || is_unknown(old)) {
      fields.push_back(std::move(old));
    }
  }
  lines.fields = std::move(fields);
  if (is_inherited && lines.fields.empty() && lines.comment.empty())
    own.erase(own.begin() + (&lines - own.data()));
  set_own_components(scene, id, std::move(own));
  return {};
}

template <class F>
Status change_field(Scene& scene, Ids ids, const ComponentKey& key, std::string_view path,
                    Gesture gesture, F change) {
  const ComponentType* type = type_for(scene, ids, key);
  if (type == nullptr) return unknown_type(key);
  const std::string name = type->written + (path.empty() ? "" : ".") + std::string(path);
  return edit_each(scene, "Set " + name, gesture, ids, [&](const ObjectId& id) -> Status {
    scene.check_afterwards(id, type->written, key.target);
    const Status changed = change_value(
        scene, id, *type->type, {type->written, key.target}, path,
        [&](void* object, ObjectNumbers& numbers) { return change(*type->type, object, numbers); });
    return changed ? Status{} : Error{name + ": " + changed.error().message};
  });
}

// What is added to a set or a map gets a key that is free.
Status resize_list(value::Live list, std::size_t count) {
  while (has_unique_keys(list.type().form) && list.length() < count &&
         list.resize(list.length() + 1))
    choose_free_key(list);
  return list.resize(count) ? Status{} : Error{"its elements have no default value"};
}

// Each object's list gets the length that new_length gives for its own.
template <class F>
Status change_length(Scene& scene, Ids ids, const ComponentKey& key, std::string_view path,
                     F new_length) {
  return change_field(scene, ids, key, path, 0,
                      [&](const TypeInfo& whole, void* object, ObjectNumbers&) -> Status {
                        const value::Live list = document::find_field(whole, object, path);
                        if (!list || list.kind() != Kind::vector) return Error{"it is not a list"};
                        return resize_list(list, new_length(list.length()));
                      });
}

Result<std::string> canonical_value(std::string_view typed) {
  document::Scanner scanner(typed, "");
  std::string value;
  if (scanner.value(value) && (!scanner.next_line() || scanner.fail_expecting("one value")))
    return value;
  const std::string message = scanner.error().message;
  return Error{message.substr(message.find(' ') + 1)};
}

}  // namespace

LoadedValue::LoadedValue(const TypeInfo& type, const Component* lines, ObjectNumbers& numbers)
    : ScratchObject(type) {
  if (lines == nullptr) return;
  for (const Field& field : lines->fields)
    static_cast<void>(read_field(type, get(), field.path, field.value, numbers));
}

std::optional<std::string> value_at(const TypeInfo& whole, const Component* lines,
                                    std::string_view path) {
  ObjectNumbers numbers;
  const LoadedValue value(whole, lines, numbers);
  const value::Live field = document::find_field(whole, value.get(), path);
  return field ? std::optional(value_text(field, numbers)) : std::nullopt;
}

std::optional<ElementPlace> element_around(const TypeInfo& whole, std::string_view path) {
  for (std::size_t open = path.size(); open != 0;) {
    open = path.rfind('[', open - 1);
    if (open == path.npos) break;
    ElementPlace place{std::string(path.substr(0, open))};
    value::LivePath way(whole);
    if (!way.follow(place.list) || way.type()->kind != Kind::vector) continue;
    place.list = document::path_in_file(whole, place.list);
    std::from_chars(path.data() + open + 1, path.data() + path.size(), place.index);
    return place;
  }
  return std::nullopt;
}

Components below_own(const Scene& scene, const ObjectId& id, const Components& own) {
  Components below = scene.inherited(id);
  for (const Component& component : own) {
    if (component.removal) overlay(below, {component});
  }
  return below;
}

const Component* find_component(const Components& components, const ComponentKey& key) {
  return first_where(components,
                     [&](const Component& c) { return !c.removal && is_about(c, key); });
}

Component& require_component(Components& components, const ComponentKey& key) {
  if (const Component* found = find_component(components, key))
    return components[found - components.data()];
  return components.emplace_back(Component{.type = key.type, .target = key.target});
}

void set_own_components(Scene& scene, const ObjectId& id, Components components) {
  document::Object object = scene.own_object(id);
  object.body = encode(std::move(components));
  scene.put(std::move(object));
}

void remove_type(Scene& scene, const ObjectId& id, const std::string& type) {
  for (const Component& had : scene.components(id)) {
    if (had.type == type) clear_own_lines(scene, id, {had.type, had.target}, false);
  }
}

Error no_such_object(std::string_view id) { return {"there is no object " + std::string(id)}; }

Status add_component(Scene& scene, Ids ids, const ComponentKey& key) {
  const ComponentType* type = type_for(scene, ids, key);
  if (type == nullptr) return unknown_type(key);
  if (!key.target.empty() && !scene.exists(key.target)) return no_such_object(key.target);
  const ComponentKey written{type->written, key.target};
  return edit_each(scene, "Add " + written.type, 0, ids, [&](const ObjectId& id) -> Status {
    if (find_component(scene.components(id), written) != nullptr) return {};
    if (type->exclusive && !written.target.empty()) remove_type(scene, id, written.type);
    clear_own_lines(scene, id, written, true);
    return {};
  });
}

Status remove_component(Scene& scene, Ids ids, const ComponentKey& key) {
  const ComponentKey written = as_written(scene, ids, key);
  return edit_each(scene, "Remove " + written.type, 0, ids, [&](const ObjectId& id) -> Status {
    if (find_component(scene.components(id), written) != nullptr)
      clear_own_lines(scene, id, written, false);
    return {};
  });
}

Status reset_component(Scene& scene, Ids ids, const ComponentKey& key) {
  const ComponentKey written = as_written(scene, ids, key);
  return edit_each(scene, "Reset " + written.type, 0, ids, [&](const ObjectId& id) -> Status {
    if (find_component(scene.own_components(id), written) != nullptr)
      clear_own_lines(scene, id, written, true);
    return {};
  });
}

Status set_field(Scene& scene, Ids ids, const ComponentKey& key, std::string_view path,
                 std::string_view value, Gesture gesture) {
  const Result<std::string> text = canonical_value(value);
  return change_field(scene, ids, key, path, gesture,
                      [&](const TypeInfo& type, void* object, ObjectNumbers& numbers) -> Status {
                        if (!text) return text.error();
                        return set_text(type, object, path, *text, numbers);
                      });
}

Status resize_field(Scene& scene, Ids ids, const ComponentKey& key, std::string_view path,
                    std::size_t length, Gesture gesture) {
  return change_field(
      scene, ids, key, path, gesture,
      [&](const TypeInfo& whole, void* object, ObjectNumbers& numbers) -> Status {
        const value::Live list = document::find_field(whole, object, path);
        if (!list || !is_sequence(list.kind())) return Error{"it is not a list"};
        const Result<std::size_t> count = value::length_for(list.type(), std::uint64_t{length});
        if (!count) return count.error();
        if (list.type().form == Form::alternative) {
          const std::size_t dot = path.rfind('.');
          if (*count == 0 || list.length() != 0) return value::set_length(list, *count);
          return set_text(whole, object, path.substr(0, dot), path.substr(dot + 1), numbers);
        }
        return resize_list(list, *count);
      });
}

Status add_element(Scene& scene, Ids ids, const ComponentKey& key, std::string_view path) {
  return change_length(scene, ids, key, path, [](std::size_t length) { return length + 1; });
}

Status remove_last_element(Scene& scene, Ids ids, const ComponentKey& key, std::string_view path) {
  return change_length(scene, ids, key, path,
                       [](std::size_t length) { return length != 0 ? length - 1 : 0; });
}

Status remove_element(Scene& scene, Ids ids, const ComponentKey& key, std::string_view path,
                      std::size_t index) {
  return change_field(scene, ids, key, path, 0,
                      [&](const TypeInfo& whole, void* object, ObjectNumbers& numbers) -> Status {
                        const value::Live list = document::find_field(whole, object, path);
                        if (!list || list.kind() != Kind::vector) return Error{"it is not a list"};
                        if (index >= list.length())
                          return Error{"it has no element " + std::to_string(index)};
                        const std::string text = value_text(list, numbers);
                        std::vector<std::string> kept;
                        std::size_t at = 0;
                        for (document::Items items(text); !items.done(); ++at) {
                          if (const std::string_view item = items.next(); at != index)
                            kept.emplace_back(item);
                        }
                        return set_text(whole, object, path, "[" + text::join(kept, ", ") + "]",
                                        numbers);
                      });
}

std::string transform_name(const Scene& scene) {
  const ComponentType* type = scene.catalog()->find(type_of<Transform>().name);
  return type != nullptr ? type->written : "Transform";
}

std::optional<Transform> local_transform(const Scene& scene, const ObjectId& id) {
  if (id.empty()) return std::nullopt;
  Components all = scene.components(id);
  const Component* lines = find_component(all, {transform_name(scene)});
  if (lines == nullptr) return std::nullopt;
  ObjectNumbers ids;
  return *static_cast<Transform*>(LoadedValue(type_of<Transform>(), lines, ids).get());
}

Mat4 world_matrix(const Scene& scene, const ObjectId& id) {
  GlobalTransform world;
  for (auto node = scene.node(id); node; node = scene.node(node->parent)) {
    if (const std::optional<Transform> local = local_transform(scene, node->id))
      world = GlobalTransform::of(*local) * world;
  }
  return world.matrix();
}

Status set_transform(Scene& scene, const ObjectId& id, const Transform& local, Gesture gesture) {
  const ComponentKey key{transform_name(scene)};
  return scene.edit("Transform", gesture, [&] {
    if (Status added = add_component(scene, {&id, 1}, key); !added) return added;
    return change_value(scene, id, type_of<Transform>(), key, {},
                        [&](void* object, ObjectNumbers&) {
                          *static_cast<Transform*>(object) = local;
                          return Status{};
                        });
  });
}

}  // namespace vitrine::editing
