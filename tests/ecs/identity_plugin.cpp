// A shared library with its own copy of Vitrine, as a game's plug-in would have.
#include <vitrine/ecs.hpp>

#include <string>

struct Shared {
  std::string text;
};

struct Disputed {
  double wider;
};

extern "C" __attribute__((visibility("default"))) void spawn_shared(vitrine::World& world) {
  world.spawn(Shared{"a text from the library that is too long for the string's own room"});
  world.query<Shared>().par_each([&](Shared&) { world.spawn(); });
}

extern "C" __attribute__((visibility("default"))) void spawn_disputed(vitrine::World& world) {
  world.spawn(Disputed{});
}
