#pragma once

#include <vitrine/status.hpp>

#include <string>
#include <vector>

#include "engine/host/game.hpp"

namespace vitrine::host {

struct Arguments {
  GameOptions game;
  std::string screenshot;
  double patience = 5;  // seconds, after which a frame counts as a hang
  bool json = false;
  bool supervised = false;
  bool editor = false;
  bool packaged = false;
  bool check = false;  // Load everything, and run no frame.
  bool help = false;
  bool version = false;
};

// A program with a package's data beside it plays that game, and takes only a player's flags.
Result<Arguments> read_arguments(const std::vector<std::string>& words);
[[nodiscard]] std::string usage(bool packaged);

}  // namespace vitrine::host
