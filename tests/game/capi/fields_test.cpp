// No function of the C API makes a map, a variant or a bit-field, so the World is filled from C++.
#include <gtest/gtest.h>

#include "game/capi/boundary.hpp"
#include "support/village.hpp"

namespace village {
namespace {

TEST(CFields, PathsReachMapsVariantsAndBitFields) {
  vitrine_world handle;
  vitrine::World& world = handle.world;
  const Entity entity = world.spawn(Stock{.goods = {{"iron", 1}, {"wood", 2}}}, Task{}, Switches{});
  const auto stock = static_cast<vitrine_component>(world.id<Stock>());
  const auto task = static_cast<vitrine_component>(world.id<Task>());
  const auto switches = static_cast<vitrine_component>(world.id<Switches>());
  const vitrine_entity id = entity.bits();

  EXPECT_EQ(vitrine_set_integer(&handle, id, stock, "goods[1].value", 5), VITRINE_OK);
  EXPECT_EQ(vitrine_set_string(&handle, id, stock, "goods[1].key", "iron"), VITRINE_INVALID);
  EXPECT_EQ(vitrine_set_string(&handle, id, stock, "goods[1].key", "clay"), VITRINE_OK);
  EXPECT_EQ(world.get<Stock>(entity).goods, (decltype(Stock::goods){{"clay", 5}, {"iron", 1}}));

  double speed = 0;
  EXPECT_EQ(vitrine_get_number(&handle, id, task, "state.GoTo.speed", &speed), VITRINE_NOT_FOUND);
  EXPECT_EQ(vitrine_set_integer(&handle, id, task, "state.GoTo", 1), VITRINE_OK);
  EXPECT_EQ(vitrine_set_number(&handle, id, task, "state.GoTo.speed", 2.5), VITRINE_OK);
  EXPECT_EQ(std::get<GoTo>(world.get<Task>(entity).state).speed, 2.5F);

  std::int64_t layer = 0;
  EXPECT_EQ(vitrine_set_integer(&handle, id, switches, "layer", 7), VITRINE_OK);
  EXPECT_EQ(vitrine_set_integer(&handle, id, switches, "layer", 8), VITRINE_INVALID);
  EXPECT_EQ(vitrine_get_integer(&handle, id, switches, "layer", &layer), VITRINE_OK);
  EXPECT_EQ(layer, 7);
}

}  // namespace
}  // namespace village
