#include "game/ecs/namesakes/game.hpp"

namespace {

struct State {
  int value;
};

const bool added = add_part<State, &State::value>("chest");

}  // namespace
