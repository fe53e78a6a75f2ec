// Loaded by shop_game.cpp, as the host loads a game's library.
#include <vitrine/ecs.hpp>

class Awning {
  int stripes_ = 11;
};

extern "C" void add_awning(vitrine::World& world, vitrine::Entity entity) {
  world.set(entity, Awning());
}
