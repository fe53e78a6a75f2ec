// Plain data is copied, and kept in a sparse set, in ways that depend on its size.
#include "components.hpp"

#include <array>
#include <numeric>

namespace vitrine::test {
namespace {

template <std::size_t N, Storage S>
struct SizedData {
  static constexpr ComponentOptions vitrine_options{.storage = S};
  std::array<std::uint8_t, N> bytes;
};

template <class T>
T data_of(Entity entity) {
  T data;
  std::iota(data.bytes.begin(), data.bytes.end(), static_cast<std::uint8_t>(entity.index() * 3));
  return data;
}

template <class... Ts>
void expect_values_to_survive_churn() {
  World world;
  std::vector<Entity> entities(40);
  world.spawn_n(entities, Health{});
  for (const Entity entity : entities) world.set(entity, data_of<Ts>(entity)...);
  // Leaves from the first row, the middle and the last, and for a tag as well as for columns.
  for (const std::size_t at : {0, 20, 37}) {
    world.set(entities[at], Frozen{});
    world.remove<Ts...>(entities[at]);
    world.set(entities[at], data_of<Ts>(entities[at])...);
    world.remove<Health>(entities[at + 1]);
    world.destroy(entities[at + 2]);
    entities[at + 2] = world.spawn(Ts{}...);
    world.set(entities[at + 2], data_of<Ts>(entities[at + 2])...);
  }
  world.shrink();
  ASSERT_TRUE(succeeded(world.validate()));
  for (const Entity entity : entities) {
    EXPECT_TRUE(((world.get<Ts>(entity).bytes == data_of<Ts>(entity).bytes) && ...))
        << to_string(entity);
  }
}

template <std::size_t... Sizes>
void expect_sizes_to_survive_churn() {
  expect_values_to_survive_churn<SizedData<Sizes, Storage::table>...,
                                 SizedData<Sizes, Storage::sparse>...>();
}

TEST(PlainData, OfEverySizeSurvivesMovesInTablesAndSparseSets) {
  expect_sizes_to_survive_churn<1, 3, 4, 7, 8, 9, 16, 17, 32, 33>();
}

}  // namespace
}  // namespace vitrine::test
