// Everything flat: sprites, tile maps and text in the world, widgets on the screen, debug lines.
#pragma once

#include <vitrine/engine/debug_draw.hpp>
#include <vitrine/engine/sprites.hpp>
#include <vitrine/engine/widgets.hpp>
