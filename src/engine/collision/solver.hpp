// One step of collision: finds the contacts, pushes bodies apart, and publishes CollidedWith.
//
// Each push sees the ones before it, which keeps a dense crowd calm. To do that on many threads
// with one result, the sorted bodies are cut into fixed blocks. Nearly all pairs of a block reach
// no further than the next, so all even blocks can be solved at once, and then all odd ones.
#pragma once

#include "engine/collision/pairs.hpp"
#include "engine/collision/publisher.hpp"

#include <vitrine/engine/collision.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace vitrine::collision {

class Solver {
 public:
  using Warn = std::function<void(const std::string&)>;

  Solver(Executor* executor, InstructionSet widest, Warn warn = {});

  CollisionStats step(World& world, const CollisionSettings& settings);

 private:
  // Counted from the start of a block.
  struct NearPlaces {
    std::uint16_t first;
    std::uint16_t second;
  };

  // The pairs that push, by the block of their first body.
  struct alignas(64) Block {
    std::vector<NearPlaces> plain;  // Plain bodies, the second in this block or the next.
    std::vector<Places> shaped;     // As near, but with a box.
    std::vector<Places> far;        // All others of two moving bodies.
    std::vector<Places> with_fixed;
    std::vector<Contact> contacts;
    std::size_t found = 0;
    bool cut_short = false;
  };

  void warn_of_limits();
  void detect(const PairSearch& search, std::uint32_t number);
  // Notes the contact if it is to be published, and tells whether the two push each other.
  bool meet(std::uint32_t first, const Grid& grid, std::uint32_t second, Block& block) const;
  void resolve(float push);
  void push_near(std::size_t number, float push);
  void push_pair(Places pair, float push);
  [[nodiscard]] Solid pushed_solid(std::uint32_t place) const;
  void move(std::uint32_t place, Vec3 by);
  void move_entities(World& world);

  Executor* executor_;
  InstructionSet instruction_set_;
  Warn warn_;
  bool warned_of_pile_ = false;
  bool warned_of_ignored_ = false;
  Bodies bodies_;
  Grid moving_;
  KeptGrid fixed_;
  std::vector<Block> blocks_;
  std::vector<Vec4> balls_;         // By place: the centre as pushed so far, and the radius.
  std::vector<Vec3> owner_shifts_;  // Bodies with an owner move together, by this.
  std::vector<Contact> contacts_;
  Publisher publisher_;
};

}  // namespace vitrine::collision
