// Random scenes against brute force, and the exact tests against what their results must mean.
#include "engine/collision/arena.hpp"
#include "engine/collision/bodies.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

namespace vitrine::collision {
namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  unsigned below(unsigned count) { return static_cast<unsigned>(engine_() % count); }
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(below(1U << 20)) / (1U << 20);
  }
  Vec3 point(float reach) {
    return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
  }

 private:
  std::mt19937 engine_;
};

// Sizes from 0.01 to 100. By seed: 2D, 3D or both; with a far cluster and strays, or without.
void scatter(Arena& arena, unsigned seed, int count) {
  Dice dice{seed};
  for (int at = 0; at < count; ++at) {
    const float size =
        dice.below(8) == 0 ? std::pow(10.0F, dice.between(-2, 2)) : dice.between(0.5F, 1.9F);
    const unsigned shape = seed % 3 == 2 ? dice.below(4) : seed % 3 * 2 + dice.below(3) / 2;
    Transform transform{dice.point(seed % 3 == 0 ? 30 : 12), dice.point(180)};
    if (seed % 2 == 1 && dice.below(3) == 0) transform.position += 50'000;
    if (seed % 4 == 1 && dice.below(100) == 0) transform.position *= -1e9F;
    arena.world.spawn(transform, Collider{.shape = static_cast<Shape>(shape),
                                          .trigger = dice.below(10) == 0,
                                          .is_static = dice.below(4) == 0,
                                          .radius = dice.below(30) == 0 ? 0 : size,
                                          .size = glm::abs(dice.point(2 * size)),
                                          .layer = 1U << dice.below(3),
                                          .mask = dice.below(2) == 0 ? 7 : dice.below(8),
                                          .report = dice.below(8)});
  }
}

struct Placed {
  Entity entity;
  Solid solid;
  Collider collider;
};

std::vector<Placed> place_all(World& world, Bodies& bodies) {
  gather(world, Gather::all, bodies);
  std::vector<Placed> all;
  for (const BodySet* set : {&bodies.moving, &bodies.fixed}) {
    for (std::size_t index = 0; index < set->bodies.size(); ++index) {
      const Body& body = set->bodies[index];
      const Solid solid{body.center, body.radius,
                        body.frame != no_index ? &set->frames[body.frame] : nullptr,
                        set->traits[body.traits].flat};
      all.push_back({set->entities[index], solid, world.get<Collider>(set->entities[index])});
    }
  }
  std::sort(all.begin(), all.end(), [](auto& a, auto& b) { return a.entity < b.entity; });
  return all;
}

bool should_report(const Collider& a, const Collider& b) {
  return (a.layer & b.mask) != 0 && (b.layer & a.mask) != 0 && !(a.is_static && b.is_static) &&
         ((a.report & b.layer) != 0 || (b.report & a.layer) != 0);
}

constexpr float cell_sizes[] = {0, 0, 1.5F, 0, 40};

TEST(CollisionProperty, ContactsAreThoseOfBruteForce) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Arena arena{{.cell_size = cell_sizes[seed % 5]}};
    scatter(arena, seed, 400);
    Bodies bodies;
    const std::vector<Placed> all = place_all(arena.world, bodies);
    std::set<std::pair<Entity, Entity>> expected;
    for (auto a = all.begin(); a != all.end(); ++a) {
      for (auto b = a + 1; b != all.end(); ++b) {
        if (a->solid.flat == b->solid.flat && should_report(a->collider, b->collider) &&
            overlap(a->solid, b->solid)) {
          expected.insert({{a->entity, b->entity}, {b->entity, a->entity}});
        }
      }
    }
    arena.step();
    std::set<std::pair<Entity, Entity>> found;
    for (const auto [entity, pair] : arena.world.query<Entity, Pair<const CollidedWith>>()) {
      found.emplace(entity, pair.target());
    }
    EXPECT_GT(expected.size(), 40U);
    ASSERT_EQ(found, expected) << "seed " << seed;
  }
}

