// Worlds, entities, relations and the hierarchy.
#include "game/capi/boundary.hpp"

using namespace vitrine;
using namespace vitrine::capi;

namespace {

void list_entities(const Relatives& relatives, vitrine_entity* entities, std::size_t capacity,
                   std::size_t* count) {
  list(relatives, entities, capacity, count, [](Entity entity) { return entity.bits(); });
}

}  // namespace

vitrine_status vitrine_world_create(vitrine_world** world) {
  return call(__func__, [&] {
    given(world, "world");
    *world = new vitrine_world;
  });
}

vitrine_status vitrine_world_destroy(vitrine_world* world) {
  return call(__func__, [&] {
    if (world == nullptr) return;
    (void)world_outside_queries(world);
    for (vitrine_query* query : world->queries) {
      query->query.reset();
      query->owner = nullptr;
    }
    delete world;
  });
}

vitrine_status vitrine_entity_count(vitrine_world* world, size_t* count) {
  return call(__func__, [&] { *given(count, "count") = world_of(world).size(); });
}

vitrine_status vitrine_spawn(vitrine_world* world, vitrine_entity* entity) {
  return call(__func__, [&] {
    given(entity, "entity");
    *entity = world_of(world).spawn().bits();
  });
}

vitrine_status vitrine_destroy(vitrine_world* world, vitrine_entity entity) {
  return call(__func__, [&] {
    World& own = world_of(world);
    own.destroy(living(own, entity));
  });
}

vitrine_status vitrine_clone(vitrine_world* world, vitrine_entity original, vitrine_entity* copy) {
  return call(__func__, [&] {
    World& own = world_of(world);
    given(copy, "copy");
    *copy = own.clone(living(own, original)).bits();
  });
}

int32_t vitrine_alive(vitrine_world* world, vitrine_entity entity) {
  return world != nullptr && world->world.alive(Entity::from_bits(entity)) ? 1 : 0;
}

vitrine_status vitrine_unrelate(vitrine_world* world, vitrine_entity source,
                                vitrine_component relation, vitrine_entity target) {
  return call(__func__, [&] {
    World& own = world_of(world);
    own.unrelate(living(own, source), ComponentId{relation}, Entity::from_bits(target));
  });
}

vitrine_status vitrine_targets(vitrine_world* world, vitrine_entity source,
                               vitrine_component relation, vitrine_entity* targets, size_t capacity,
                               size_t* count) {
  return call(__func__, [&] {
    const World& own = world_of(world);
    list_entities(own.targets(living(own, source), relation_id(own, relation)), targets, capacity,
                  count);
  });
}

vitrine_status vitrine_sources(vitrine_world* world, vitrine_entity target,
                               vitrine_component relation, vitrine_entity* sources, size_t capacity,
                               size_t* count) {
  return call(__func__, [&] {
    const World& own = world_of(world);
    list_entities(own.sources(living(own, target), relation_id(own, relation)), sources, capacity,
                  count);
  });
}

vitrine_status vitrine_set_parent(vitrine_world* world, vitrine_entity child,
                                  vitrine_entity parent) {
  return call(__func__, [&] {
    World& own = world_of(world);
    const Entity above = parent == VITRINE_NO_ENTITY ? Entity{} : living(own, parent);
    require_pair(*world, own.set_parent(living(own, child), above));
  });
}

vitrine_status vitrine_get_parent(vitrine_world* world, vitrine_entity child,
                                  vitrine_entity* parent) {
  return call(__func__, [&] {
    const World& own = world_of(world);
    *given(parent, "parent") = own.parent(living(own, child)).bits();
  });
}

vitrine_status vitrine_children(vitrine_world* world, vitrine_entity parent,
                                vitrine_entity* children, size_t capacity, size_t* count) {
  return call(__func__, [&] {
    const World& own = world_of(world);
    list_entities(own.children(living(own, parent)), children, capacity, count);
  });
}

vitrine_status vitrine_set_name(vitrine_world* world, vitrine_entity entity, const char* name) {
  return call(__func__, [&] {
    World& own = world_of(world);
    own.set_name(living(own, entity), given(name, "name"));
  });
}

vitrine_status vitrine_get_name(vitrine_world* world, vitrine_entity entity, const char** name) {
  return call(__func__, [&] {
    const World& own = world_of(world);
    *given(name, "name") = lend(own.name(living(own, entity)));
  });
}

vitrine_status vitrine_find_entity(vitrine_world* world, const char* path, vitrine_entity* entity) {
  return call(__func__, [&] {
    const Entity found = world_of(world).find(given(path, "path"));
    *given(entity, "entity") = found.bits();
    if (!found) refuse("no entity has the path '" + std::string(path) + "'", VITRINE_NOT_FOUND);
  });
}
