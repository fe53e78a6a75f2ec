// Each case must fail to compile, with the message that CMakeLists.txt names.
#include <vitrine/ecs.hpp>

struct Position {
  float x;
};

void misuse([[maybe_unused]] vitrine::World& world) {
#if defined(REPEATED_IN_SPAWN)
  world.spawn(Position{}, Position{});
#elif defined(REPEATED_IN_QUERY)
  (void)world.query<Position, const Position>();
#elif defined(WRITES_A_CONST_TERM)
  world.query<const Position>().each([](Position&) {});
#elif defined(SYSTEM_WITH_AUTO)
  vitrine::Schedule{}.add("any", [](auto&) {});
#endif
}