TEST(CollisionProperty, QueriesAreThoseOfBruteForce) {
  using Ranking = std::vector<std::pair<float, Entity>>;
  const auto ranking = [](const std::vector<SpatialHit>& hits) {
    Ranking ranked;
    for (const SpatialHit& hit : hits) ranked.emplace_back(hit.distance, hit.entity);
    return ranked;
  };
  std::size_t ray_hits = 0;
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Arena arena{{.cell_size = cell_sizes[seed % 5]}};
    scatter(arena, seed, 600);
    Bodies bodies;
    const std::vector<Placed> all = place_all(arena.world, bodies);
    const SpatialIndex& index = arena.index();
    Dice dice{seed + 100};
    for (int round = 0; round < 15; ++round) {
      const Vec3 point = dice.point(20);
      const float radius = dice.between(0, 6);
      const Box box{point, point + glm::abs(dice.point(8))};
      const Ray ray{point,
                    round % 5 == 0 ? Vec3{0, -1, 0} : Vec3{0.6F, 0, round % 2 ? 0.8F : -0.8F}};
      const SpatialFilter filter{.matching = [](Entity entity) { return entity.index() % 3 != 0; },
                                 .layers = 1 + dice.below(7)};
      std::vector<Entity> in_ball;
      std::vector<Entity> in_box;
      Ranking by_distance;
      Ranking on_ray;
      for (const auto& [entity, solid, collider] : all) {
        if (!filter.matching(entity) || (collider.layer & filter.layers) == 0) continue;
        by_distance.emplace_back(closest(solid, point).distance, entity);
        if (by_distance.back().first <= radius) in_ball.push_back(entity);
        if (overlaps(solid, box)) in_box.push_back(entity);
        if (const auto hit = first_hit(solid, ray)) on_ray.emplace_back(hit->distance, entity);
      }
      std::sort(by_distance.begin(), by_distance.end());
      by_distance.resize(1 + dice.below(40));
      std::sort(on_ray.begin(), on_ray.end());
      ray_hits += on_ray.size();
      ASSERT_EQ(index.within(point, radius, filter), in_ball);
      ASSERT_EQ(index.within(box, filter), in_box);
      ASSERT_EQ(ranking(index.nearest_n(by_distance.size(), point, filter)), by_distance);
      ASSERT_EQ(ranking(index.cast_all(ray, filter)), on_ray);
      ASSERT_EQ(index.cast(ray, filter).value_or(SpatialHit{}).entity,
                on_ray.empty() ? Entity{} : on_ray.front().second);
    }
  }
  EXPECT_GT(ray_hits, 300U);
}

TEST(CollisionProperty, DepthIsTheWayOutAndRaysEndOnTheSurface) {
  Arena arena;
  scatter(arena, 2, 300);
  Bodies bodies;
  const std::vector<Placed> all = place_all(arena.world, bodies);
  Dice dice{7};
  int overlaps = 0;
  for (std::size_t at = 0; at < 4000; ++at) {
    Solid a = all[dice.below(300)].solid;
    const Solid b = all[dice.below(300)].solid;
    if (a.flat != b.flat) continue;
    a.center = b.center + flattened(dice.point(1.5F), a.flat);
    const Ray ray{a.center, direction_of(dice.point(1))};
    if (const auto hit = first_hit(b, ray); hit && hit->distance > 0.05F) {
      ASSERT_LT(closest(b, ray.at(hit->distance)).distance, 1e-3F);
      ASSERT_GT(closest(b, ray.at(hit->distance * 0.9F)).distance, 0);
    }
    const std::optional<Overlap> found = overlap(a, b);
    if (!found) {
      ASSERT_GT(closest(b, a.center).distance, 0);
      continue;
    }
    ++overlaps;
    ASSERT_NEAR(glm::length(found->normal), 1, 1e-4);
    Solid moved = a;
    moved.center += found->normal * (found->depth + 1e-3F);
    ASSERT_FALSE(overlap(moved, b));
    if (found->depth < 0.01F) continue;
    moved.center =
        a.center + direction_of(flattened(dice.point(1), a.flat)) * (found->depth - 0.005F);
    ASSERT_TRUE(overlap(moved, b));
  }
  EXPECT_GT(overlaps, 500);
}

std::uint64_t hash_of_crowd(int crowd, BroadPhase broad_phase, const InstallOptions& options) {
  Arena arena{{.broad_phase = broad_phase}, options};
  scatter(arena, 2, 200);
  Dice dice{1};
  for (int at = 0; at < crowd; ++at) {
    arena.add(dice.point(std::sqrt(static_cast<float>(crowd)) * 0.45F),
              {.shape = Shape::circle, .layer = 8, .report = at % 50 == 0 ? all_layers : 0});
  }
  arena.step();
  arena.step();
  arena.world.set_resource(CollisionSettings{});
  return arena.world.state_hash();
}

TEST(CollisionProperty, ThreadsInstructionSetAndMethodChangeNoBit) {
  ThreadPool pool{3};
  const InstallOptions plain{.instruction_set = InstructionSet::baseline};
  EXPECT_EQ(hash_of_crowd(17'000, BroadPhase::grid, {.executor = &pool}),
            hash_of_crowd(17'000, BroadPhase::grid, plain));
  EXPECT_EQ(hash_of_crowd(600, BroadPhase::all_pairs, {}),
            hash_of_crowd(600, BroadPhase::grid, plain));
}

}  // namespace
}  // namespace vitrine::collision
