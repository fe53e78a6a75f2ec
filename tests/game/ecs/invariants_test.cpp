// Breaks a World from the inside, to show that validate() and the assertions notice.
#include "game/ecs/components.hpp"
#include "game/ecs/query/query_data.hpp"

namespace vitrine::test {
namespace {

class Invariants : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(succeeded(world.validate())); }

  std::string fault() {
    const Status status = world.validate();
    return status ? "" : status.error().message;
  }

  World world;
  detail::WorldState& state = detail::state_of(detail::core_of(world));
  Entity entity = world.spawn(Position{}, Burning{});
};
using InvariantsDeathTest = Invariants;

TEST_F(Invariants, ValidateFindsARecordThatMissesItsRow) {
  const detail::ScopedValue wrong{state.entities.record(entity.index()),
                                  {entity, state.chunk_of(entity)->id, 1}};
  EXPECT_THAT(fault(), HasSubstr("a record does not lead to its row"));
}

TEST_F(Invariants, ValidateFindsAQueryThatMissedAChunk) {
  ASSERT_EQ(world.query<Position>().count(), 1U);
  world.spawn(Position{}, Health{});
  ASSERT_EQ(fault(), "");
  state.tables.news.clear();
  EXPECT_THAT(fault(), HasSubstr("a query's runs"));
}

TEST_F(Invariants, ValidateFindsAPromiseThatNoCommandMade) {
  const auto scope = world.defer();
  world.spawn(Position{});
  ASSERT_EQ(fault(), "");
  state.commands.promise(state.index.take());
  EXPECT_THAT(fault(), HasSubstr("promised handles"));
}

TEST_F(Invariants, ValidateFindsABrokenListOfPairs) {
  const Entity child = world.spawn();
  world.set_parent(child, entity);
  world.set_parent(world.spawn(), entity);
  const detail::RelationStore& pairs =
      *detail::resolve(state, detail::RelationKey<ChildOf>::key).pairs;
  const detail::LinkId id = pairs.find(child, entity);
  const detail::ScopedValue wrong{
      pairs.link(id).previous[detail::RelationStore::index_of(detail::Side::target)], id};
  EXPECT_THAT(fault(), HasSubstr("a list is broken"));
}

// With NDEBUG the statement runs to its end.
TEST_F(InvariantsDeathTest, AnAssertionNamesItsPlaceAndWhatMustHold) {
  EXPECT_DEBUG_DEATH(static_cast<void>(state.sections.run_tasks()),
                     "modes.hpp:.*tasks run only where threads are allowed");
}

TEST_F(Invariants, AConditionIsEvaluatedOnlyWithoutNDEBUG) {
  int evaluated = 0;
  VITRINE_ASSERT(++evaluated != 0, "it holds");
#ifdef NDEBUG
  EXPECT_EQ(evaluated, 0);
#else
  EXPECT_EQ(evaluated, 1);
#endif
}

}  // namespace
}  // namespace vitrine::test
