#include "game/capi/boundary.hpp"

#include <cstdio>
#include <new>
#include <utility>

namespace vitrine::capi {
namespace {

thread_local char last_error[1024];  // Telling of a lack of memory must take none.
thread_local std::string noted_misuse;

vitrine_status fail_call(const char* name, vitrine_status status, const char* message) {
  std::snprintf(last_error, sizeof last_error, "%s: %s", name, message);
  return status;
}

}  // namespace

void note_misuse(std::string_view message) {
  if (noted_misuse.empty()) noted_misuse = message;
}

void throw_misuse(std::string_view message) { refuse(std::string(message)); }

void refuse(std::string message, vitrine_status status) {
  throw Refusal{status, std::move(message)};
}

vitrine_status run_call(const char* name, void (*run)(void*), void* body) noexcept {
  // A query's function makes calls within a call.
  std::string outer = std::exchange(noted_misuse, {});
  vitrine_status status = VITRINE_OK;
  try {
    run(body);
    if (!noted_misuse.empty()) status = fail_call(name, VITRINE_INVALID, noted_misuse.c_str());
  } catch (const Refusal& refusal) {
    status = fail_call(name, refusal.status, refusal.message.c_str());
  } catch (const std::bad_alloc&) {
    status = fail_call(name, VITRINE_NO_MEMORY, "there is not enough memory");
  } catch (const std::exception& error) {
    status = fail_call(name, VITRINE_FAILED, error.what());
  } catch (...) {
    status = fail_call(name, VITRINE_FAILED, "an exception was thrown");
  }
  noted_misuse = std::move(outer);
  return status;
}

const char* lend(std::string_view text) {
  thread_local std::string lent;
  return lent.assign(text).c_str();
}

void check_struct(const void* start, std::size_t known_size, const char* name) {
  constexpr std::size_t largest_size = 4096;
  const std::size_t size = *static_cast<const std::size_t*>(start);
  if (size < known_size || size > largest_size || size % alignof(std::size_t) != 0) {
    refuse("the struct_size of " + std::string(name) + " is " + std::to_string(size) +
           "; set it to the sizeof the struct");
  }
  const auto* bytes = static_cast<const char*>(start);
  if (std::any_of(bytes + known_size, bytes + size, [](char byte) { return byte != 0; })) {
    refuse(std::string(name) + " sets a field that only a later version of Vitrine has");
  }
}

World& world_of(vitrine_world* world) { return given(world, "world")->world; }

World& world_outside_queries(vitrine_world* world) {
  if (given(world, "world")->running_queries != 0) refuse("a query is running; call this after it");
  return world->world;
}

void require_pair(const vitrine_world& world, bool will_hold) {
  if (!will_hold && world.running_queries != 0)
    refuse("it would make a cycle, or one of the two entities is about to be destroyed");
}

void require_no_scope(const vitrine_world& world) {
  if (!world.scopes.empty()) refuse("a scope is open; call vitrine_end_scope first");
}

Entity living(const World& world, vitrine_entity entity) {
  const Entity handle = Entity::from_bits(entity);
  if (!world.exists(handle))
    refuse("entity " + to_string(handle) + " is not alive", VITRINE_NOT_FOUND);
  return handle;
}

ComponentInfo info_of(const World& world, vitrine_component component) {
  const ComponentInfo info = world.info(ComponentId{component});
  if (info.type == nullptr)
    refuse("this World has no component with the id " + std::to_string(component));
  return info;
}

ComponentId relation_id(const World& world, vitrine_component relation) {
  const ComponentInfo info = info_of(world, relation);
  if (info.role != Role::relation) refuse(std::string(info.name) + " is not a relation");
  return ComponentId{relation};
}

Entity holder(const World& world, vitrine_entity entity, vitrine_component component) {
  const ComponentInfo info = info_of(world, component);
  if (info.role == Role::resource) return {};
  if (info.role != Role::component && info.role != Role::tag) {
    refuse(std::string(info.name) + " is not a component; for a relation, use the calls for pairs");
  }
  return living(world, entity);
}

void refuse_absent(const World& world, Entity entity, vitrine_component component) {
  refuse((entity ? "entity " + to_string(entity) : "the World") + " has no " +
             std::string(info_of(world, component).name),
         VITRINE_NOT_FOUND);
}

}  // namespace vitrine::capi

uint32_t vitrine_api_version() { return VITRINE_API_VERSION; }
const char* vitrine_version() { return VITRINE_VERSION_STRING; }
const char* vitrine_last_error() { return vitrine::capi::last_error; }
