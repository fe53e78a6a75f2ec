#include "collision/solver.hpp"

#include "collision/tasks.hpp"

#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace vitrine::collision {
namespace {

bool layers_meet(const Traits& a, const Traits& b) {
  return (a.layer & b.mask) != 0 && (b.layer & a.mask) != 0;
}

bool is_reported(const Traits& a, const Traits& b) {
  return ((a.layer & b.report) | (b.layer & a.report)) != 0;
}

// A ball is its centre and, in w, its radius. It has no branch that depends on whether they touch.
inline void push_balls(Vec4& a, Vec4& b, float share) {
  Vec4 apart = a - b;
  apart.w = 0;
  const float squared = apart.x * apart.x + apart.y * apart.y + apart.z * apart.z;
  const float reach = a.w + b.w;
  Vec4 shift{reach * share, 0, 0, 0};
  if (squared > 1e-30F) [[likely]] {
    const float distance = std::sqrt(squared);
    const float depth = reach - distance;
    shift = apart * ((depth + std::abs(depth)) * (share / 2) / distance);
  }
  a += shift;
  b -= shift;
}

// Nothing, if the parent's scale has flattened its space.
Vec3 in_parents_space(const World& world, Entity entity, Vec3 shift) {
  const Entity parent = world.parent(entity);
  if (!parent) return shift;
  const Vec3 local = glm::inverse(glm::mat3{global_transform(world, parent).matrix()}) * shift;
  return std::isfinite(local.x + local.y + local.z) ? local : Vec3{0};
}

}  // namespace

Solver::Solver(Executor* executor, InstructionSet widest)
    : executor_(executor), instruction_set_(std::min(widest, best_instruction_set())) {}

CollisionStats Solver::step(World& world, const CollisionSettings& settings) {
  gather(world, Gather::those_that_touch, bodies_);
  moving_.build(bodies_.moving, settings.cell_size, executor_);
  fixed_.build(bodies_.fixed, settings.cell_size, executor_);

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
  return stats;
}

void Solver::detect(const PairSearch& search, std::uint32_t number) {
  Block& block = blocks_[number];
  find_pairs(search, number, block.near, block.with_fixed);
  block.found = block.near.count + block.with_fixed.count;
  block.others.clear();
  block.contacts.clear();

  const std::uint32_t begin = number * Grid::block_size;
  const std::uint32_t end = std::min(begin + Grid::block_size, moving_.size());
  for (std::uint32_t place = begin; place < end; ++place) {
    balls_[place] = {moving_.center(place), moving_.radius[place]};
  }

  const auto keep_if = [](PairList& pairs, auto wanted) {
    std::uint32_t* const first = pairs.first.data();
    std::uint32_t* const second = pairs.second.data();
    std::size_t kept = 0;
    for (std::size_t at = 0, count = pairs.count; at < count; ++at) {
      if (!wanted(first[at], second[at])) continue;
      first[kept] = first[at];
      second[kept++] = second[at];
    }
    pairs.count = kept;
  };
  const Traits* const traits = moving_.traits.data();
  keep_if(block.near, [&](std::uint32_t first, std::uint32_t second) {
    const Traits& a = traits[first];
    const Traits& b = traits[second];
    if (!layers_meet(a, b)) return false;
    const bool near = a.plain && b.plain && second < begin + 2 * Grid::block_size;
    if (near && !is_reported(a, b)) [[likely]] {
      return true;
    }
    if (meet(first, moving_, second, block) && !near) block.others.push_back({first, second});
    return near;
  });
  keep_if(block.with_fixed, [&](std::uint32_t first, std::uint32_t second) {
    return layers_meet(traits[first], fixed_.traits[second]) && meet(first, fixed_, second, block);
  });
}

