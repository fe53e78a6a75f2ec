#include "engine/collision/solver.hpp"

#include "engine/collision/tasks.hpp"
#include "engine/math/lanes.hpp"

#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

#include <glm/mat2x2.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace vitrine::collision {
namespace {

bool layers_meet(const Traits& a, const Traits& b) {
  return (a.layer & b.mask) != 0 && (b.layer & a.mask) != 0;
}

bool is_reported(const Traits& a, const Traits& b) {
  return ((a.layer & b.report) | (b.layer & a.report)) != 0;
}

using geometry::Lanes;

// Pushes Count pairs of balls, `stride` apart in their list. A ball is its centre and, in w, its
// radius. No branch depends on whether they touch, and the middle loop runs on vectors.
template <std::size_t Count, class Pair>
inline void push_balls(Vec4* balls, const Pair* pairs, std::size_t stride, float push) {
  std::array<Lanes, Count> apart;
  std::array<float, Count> squared;
  std::array<float, Count> reach;
  for (std::size_t at = 0; at < Count; ++at) {
    const Vec4& first = balls[pairs[at * stride].first];
    const Vec4& second = balls[pairs[at * stride].second];
    apart[at] = (Lanes{first} - Lanes{second}) * Lanes{1, 1, 1, 0};
    const Lanes squares = apart[at] * apart[at];
    squared[at] = squares.lane<0>() + squares.lane<1>() + squares.lane<2>();
    reach[at] = first.w + second.w;
    if (squared[at] < least_square) [[unlikely]] {
      apart[at] = Lanes{1e-15F, 0, 0, 0};
      squared[at] = least_square;
    }
  }
  std::array<float, Count> factor;
  for (std::size_t at = 0; at < Count; ++at) {
    const float distance = std::sqrt(squared[at]);
    const float depth = reach[at] - distance;
    factor[at] = (depth + std::abs(depth)) * (push / 4) / distance;
  }
  for (std::size_t at = 0; at < Count; ++at) {
    const Lanes shift = apart[at] * Lanes{factor[at]};
    Vec4& first = balls[pairs[at * stride].first];
    (Lanes{first} + shift).store(&first);
    Vec4& second = balls[pairs[at * stride].second];
    (Lanes{second} - shift).store(&second);
  }
}

template <class T>
void prefetch_all(std::span<const T> values) {
  for (std::size_t at = 0; at < values.size(); at += 64 / sizeof(T)) prefetch(&values[at]);
}

// Nothing, if the parent's scale has flattened its space, other than into the plane of a 2D game.
Vec3 in_parents_space(const World& world, Entity entity, Vec3 shift) {
  const Entity parent = world.parent(entity);
  if (!parent) return shift;
  // A determinant is a scale cubed, which may be beyond a float.
  const glm::dmat3 space{global_transform(world, parent).matrix()};
  const bool in_plane = shift.z == 0 && glm::determinant(space) == 0;
  const Vec3 local = in_plane ? Vec3{glm::inverse(glm::dmat2{space}) * glm::dvec2{shift}, 0}
                              : Vec3{glm::inverse(space) * glm::dvec3{shift}};
  return std::isfinite(local.x + local.y + local.z) ? local : Vec3{0};
}

}  // namespace

Solver::Solver(Executor* executor, InstructionSet widest, Warn warn)
    : executor_(executor),
      instruction_set_(std::min(widest, best_instruction_set())),
      warn_(std::move(warn)) {}

CollisionStats Solver::step(World& world, const CollisionSettings& settings) {
  gather(world, Gather::those_that_touch, bodies_, executor_);
  moving_.build(bodies_.moving, settings.cell_size, executor_);
  fixed_.update(bodies_.fixed, settings.cell_size, executor_);

  const float push = std::min(settings.push, 1.0F);
  const int passes = push > 0 ? std::min(settings.passes, 64) : 0;
  // One pass may push a body into another that it did not touch, so later ones look further.
  const PairSearch search{moving_, fixed_, passes > 1 ? 1.25F : 1.0F, settings.broad_phase,
                          instruction_set_};
  blocks_.resize(moving_.blocks());
  balls_.resize(moving_.size());
  owner_shifts_.assign(bodies_.owners.size(), Vec3{0});
  for_each_task(executor_, blocks_.size(),
                [&](std::size_t block) { detect(search, static_cast<std::uint32_t>(block)); });

  for (int pass = 0; pass < passes; ++pass) resolve(push);
  if (passes > 0) move_entities(world);

  CollisionStats stats{.colliders = moving_.size() + fixed_.size(), .ignored = bodies_.ignored};
  contacts_.clear();
  for (const Block& block : blocks_) {
    contacts_.insert(contacts_.end(), block.contacts.begin(), block.contacts.end());
    stats.nearby_pairs += block.found;
  }
  stats.published = contacts_.size();
  publisher_.publish(world, contacts_);
  if (warn_) warn_of_limits();
  return stats;
}

