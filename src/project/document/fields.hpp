// Between the text of a field and an object that reflection describes.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/status.hpp>
#include <vitrine/type_info.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "game/value/cursor.hpp"
#include "project/document/body.hpp"

namespace vitrine::document {

// The one field of a component that has no members of its own, such as an enum or a variant.
inline constexpr std::string_view whole_value = "value";

[[nodiscard]] inline bool has_members(const TypeInfo& type) {
  return type.kind == Kind::structure && type.form != Form::variant;
}

// How a file names the part of a component that a console's `path` leads to.
[[nodiscard]] inline std::string path_in_file(const TypeInfo& component, const std::string& path) {
  if (has_members(component)) return path;
  return std::string(whole_value) + (path.empty() || path[0] == '[' ? "" : ".") + path;
}

// The type that files write in its place: its proxy's, or else its own.
[[nodiscard]] inline const TypeInfo& written_type(const TypeInfo& type) {
  return type.proxy != nullptr ? written_type(*type.proxy) : type;
}

// Whether files hold values of this type.
[[nodiscard]] bool has_text(const TypeInfo& type);

// Whether it is `none`, in any number of brackets. Each pair is an optional that holds the rest.
[[nodiscard]] bool is_none(std::string_view value);

// What only the owner of the objects knows.
class FieldContext {
 public:
  virtual ~FieldContext() = default;

  virtual Entity entity_for(std::string_view /*id*/) { return {}; }
  // Empty if the entity is no object.
  virtual std::string id_of(Entity) { return {}; }

  // False if this shared object has been written before, so that it would come back as two.
  virtual bool claim(const void* /*shared*/) { return true; }
  // write_fields has left out the field at `path`, since its text would not bring it back.
  virtual void note_loss(std::string_view /*path*/, std::string_view /*why*/) {}
};

struct FieldOutcome {
  enum class Verdict {
    read,
    unknown,  // The type has no such field, or no field that the value names. The rest was read.
    wrong,
  };
  Verdict verdict = Verdict::read;
  std::string message;  // It does not name the field.
};

// An empty `path` is the whole object. `value` is canonical text. A list replaces the whole
// container; a tuple or {…} leaves the fields that it does not mention.
[[nodiscard]] FieldOutcome read_field(const TypeInfo& type, void* object, std::string_view path,
                                      std::string_view value, FieldContext& context);

// The value at `path`. Absent if there is none.
[[nodiscard]] value::Live find_field(const TypeInfo& type, const void* object,
                                     std::string_view path);

// The fields that turn `base` into `object`.
[[nodiscard]] std::vector<Field> write_fields(const TypeInfo& type, const void* object,
                                              const void* base, FieldContext& context);
[[nodiscard]] std::string value_text(value::Live value, FieldContext& context);

// The member of `type` that `path` starts with, by its present name; or else empty.
[[nodiscard]] std::string_view first_field(const TypeInfo& type, std::string_view path);

// The items of a canonical value in brackets, one at a time.
class Items {
 public:
  explicit Items(std::string_view value) : rest_(value.substr(1, value.size() - 2)) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  std::string_view next();

 private:
  std::string_view rest_;
};

}  // namespace vitrine::document
