// A shared library with its own copy of Vitrine, as a game's plug-in would have.
#include <vitrine/ecs.hpp>

#include <string>

#if defined(_WIN32)
#define EXPORTED extern "C" __declspec(dllexport)
#else
#define EXPORTED extern "C" __attribute__((visibility("default")))
#endif

struct Shared {
  std::string text;
};

struct Disputed {
  double wider;
};

EXPORTED void spawn_shared(vitrine::World& world) {
  world.spawn(Shared{"a text from the library that is too long for the string's own room"});
  world.query<Shared>().par_each([&](Shared&) { world.spawn(); });
}

EXPORTED void spawn_disputed(vitrine::World& world) { world.spawn(Disputed{}); }

// It uses no type, which would keep it loaded too.
EXPORTED void add_counter(vitrine::Schedule& schedule, int& count) {
  schedule.add("count", [&count] { ++count; });
}

EXPORTED void add_observer(vitrine::World& world, vitrine::ComponentId tag, int& count) {
  world.on_add(tag, [&count](vitrine::Entity, void*) { ++count; });
}
