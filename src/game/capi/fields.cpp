// Single fields by name, with the same paths and checks as the console's edits.
#include "game/capi/boundary.hpp"
#include "game/value/enumerators.hpp"
#include "game/value/field_path.hpp"

#include <vitrine/detail/engine_access.hpp>

#include <utility>

using namespace vitrine;
using namespace vitrine::capi;

namespace {

using Use = value::FieldPath::Use;

struct NamedField {
  NamedField(vitrine_world* handle, vitrine_entity entity, vitrine_component component,
             const char* field, Use use)
      : world(world_of(handle)),
        owner(holder(world, entity, component)),
        id(component),
        name(given(field, "field")),
        path(find_path(use)) {}

  [[nodiscard]] value::FieldPath find_path(Use use) const {
    Result<value::FieldPath> found = value::FieldPath::find(*info_of(world, id).type, name, use);
    if (!found) fail(found.error().message, VITRINE_NOT_FOUND);
    return *std::move(found);
  }

  [[noreturn]] void fail(const std::string& problem,
                         vitrine_status status = VITRINE_INVALID) const {
    refuse(std::string(info_of(world, id).name) + '.' + name + ": " + problem, status);
  }

  // Reading must not count as a change. The field may be a proxy, which lasts only for this call.
  template <class Look>
  void get(Look look) const {
    const void* component = std::as_const(world).try_get(owner, ComponentId{id});
    if (component == nullptr) refuse_absent(world, owner, id);
    if (!path.visit(component, look))
      fail("a vector on the way is too short, or an optional is empty", VITRINE_NOT_FOUND);
  }

  void set(const value::Scalar& wanted) const {
    value::FieldValues values;
    if (const Status fits = path.convert(wanted, values); !fits) fail(fits.error().message);
    get([](value::Live) {});
    void* component = world.try_get(owner, ComponentId{id});
    if (const Status done = path.write(component, values, 0); !done) fail(done.error().message);
    detail::bind_refs(world, ComponentId{id}, component);
  }

  void get_as(Kind wanted, void* out) const {
    if (!is_numeric(path.type().kind) && !path.is_length()) fail("it is not a number");
    Number number;
    get([&](value::Live field) {
      number = path.is_length() ? Number(field.length()) : field.number();
    });
    if (!value::store_number(wanted, number, given(out, "value")))
      fail(number_text(number) + " does not fit an int64_t");
  }

  [[nodiscard]] std::string_view text_of(value::Live field) const {
    if (const std::optional<std::string_view> text = field.text()) return *text;
    if (field.kind() != Kind::enumeration) fail("it is not a string");
    if (const EnumeratorInfo* named = enumerator_with(field.typed(), field.number()))
      return named->name;
    fail("its value " + number_text(field.number()) + " has no name");
  }

  World& world;
  Entity owner;
  vitrine_component id;
  const char* name;
  value::FieldPath path;
};

}  // namespace

vitrine_status vitrine_set_number(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component component, const char* field, double value) {
  return call(__func__,
              [&] { NamedField(world, entity, component, field, Use::write).set(value); });
}

vitrine_status vitrine_get_number(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component component, const char* field, double* value) {
  return call(__func__, [&] {
    NamedField(world, entity, component, field, Use::read).get_as(Kind::float64, value);
  });
}

vitrine_status vitrine_set_integer(vitrine_world* world, vitrine_entity entity,
                                   vitrine_component component, const char* field, int64_t value) {
  return call(__func__,
              [&] { NamedField(world, entity, component, field, Use::write).set(value); });
}

vitrine_status vitrine_get_integer(vitrine_world* world, vitrine_entity entity,
                                   vitrine_component component, const char* field, int64_t* value) {
  return call(__func__, [&] {
    NamedField(world, entity, component, field, Use::read).get_as(Kind::int64, value);
  });
}

vitrine_status vitrine_set_string(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component component, const char* field,
                                  const char* value) {
  return call(__func__, [&] {
    NamedField(world, entity, component, field, Use::write).set(std::string(given(value, "value")));
  });
}

vitrine_status vitrine_get_string(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component component, const char* field,
                                  const char** value) {
  return call(__func__, [&] {
    const NamedField named(world, entity, component, field, Use::read);
    named.get([&](value::Live text) { *given(value, "value") = lend(named.text_of(text)); });
  });
}

vitrine_status vitrine_set_entity(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component component, const char* field,
                                  vitrine_entity value) {
  return call(__func__, [&] {
    NamedField(world, entity, component, field, Use::write).set(Entity::from_bits(value));
  });
}

vitrine_status vitrine_get_entity(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component component, const char* field,
                                  vitrine_entity* value) {
  return call(__func__, [&] {
    const NamedField named(world, entity, component, field, Use::read);
    if (named.path.type().kind != Kind::entity) named.fail("it is not an entity");
    named.get([&](value::Live link) { *given(value, "value") = link.entity().bits(); });
  });
}
