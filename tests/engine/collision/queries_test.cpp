#include "engine/collision/arena.hpp"

#include <cmath>
#include <limits>

namespace vitrine::collision {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Paintable {
  bool painted = false;
};

TEST(SpatialQueries, CombineWithAComponentFilter) {
  Arena arena;
  const Entity near =
      arena.world.spawn(Transform{.position = {3.4F, 0, 0}}, Collider{}, Paintable{});
  const Entity far =
      arena.world.spawn(Transform{.position = {0, 3.6F, 0}}, Collider{}, Paintable{});
  arena.add({1, 0, 0});
  const auto paint = [](Res<const SpatialIndex> index, Query<Paintable> paintable, Commands out) {
    for (const Entity entity : index->within({0, 0, 0}, 3, {.matching = paintable})) {
      out.set(entity, Paintable{true});
    }
  };
  arena.schedule.add("paint", paint).in("fixed_update");
  arena.step();
  EXPECT_TRUE(arena.world.get<Paintable>(near).painted);
  EXPECT_FALSE(arena.world.get<Paintable>(far).painted);

  const QueryTerm terms[] = {{arena.world.id<Paintable>(), QueryTerm::Use::with}};
  EXPECT_THAT(arena.index().within({0, 0, 0}, 9, {.matching = arena.world.query(terms)}),
              ElementsAre(near, far));
}

TEST(SpatialQueries, LeaveOutWhatHasGoneSince) {
  Arena arena;
  const Entity destroyed = arena.add({1, 0, 0});
  const Entity disabled = arena.add({2, 0, 0});
  const Entity left = arena.add({3, 0, 0}, {.mask = 0});
  const SpatialIndex& index = arena.index();
  arena.world.destroy(destroyed);
  arena.world.disable(disabled);
  arena.world.shrink();
  EXPECT_THAT(index.within({0, 0, 0}, 9), ElementsAre(left));
}

TEST(SpatialQueries, ARayGivesDistancePointAndNormal) {
  Arena arena;
  const Entity ball = arena.add({0, 0, -5}, {.trigger = true, .radius = 2});
  const Entity crate =
      arena.world.spawn(Transform{{0.1F, 0, -10}, {0, 45, 0}}, Collider{.shape = Shape::box});
  const std::vector<SpatialHit> hits = arena.index().cast_all({{0, 0, 0}, {0, 0, -7}});
  ASSERT_EQ(hits.size(), 2U);
  EXPECT_EQ(hits[0].entity, ball);
  EXPECT_THAT(hits[0].point, is_at(0, 0, -3));
  EXPECT_THAT(hits[0].normal, is_at(0, 0, 1));
  const float diagonal = std::sqrt(0.5F);
  EXPECT_NEAR(hits[1].distance, 10.1F - diagonal, 1e-4);
  EXPECT_THAT(hits[1].normal, is_at(-diagonal, 0, diagonal));
  EXPECT_EQ(arena.index().cast({}, {.triggers = false}).value().entity, crate);
  EXPECT_EQ(arena.index().cast({}, {.except = ball}).value().entity, crate);
  EXPECT_FALSE(arena.index().cast({}, {.max_distance = 2.9F}));
}

TEST(SpatialQueries, FlatShapesIgnoreDepth) {
  Arena arena;
  const Entity coin = arena.add({4, 0, 7}, {.shape = Shape::circle});
  const SpatialHit hit = arena.index().nearest({0, 0, -50}).value();
  EXPECT_THAT(hit.point, is_at(3.5F, 0, -50));
  EXPECT_EQ(arena.index().cast({{4, 0, 100}, {0, 0, -1}}).value().entity, coin);
  EXPECT_FALSE(arena.index().cast({{5, 0, 100}, {0, 0, -1}}));
}

TEST(SpatialQueries, TakeInfinityAndNaN) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_FALSE(SpatialIndex{}.nearest({0, 0, 0}));
  Arena arena;
  const Entity crate = arena.add({2, 0, 0}, {.shape = Shape::box});
  const Entity point = arena.add({-1e14F, 0, 0}, {.radius = 0});
  const SpatialIndex& index = arena.index();
  EXPECT_THAT(index.within({0, 0, 0}, infinity), ElementsAre(crate, point));
  EXPECT_THAT(index.within({{2.4F, -infinity, 0}, Vec3{infinity}}), ElementsAre(crate));
  EXPECT_EQ(index.nearest_n(~std::size_t{0}, {0, 0, 0}).size(), 2U);
  EXPECT_EQ(index.cast({{0, 0, 0}, {1e-30F, 0, 0}}).value().entity, crate);
  EXPECT_THAT(index.within({nan, 0, 0}, 5), IsEmpty());
  EXPECT_THAT(index.within({0, 0, 0}, nan), IsEmpty());
  EXPECT_THAT(index.within({Vec3{nan}, Vec3{9}}), IsEmpty());
  EXPECT_FALSE(index.nearest({0, infinity, 0}));
  EXPECT_FALSE(index.cast({{0, 0, 0}, {nan, 0, 0}}));
  EXPECT_FALSE(index.cast({{0, 0, 0}, {0, 0, 0}}));
}

TEST(SpatialQueries, CellsHaveTheChosenSize) {
  Arena arena{{.cell_size = 48}};
  for (const float x : {-1.0F, 50.0F, 95.0F}) {
    arena.add({x, 10, 0}, {.shape = Shape::circle, .radius = 24});
  }
  const std::vector<GridCell> cells = arena.index().cells();
  ASSERT_EQ(cells.size(), 2U);
  EXPECT_THAT(cells[0].min, is_at(-48, 0, 0));
  EXPECT_THAT(cells[1].max, is_at(96, 48, 0));
  EXPECT_EQ(cells[1].colliders, 2U);
}

}  // namespace
}  // namespace vitrine::collision
