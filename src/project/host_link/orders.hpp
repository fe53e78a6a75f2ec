// The two messages by which a supervisor starts a game, hands it to another host, and ends it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace vitrine::host_link {

using Place = std::optional<std::array<int, 4>>;  // of the window: x, y, width and height

struct Order {
  enum class Kind : std::uint8_t {
    begin,     // From the World in `file`, or afresh if that is empty.
    attach,    // Dial the console. A game that began afresh has done so already.
    save,      // To `file`; then stand still.
    carry_on,  // after a save
    quit,      // as if the game had asked to
    leave,     // Another host has taken over.
  };

  Kind kind = Kind::begin;
  std::string file;
  Place place;
};

// A host sends all of it whenever a part changes.
struct Report {
  bool ready = false;     // The game's code is loaded, and waits for the order to begin.
  bool running = false;   // It has run a frame. A host with no game to begin says only this.
  bool finished = false;  // The game is over, so however the process ends, it is not brought back.
  double hung_for = 0;    // seconds; 0 while it makes progress
  std::string saved;      // the file of the last order to save
  std::string save_problem;
  Place place;
};

}  // namespace vitrine::host_link
