#include <gtest/gtest.h>
#include <vitrine/ecs.hpp>

#include "support/nested_types.hpp"

namespace vitrine::test::nested {
namespace {

template <class T>
class AnyNesting : public ::testing::Test {
 protected:
  AnyNesting() {
    for (int count = 0; count < 24; ++count) entities.push_back(world.spawn());
    fill(world, 1);
  }

  void fill(World& target, unsigned seed) const {
    Values values(seed, entities);
    for (const Entity entity : entities) target.set(entity, values.make<T>());
  }

  void expect_values(const World& loaded, unsigned seed) const {
    Values values(seed, entities);
    for (const Entity entity : entities)
      EXPECT_TRUE(same(loaded.get<T>(entity), values.make<T>()))
          << type_of<T>().fields[0].type->name;
  }

  World world;
  std::vector<Entity> entities;
};

using Nestings =
    ::testing::Types<Nested<0>, Nested<1>, Nested<2>, Nested<3>, Nested<4>, Nested<5>, Nested<6>,
                     Nested<7>, Nested<8>, Nested<9>, Nested<10>, Nested<11>>;
TYPED_TEST_SUITE(AnyNesting, Nestings, ::testing::internal::DefaultNameGenerator);

TYPED_TEST(AnyNesting, ComesBackFromASaveADeltaAndARollback) {
  const Result<Snapshot> save = this->world.save();
  ASSERT_TRUE(save) << save.error().message;
  const std::vector<std::byte> file = encode_snapshot(*save);
  World other;
  const Status loaded = other.restore(*decode_snapshot(file));
  ASSERT_TRUE(loaded) << loaded.error().message;
  this->expect_values(other, 1);
  EXPECT_EQ(other.state_hash(), this->world.state_hash());
  EXPECT_TRUE(encode_snapshot(*other.save()) == file);

  const Snapshot before = this->world.snapshot();
  this->fill(this->world, 2);
  EXPECT_NE(other.state_hash(), this->world.state_hash());
  const Result<Snapshot> after = decode_delta(before, encode_delta(before, this->world.snapshot()));
  ASSERT_TRUE(after) << after.error().message;
  ASSERT_TRUE(other.restore(*after));
  this->expect_values(other, 2);

  ASSERT_TRUE(this->world.restore(before));
  this->expect_values(this->world, 1);
}

}  // namespace
}  // namespace vitrine::test::nested
