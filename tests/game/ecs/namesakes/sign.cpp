#include "game/ecs/namesakes/game.hpp"

namespace {

struct State {
  int words;
};

const bool added = add_part<State, &State::words>("sign");

}  // namespace
