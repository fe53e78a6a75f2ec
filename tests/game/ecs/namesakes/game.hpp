// Each part of this game has a type called State.
#pragma once

#include <vitrine/ecs.hpp>

#include <map>
#include <string>

struct Part {
  void (*set)(vitrine::World&, int value);
  std::string (*show)(vitrine::World&);
};

std::map<std::string, Part>& parts();

// As a component and as a resource. Shown as "-" for each that is missing.
template <class T, auto Field>
bool add_part(const char* name) {
  const auto set = [](vitrine::World& world, int value) {
    T state{};
    state.*Field = value;
    world.set(vitrine::Entity{0, 0}, state);
    world.set_resource(state);
  };
  const auto show = [](vitrine::World& world) {
    const T* component = world.try_get<T>(vitrine::Entity{0, 0});
    const T* resource = world.try_resource<T>();
    return (component != nullptr ? std::to_string(component->*Field) : "-") +
           (resource != nullptr ? std::to_string(resource->*Field) : "-");
  };
  return parts().emplace(name, Part{set, show}).second;
}