void Solver::warn_of_limits() {
  if (!warned_of_pile_ && std::ranges::any_of(blocks_, &Block::cut_short)) {
    warned_of_pile_ = true;
    warn_("collision: a collider in a pile reached the limit of about " +
          std::to_string(most_partners_in_level) +
          " neighbours in one step, so contacts may be missed; spread the colliders out, or make "
          "those that stay in place static");
  }
  if (!warned_of_ignored_ && bodies_.ignored != 0) {
    warned_of_ignored_ = true;
    warn_("collision: the Collider of entity " + to_string(bodies_.last_ignored) +
          " is left out, because its place or size is NaN, infinite or beyond 1e15; "
          "CollisionStats::ignored counts all such colliders");
  }
}

void Solver::detect(const PairSearch& search, std::uint32_t number) {
  // One block's pairs stay in the cache until they are sorted out.
  thread_local PairList with_moving;
  thread_local PairList with_fixed;
  find_pairs(search, number, with_moving, with_fixed);

  const std::uint32_t begin = number * Grid::block_size;
  const std::uint32_t end = std::min(begin + Grid::block_size, moving_.size());
  for (std::uint32_t place = begin; place < end; ++place) {
    balls_[place] = {moving_.center(place), moving_.radius[place]};
  }

  Block& block = blocks_[number];
  block.found = with_moving.count + with_fixed.count;
  block.cut_short = with_moving.cut_short;
  block.shaped.clear();
  block.far.clear();
  block.with_fixed.clear();
  block.contacts.clear();
  block.plain.resize(with_moving.count);
  NearPlaces* plain = block.plain.data();
  const std::uint32_t* const numbers = moving_.traits_numbers.data();
  // The traits of the last pair that was plain and not to be published.
  Places quiet{no_index, no_index};
  for (const auto [first, second] : with_moving.pairs()) {
    const bool near = second < begin + 2 * Grid::block_size;
    if (!near || numbers[first] != quiet.first || numbers[second] != quiet.second) [[unlikely]] {
      if (!meet(first, moving_, second, block)) continue;
      const Traits& a = moving_.traits(first);
      const Traits& b = moving_.traits(second);
      if (!near || !a.plain || !b.plain) {
        const bool owned = a.owner != no_index || b.owner != no_index;
        (near && !owned ? block.shaped : block.far).push_back({first, second});
        continue;
      }
      if (!is_reported(a, b)) quiet = {numbers[first], numbers[second]};
    }
    *plain++ = {static_cast<std::uint16_t>(first - begin),
                static_cast<std::uint16_t>(second - begin)};
  }
  block.plain.resize(static_cast<std::size_t>(plain - block.plain.data()));

  for (const Places pair : with_fixed.pairs()) {
    if (meet(pair.first, fixed_, pair.second, block)) block.with_fixed.push_back(pair);
  }
}

bool Solver::meet(std::uint32_t first, const Grid& grid, std::uint32_t second, Block& block) const {
  const Traits& a = moving_.traits(first);
  const Traits& b = grid.traits(second);
  if (!layers_meet(a, b) || (a.owner != no_index && a.owner == b.owner)) return false;
  // The ball around a long wall holds much that is nowhere near it.
  const float radius = moving_.radius[first];
  if (grid.radius[second] > 4 * radius && b.box &&
      closest(grid.solid(second), moving_.center(first)).distance >
          1.5F * radius + 1e-4F * grid.radius[second]) {
    return false;
  }
  if (is_reported(a, b)) {
    if (const std::optional<Overlap> found = overlap(moving_.solid(first), grid.solid(second))) {
      block.contacts.push_back({moving_.entity(first), grid.entity(second), *found});
    }
  }
  return !a.trigger && !b.trigger;
}

