// Defining components, and their whole values as bytes.
#include "game/capi/boundary.hpp"

using namespace vitrine;
using namespace vitrine::capi;

namespace {

Role role_numbered(std::int32_t role) {
  if (role != VITRINE_COMPONENT && role != VITRINE_RELATION && role != VITRINE_RESOURCE) {
    refuse("no role has the number " + std::to_string(role));
  }
  return static_cast<Role>(role);
}

ComponentOptions options_flagged(std::uint32_t flags) {
  if (flags >= 2 * VITRINE_NOT_ROLLED_BACK) refuse("options.flags has an unknown flag");
  const auto has = [&](std::uint32_t flag) { return (flags & flag) != 0; };
  return {.storage = has(VITRINE_SPARSE) ? Storage::sparse : Storage::table,
          .saved = !has(VITRINE_NOT_SAVED),
          .exclusive = has(VITRINE_EXCLUSIVE),
          .symmetric = has(VITRINE_SYMMETRIC),
          .acyclic = has(VITRINE_ACYCLIC),
          .on_target_death = has(VITRINE_DIES_WITH_TARGET) ? OnTargetDeath::destroy_source
                                                           : OnTargetDeath::unrelate,
          .rolled_back = has(VITRINE_NOT_ROLLED_BACK) ? std::optional(false) : std::nullopt};
}

void check_bytes(const World& world, vitrine_component component, const void* bytes,
                 std::size_t size) {
  const ComponentInfo info = info_of(world, component);
  if (!info.type->trivial) {
    refuse(std::string(info.name) + " holds a string or a vector; get and set it field by field");
  }
  const std::size_t own = info.type->empty ? 0 : info.type->size;
  if (size != own) {
    refuse(std::string(info.name) + " has " + std::to_string(own) + " bytes, not " +
           std::to_string(size));
  }
  if (size != 0) given(bytes, "the value");
}

// The caller's bytes may lie at any address, and the World moves from what it is given.
class AlignedCopy {
 public:
  AlignedCopy(const void* bytes, std::size_t size) {
    if (size > sizeof small_) large_.resize(size / sizeof(std::max_align_t) + 1);
    if (size != 0) std::memcpy(data(), bytes, size);
  }
  [[nodiscard]] void* data() { return large_.empty() ? small_ : large_.data(); }

 private:
  std::max_align_t small_[8];
  std::vector<std::max_align_t> large_;
};

}  // namespace

vitrine_status vitrine_define(vitrine_world* world, const vitrine_component_options* options,
                              vitrine_component* component) {
  return call(__func__, [&] {
    const vitrine_component_options& wanted = given_struct(options, "options");
    given(component, "component");
    const Result<ComponentId> id =
        world_of(world).define(make_struct(wanted.name, wanted.fields, wanted.field_count),
                               options_flagged(wanted.flags), role_numbered(wanted.role));
    *component = static_cast<vitrine_component>(require(id, VITRINE_INVALID));
  });
}

vitrine_status vitrine_find_component(vitrine_world* world, const char* name, int32_t role,
                                      vitrine_component* component) {
  return call(__func__, [&] {
    const ComponentId id = world_of(world).find_component(given(name, "name"), role_numbered(role));
    *given(component, "component") = static_cast<vitrine_component>(id);
    if (id == ComponentId::none)
      refuse("nothing of that role is named '" + std::string(name) + "'", VITRINE_NOT_FOUND);
  });
}

vitrine_status vitrine_components(vitrine_world* world, vitrine_entity entity,
                                  vitrine_component* components, size_t capacity, size_t* count) {
  return call(__func__, [&] {
    const World& own = world_of(world);
    list(entity == VITRINE_NO_ENTITY ? own.components() : own.components(living(own, entity)),
         components, capacity, count,
         [](ComponentId id) { return static_cast<vitrine_component>(id); });
  });
}

vitrine_status vitrine_add(vitrine_world* world, vitrine_entity entity,
                           vitrine_component component) {
  return call(__func__, [&] {
    World& own = world_of(world);
    own.add(holder(own, entity, component), ComponentId{component});
  });
}

vitrine_status vitrine_remove(vitrine_world* world, vitrine_entity entity,
                              vitrine_component component) {
  return call(__func__, [&] {
    World& own = world_of(world);
    own.remove(holder(own, entity, component), ComponentId{component});
  });
}

int32_t vitrine_has(vitrine_world* world, vitrine_entity entity, vitrine_component component) {
  bool has = false;
  call(__func__, [&] {
    const World& own = world_of(world);
    has = own.has(holder(own, entity, component), ComponentId{component});
  });
  return has ? 1 : 0;
}

vitrine_status vitrine_set(vitrine_world* world, vitrine_entity entity, vitrine_component component,
                           const void* value, size_t size) {
  return call(__func__, [&] {
    World& own = world_of(world);
    const Entity owner = holder(own, entity, component);
    check_bytes(own, component, value, size);
    own.set_raw(owner, ComponentId{component}, AlignedCopy(value, size).data());
  });
}

vitrine_status vitrine_get(vitrine_world* world, vitrine_entity entity, vitrine_component component,
                           void* value, size_t size) {
  return call(__func__, [&] {
    const World& own = world_of(world);
    const Entity owner = holder(own, entity, component);
    check_bytes(own, component, value, size);
    const void* stored = own.try_get(owner, ComponentId{component});
    if (stored == nullptr) refuse_absent(own, owner, component);
    if (size != 0) std::memcpy(value, stored, size);
  });
}

vitrine_status vitrine_relate(vitrine_world* world, vitrine_entity source,
                              vitrine_component relation, vitrine_entity target, const void* data,
                              size_t size) {
  return call(__func__, [&] {
    World& own = world_of(world);
    if (data != nullptr || size != 0) check_bytes(own, relation, data, size);
    AlignedCopy copy(data, size);
    require_pair(*world, own.relate(living(own, source), relation_id(own, relation),
                                    living(own, target), size != 0 ? copy.data() : nullptr));
  });
}

vitrine_status vitrine_get_pair(vitrine_world* world, vitrine_entity source,
                                vitrine_component relation, vitrine_entity target, void* data,
                                size_t size) {
  return call(__func__, [&] {
    World& own = world_of(world);
    check_bytes(own, relation, data, size);
    const void* stored =
        own.relation(living(own, source), relation_id(own, relation), Entity::from_bits(target));
    if (stored == nullptr) refuse("there is no such pair", VITRINE_NOT_FOUND);
    if (size != 0) std::memcpy(data, stored, size);
  });
}
