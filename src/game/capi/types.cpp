#include "game/capi/boundary.hpp"

#include <vitrine/reflect.hpp>

using namespace vitrine;
using namespace vitrine::capi;

namespace {

const vitrine_type* handle_of(const TypeInfo* type) {
  return reinterpret_cast<const vitrine_type*>(type);
}

const TypeInfo& type_behind(const vitrine_type* type, const char* name) {
  return *reinterpret_cast<const TypeInfo*>(given(type, name));
}

void keep_type(vitrine_world* world, RuntimeType made, const vitrine_type** type) {
  given(type, "type");
  *type = handle_of(&given(world, "world")->types.emplace_front(std::move(made)).info());
}

template <class... Ts>
const TypeInfo* type_of_kind(std::int32_t kind) {
  for (const TypeInfo* type : {&type_of<Ts>()...}) {
    if (static_cast<std::int32_t>(type->kind) == kind) return type;
  }
  return nullptr;
}

static_assert(VITRINE_BOOL == int(Kind::boolean) && VITRINE_FLOAT == int(Kind::float32) &&
              VITRINE_VECTOR == int(Kind::vector));

}  // namespace

RuntimeType capi::make_struct(const char* name, const vitrine_field* fields, std::size_t count) {
  std::vector<RuntimeField> made;
  for (const vitrine_field* next = fields; made.size() < count;) {
    const vitrine_field& field = given_struct(next, "a field");
    FieldHints hints{.unit = field.unit != nullptr ? field.unit : "",
                     .tooltip = field.tooltip != nullptr ? field.tooltip : ""};
    if (!(field.min <= field.max)) refuse("a field's min is above its max");
    if (field.min != 0 || field.max != 0) {
      hints.min = field.min;
      hints.max = field.max;
    }
    made.push_back(
        {given(field.name, "a field's name"), &type_behind(field.type, "a field's type"), hints});
    next = reinterpret_cast<const vitrine_field*>(reinterpret_cast<const char*>(next) +
                                                  field.struct_size);
  }
  return require(RuntimeType::structure(given(name, "name"), made), VITRINE_INVALID);
}

const vitrine_type* vitrine_builtin_type(int32_t kind) {
  const TypeInfo* type = nullptr;
  call(__func__, [&] {
    type = type_of_kind<bool, char, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t,
                        uint64_t, float, double, Entity, std::string>(kind);
    if (type == nullptr) refuse("no built-in type has the kind " + std::to_string(kind));
  });
  return handle_of(type);
}

vitrine_status vitrine_struct_type(vitrine_world* world, const char* name,
                                   const vitrine_field* fields, size_t count,
                                   const vitrine_type** type) {
  return call(__func__, [&] { keep_type(world, make_struct(name, fields, count), type); });
}

vitrine_status vitrine_enum_type(vitrine_world* world, const char* name, const char* const* names,
                                 size_t count, const vitrine_type** type) {
  return call(__func__, [&] {
    std::vector<EnumeratorInfo> values;
    for (std::size_t i = 0; i < count; ++i) {
      values.push_back(
          {given(given(names, "names")[i], "one of the names"), static_cast<std::int64_t>(i)});
    }
    keep_type(world,
              require(RuntimeType::enumeration(given(name, "name"), values), VITRINE_INVALID),
              type);
  });
}

vitrine_status vitrine_array_type(vitrine_world* world, const vitrine_type* element, size_t length,
                                  const vitrine_type** type) {
  return call(__func__, [&] {
    keep_type(world,
              require(RuntimeType::array(type_behind(element, "element"), length), VITRINE_INVALID),
              type);
  });
}

vitrine_status vitrine_vector_type(vitrine_world* world, const vitrine_type* element,
                                   const vitrine_type** type) {
  return call(__func__, [&] {
    keep_type(world, require(RuntimeType::vector(type_behind(element, "element")), VITRINE_INVALID),
              type);
  });
}

vitrine_status vitrine_component_type(vitrine_world* world, vitrine_component component,
                                      const vitrine_type** type) {
  return call(__func__,
              [&] { *given(type, "type") = handle_of(info_of(world_of(world), component).type); });
}

vitrine_status vitrine_describe_type(const vitrine_type* type, vitrine_type_info* info) {
  return call(__func__, [&] {
    const TypeInfo& own = type_behind(type, "type");
    *info = {given_struct(info, "info").struct_size,
             lend(own.name),
             static_cast<int32_t>(own.kind),
             own.trivial ? 1 : 0,
             own.empty ? 0 : own.size,
             own.fields.size(),
             handle_of(own.element),
             own.count};
  });
}

vitrine_status vitrine_describe_field(const vitrine_type* type, size_t index, const char** name,
                                      size_t* offset, const vitrine_type** field_type) {
  return call(__func__, [&] {
    const TypeInfo& own = type_behind(type, "type");
    if (index >= own.fields.size()) {
      refuse(std::string(own.name) + " has no field number " + std::to_string(index),
             VITRINE_NOT_FOUND);
    }
    *given(name, "name") = lend(own.fields[index].name);
    *given(offset, "offset") = own.fields[index].offset;
    *given(field_type, "field_type") = handle_of(own.fields[index].type);
  });
}