// Fixed bodies push last, so that a crowd does not leave anyone in a wall.
void Solver::resolve(float push) {
  for (const std::size_t odd : {0U, 1U}) {
    for_each_task(executor_, (blocks_.size() + 1 - odd) / 2,
                  [&](std::size_t task) { push_near(2 * task + odd, push); });
  }
  for (const Block& block : blocks_) {
    for (const Places pair : block.far) push_pair(pair, push);
  }
  Executor* const executor = bodies_.owners.empty() ? executor_ : nullptr;
  for_each_task(executor, blocks_.size(), [&](std::size_t task) {
    for (const auto [first, second] : blocks_[task].with_fixed) {
      const std::optional<Overlap> found = overlap(pushed_solid(first), fixed_.solid(second));
      if (found) move(first, found->normal * (found->depth * push));
    }
  });
}

// Neighbouring pairs share a body, and each would wait for the one before. Pairs from distant parts
// of a long list seldom do, and are pushed together.
void Solver::push_near(std::size_t number, float push) {
  constexpr std::size_t parts = 32;
  const Block& block = blocks_[number];
  const std::span<const NearPlaces> pairs = block.plain;
  const std::span<Vec4> balls = std::span{balls_}.subspan(number * Grid::block_size);
  // An odd length keeps the parts from competing for the same sets of the cache.
  const std::size_t length = pairs.size() < parts * 64 ? 0 : (pairs.size() / parts - 1) | 1;
  if (length != 0) {
    prefetch_all(pairs);
    prefetch_all<Vec4>(balls.first(std::min<std::size_t>(balls.size(), Grid::block_size)));
  }
  for (std::size_t at = 0; at < length; ++at) {
    push_balls<parts>(balls.data(), &pairs[at], length, push);
  }
  for (const NearPlaces& pair : pairs.subspan(parts * length)) {
    push_balls<1>(balls.data(), &pair, 0, push);
  }
  for (const Places pair : block.shaped) push_pair(pair, push);
}

void Solver::push_pair(Places pair, float push) {
  if (moving_.traits(pair.first).plain && moving_.traits(pair.second).plain) {
    return push_balls<1>(balls_.data(), &pair, 0, push);
  }
  const std::optional<Overlap> found = overlap(pushed_solid(pair.first), pushed_solid(pair.second));
  if (!found) return;
  const Vec3 shift = found->normal * (found->depth * push / 2);
  move(pair.first, shift);
  move(pair.second, -shift);
}

inline Solid Solver::pushed_solid(std::uint32_t place) const {
  Solid solid = moving_.solid(place);
  const std::uint32_t owner = moving_.traits(place).owner;
  solid.center = owner == no_index ? Vec3{balls_[place]} : solid.center + owner_shifts_[owner];
  return solid;
}

inline void Solver::move(std::uint32_t place, Vec3 by) {
  const std::uint32_t owner = moving_.traits(place).owner;
  if (owner == no_index) {
    balls_[place] += Vec4{by, 0};
  } else {
    owner_shifts_[owner] += by;
  }
}

// In the World's order, so that only the balls are read at random.
void Solver::move_entities(World& world) {
  const BodySet& set = bodies_.moving;
  const std::size_t count = set.bodies.size();
  for_each_task(executor_, moving_.blocks(), [&](std::size_t block) {
    const std::size_t end = std::min(count, (block + 1) * Grid::block_size);
    for (std::size_t index = block * Grid::block_size; index < end; ++index) {
      prefetch(&balls_[moving_.place_of(std::min(index + 32, end - 1))]);
      const Vec3 shift = Vec3{balls_[moving_.place_of(index)]} - set.bodies[index].center;
      if (shift != Vec3{0}) world.get<Transform>(set.entities[index]).position += shift;
    }
  });
  for (std::size_t owner = 0; owner < owner_shifts_.size(); ++owner) {
    if (owner_shifts_[owner] == Vec3{0}) continue;
    const Entity entity = bodies_.owners[owner];
    world.get<Transform>(entity).position += in_parents_space(world, entity, owner_shifts_[owner]);
  }
}

}  // namespace vitrine::collision
