#include <vitrine/engine.hpp>

#include <cstdio>

VITRINE_GAME(game) {
  game.schedule().add("greet", [](vitrine::Time) { std::puts("a frame of the engine's game"); });
}
