// What the scenes need from a design.
#pragma once

#include "rules.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace vitrine {
class World;
}

namespace study {

// A circle like the player, unless the design takes mixed shapes.
struct Enemy {
  Vec2 at{0};
  float radius = body_radius;
  Vec2 rectangle{0};  // Its size, if it is one.
  float degrees = 0;
  bool is_static = false;
};

// The player is body 0, and the others count up as they are added.
using BodyPair = std::pair<std::uint32_t, std::uint32_t>;

// Starts with the player alone. A frame is prepare, collide, clean_up and end_frame, of which the
// middle two are the physics time.
class Simulation {
 public:
  virtual ~Simulation() = default;

  virtual void add(const Enemy& enemy) = 0;
  virtual void prepare() = 0;  // Steers, marks what is visible and empties the grid.
  virtual void collide() = 0;  // Moves, detects, resolves and publishes.
  virtual void clean_up() = 0;
  virtual void end_frame() {}

  [[nodiscard]] virtual std::vector<Vec2> positions() = 0;
  // What gameplay would see before clean_up: each contact once from either side.
  [[nodiscard]] virtual std::vector<BodyPair> contacts() = 0;
  // Those of the design itself, without steering and moving.
  [[nodiscard]] virtual std::size_t systems() const { return 0; }
  [[nodiscard]] virtual vitrine::World* world() { return nullptr; }
};

struct Design {
  std::string_view name;
  std::string_view title;
  std::unique_ptr<Simulation> (*make)(const Rules& rules, unsigned threads);
  bool is_engine = false;  // Only that one takes threads and mixed shapes.
};

[[nodiscard]] std::span<const Design> designs();
// Null if there is none.
[[nodiscard]] const Design* find_design(std::string_view name);

}  // namespace study
