#pragma once

#include <cstddef>

namespace vitrine::bench {

// A game that moves `count` entities up to 60 times a second. It ends when its input closes.
int run_moving_game(std::size_t count);

}  // namespace vitrine::bench
