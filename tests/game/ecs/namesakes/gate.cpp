#include "game/ecs/namesakes/game.hpp"

namespace {

struct GateState {
  static constexpr vitrine::ComponentOptions vitrine_options{.renamed_from = "(anonymous)::State"};
  int value;
};

const bool added = add_part<GateState, &GateState::value>("door");

}  // namespace
