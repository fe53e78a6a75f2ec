// Single fields by name, with the same paths and checks as the console's edits.
#include "game/capi/boundary.hpp"
#include "game/probe/field_path.hpp"
#include "game/snapshot/stored_number.hpp"

#include <cstring>
#include <utility>

using namespace vitrine;
using namespace vitrine::capi;

namespace {

struct NamedField {
  NamedField(vitrine_world* handle, vitrine_entity entity, vitrine_component component,
             const char* field)
      : world(world_of(handle)),
        owner(holder(world, entity, component)),
        id(component),
        name(given(field, "field")),
        path(find_path()) {}

  [[nodiscard]] probing::FieldPath find_path() const {
    Result<probing::FieldPath> found = probing::FieldPath::find(*info_of(world, id).type, name);
    if (!found) fail(found.error().message, VITRINE_NOT_FOUND);
    return *std::move(found);
  }

  [[noreturn]] void fail(const std::string& problem,
                         vitrine_status status = VITRINE_INVALID) const {
    refuse(std::string(info_of(world, id).name) + '.' + name + ": " + problem, status);
  }

  [[nodiscard]] void* within(const void* component) const {
    if (component == nullptr) refuse_absent(world, owner, id);
    void* field = path.locate(const_cast<void*>(component));
    if (field == nullptr) fail("the vector is shorter than that", VITRINE_NOT_FOUND);
    return field;
  }

  // Reading must not count as a change.
  [[nodiscard]] const void* value() const {
    return within(std::as_const(world).try_get(owner, ComponentId{id}));
  }

  void set(const wire::FieldValue& wanted) const {
    probing::FieldValues values;
    if (const Status fits = path.convert(wanted, values); !fits) fail(fits.error().message);
    path.write(within(world.try_get(owner, ComponentId{id})), values, 0);
  }

  void get_as(Kind wanted, void* out) const {
    const TypeInfo& type = path.type();
    const Kind kind = type.kind == Kind::enumeration ? type.element->kind : type.kind;
    if (kind == Kind::string || kind == Kind::entity) fail("it is not a number");
    const auto number =
        path.is_length()
            ? detail::StoredNumber::from_bits(Kind::uint64, type.operations.size(type, value()))
            : detail::StoredNumber::read(kind, static_cast<const std::byte*>(value()));
    if (!number.write(wanted, static_cast<std::byte*>(given(out, "value")))) {
      fail(number.text() + " does not fit an int64_t");
    }
  }

  [[nodiscard]] std::string_view text() const {
    const TypeInfo& type = path.type();
    if (type.kind == Kind::string) return *static_cast<const std::string*>(value());
    if (type.kind != Kind::enumeration) fail("it is not a string");
    std::int64_t number = 0;
    get_as(Kind::int64, &number);
    for (const EnumeratorInfo& one : type.enumerators) {
      if (one.value == number) return one.name;
    }
    fail("its value " + std::to_string(number) + " has no name");
  }

  World& world;
  Entity owner;
  vitrine_component id;
  const char* name;
  probing::FieldPath path;
};

}  // namespace

vitrine_status vitrine_set_number(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component component, const char* field, double value) {
  return call(__func__, [&] { NamedField(world, entity, component, field).set(value); });
}

vitrine_status vitrine_get_number(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component component, const char* field, double* value) {
  return call(__func__,
              [&] { NamedField(world, entity, component, field).get_as(Kind::float64, value); });
}

vitrine_status vitrine_set_integer(vitrine_world* world, vitrine_entity entity,
                                   vitrine_component component, const char* field, int64_t value) {
  return call(__func__, [&] { NamedField(world, entity, component, field).set(value); });
}

vitrine_status vitrine_get_integer(vitrine_world* world, vitrine_entity entity,
                                   vitrine_component component, const char* field, int64_t* value) {
  return call(__func__,
              [&] { NamedField(world, entity, component, field).get_as(Kind::int64, value); });
}

vitrine_status vitrine_set_string(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component component, const char* field,
                                  const char* value) {
  return call(__func__, [&] {
    NamedField(world, entity, component, field).set(std::string(given(value, "value")));
  });
}

vitrine_status vitrine_get_string(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component component, const char* field,
                                  const char** value) {
  return call(__func__, [&] {
    *given(value, "value") = lend(NamedField(world, entity, component, field).text());
  });
}

vitrine_status vitrine_set_entity(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component component, const char* field,
                                  vitrine_entity value) {
  return call(__func__,
              [&] { NamedField(world, entity, component, field).set(Entity::from_bits(value)); });
}

vitrine_status vitrine_get_entity(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component component, const char* field,
                                  vitrine_entity* value) {
  return call(__func__, [&] {
    const NamedField named(world, entity, component, field);
    if (named.path.type().kind != Kind::entity) named.fail("it is not an entity");
    Entity stored;  // A type from a file may have it at any offset.
    std::memcpy(&stored, named.value(), sizeof stored);
    *given(value, "value") = stored.bits();
  });
}
