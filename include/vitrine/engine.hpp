// All of the engine (docs/engine.md).
#if defined(VITRINE_GAME)
// Read again, after a precompiled copy.
#include <vitrine/detail/source_file.hpp>
#else

#include <vitrine/engine/app.hpp>
#include <vitrine/engine/collision.hpp>
#include <vitrine/engine/debug_draw.hpp>
#include <vitrine/engine/graphics.hpp>
#include <vitrine/engine/input.hpp>
#include <vitrine/engine/log.hpp>
#include <vitrine/engine/loop.hpp>
#include <vitrine/engine/math.hpp>
#include <vitrine/engine/picking.hpp>
#include <vitrine/engine/random.hpp>
#include <vitrine/engine/scene.hpp>
#include <vitrine/engine/sound.hpp>
#include <vitrine/engine/sprites.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/engine/widgets.hpp>
#include <vitrine/vitrine.hpp>

#if defined(_WIN32)
#define VITRINE_GAME_EXPORT __declspec(dllexport)
#else
#define VITRINE_GAME_EXPORT __attribute__((visibility("default")))
#endif

// A game library's one entry point: `VITRINE_GAME(game) { game.schedule().add(...); }`. It runs
// again after each reload, so spawn entities in a "startup" system, not here.
#define VITRINE_GAME(game) \
  extern "C" VITRINE_GAME_EXPORT void vitrine_game([[maybe_unused]] ::vitrine::Engine& game)

#endif
