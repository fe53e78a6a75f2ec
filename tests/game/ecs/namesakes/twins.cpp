// Two types that differ in nothing that a compiler shows.
#include "game/ecs/namesakes/game.hpp"

namespace {

bool add_twins() {
  {
    struct Twin {
      int value;
    };
    add_part<Twin, &Twin::value>("castor");
  }
  struct Twin {
    int value;
  };
  return add_part<Twin, &Twin::value>("pollux");
}

const bool added = add_twins();

}  // namespace