bool Solver::meet(std::uint32_t first, const Grid& grid, std::uint32_t second, Block& block) const {
  const std::uint32_t owner = moving_.owner(first);
  if (owner != no_index && owner == grid.owner(second)) return false;
  const Solid a = moving_.solid(first);
  const Solid b = grid.solid(second);
  // The ball around a long wall holds much that is nowhere near it.
  const float slack = std::min(a.radius, b.radius);
  if (glm::any(glm::greaterThan(glm::abs(a.center - b.center),
                                (a.reach() + b.reach()) * 1.0001F + slack))) {
    return false;
  }
  if (is_reported(moving_.traits[first], grid.traits[second])) {
    if (const std::optional<Overlap> found = overlap(a, b)) {
      block.contacts.push_back({moving_.entities[first], grid.entities[second], *found});
    }
  }
  return !moving_.traits[first].trigger && !grid.traits[second].trigger;
}

// Fixed bodies push last, so that a crowd does not leave anyone in a wall.
void Solver::resolve(float push) {
  for (const std::size_t odd : {0U, 1U}) {
    for_each_task(executor_, (blocks_.size() + 1 - odd) / 2,
                  [&](std::size_t task) { push_plain(blocks_[2 * task + odd].near, push); });
  }
  for (const Block& block : blocks_) {
    for (const auto [first, second] : block.others) {
      if (const std::optional<Overlap> found = overlap(pushed_solid(first), pushed_solid(second))) {
        const Vec3 shift = found->normal * (found->depth * push / 2);
        move(first, shift);
        move(second, -shift);
      }
    }
  }
  for_each_task(bodies_.owners.empty() ? executor_ : nullptr, blocks_.size(),
                [&](std::size_t task) {
                  const PairList& pairs = blocks_[task].with_fixed;
                  for (std::size_t at = 0; at < pairs.count; ++at) {
                    const std::optional<Overlap> found =
                        overlap(pushed_solid(pairs.first[at]), fixed_.solid(pairs.second[at]));
                    if (found) move(pairs.first[at], found->normal * (found->depth * push));
                  }
                });
}

// Neighbouring pairs share a body, and each would wait for the one before. Taking them from several
// parts of the list in turn lets the processor work on many at once.
void Solver::push_plain(const PairList& pairs, float push) {
  constexpr std::size_t parts = 8;
  const std::uint32_t* const first = pairs.first.data();
  const std::uint32_t* const second = pairs.second.data();
  Vec4* const balls = balls_.data();
  const std::size_t length = pairs.count / parts;
  for (std::size_t offset = 0; offset < length; ++offset) {
    for (std::size_t part = 0; part < parts; ++part) {
      const std::size_t at = part * length + offset;
      push_balls(balls[first[at]], balls[second[at]], push / 2);
    }
  }
  for (std::size_t at = parts * length; at < pairs.count; ++at) {
    push_balls(balls[first[at]], balls[second[at]], push / 2);
  }
}

Solid Solver::pushed_solid(std::uint32_t place) const {
  Solid solid = moving_.solid(place);
  const std::uint32_t owner = moving_.owner(place);
  solid.center = owner == no_index ? Vec3{balls_[place]} : solid.center + owner_shifts_[owner];
  return solid;
}

void Solver::move(std::uint32_t place, Vec3 by) {
  const std::uint32_t owner = moving_.owner(place);
  if (owner == no_index) {
    balls_[place] += Vec4{by, 0};
  } else {
    owner_shifts_[owner] += by;
  }
}

void Solver::move_entities(World& world) {
  for (std::uint32_t place = 0; place < moving_.size(); ++place) {
    const Vec3 shift = Vec3{balls_[place]} - moving_.center(place);
    if (shift != Vec3{0}) world.get<Transform>(moving_.entities[place]).position += shift;
  }
  for (std::size_t owner = 0; owner < owner_shifts_.size(); ++owner) {
    if (owner_shifts_[owner] == Vec3{0}) continue;
    const Entity entity = bodies_.owners[owner];
    world.get<Transform>(entity).position += in_parents_space(world, entity, owner_shifts_[owner]);
  }
}

}  // namespace vitrine::collision
