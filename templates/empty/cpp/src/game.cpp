#include <vitrine/engine.hpp>

using namespace vitrine;

// A plain struct is a component. scenes/main.scene gives this one to the cube.
struct Spin {
  float speed = 45;
};

VITRINE_GAME(game) {
  game.schedule().add("spin", [](Transform& transform, const Spin& spin, Time time) {
    transform.rotation.y += spin.speed * time.delta;
  });
}
