// What scripts need: types, systems, observers and events that come and go while the game runs.
#include <gmock/gmock.h>
#include "game/ecs/catching_misuse.hpp"

#include <vitrine/ecs.hpp>

#include <stdexcept>

namespace vitrine {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Old {
  double speed;
  std::string label;
  double lost;
};

struct New {
  std::int32_t gained;
  std::int32_t speed;
  std::string title;
};

RuntimeType old_type(double speed = 1) {
  return *RuntimeType::structure("Stats", {{"speed", &type_of<double>(), {}, &speed},
                                           {"label", &type_of<std::string>()},
                                           {"lost", &type_of<double>()}});
}

RuntimeType new_type() {
  const std::int32_t seven = 7;
  return *RuntimeType::structure("Stats",
                                 {{"gained", &type_of<std::int32_t>(), {}, &seven},
                                  {"speed", &type_of<std::int32_t>()},
                                  {"title", &type_of<std::string>(), {.renamed_from = "label"}}});
}

void expect_carried(const void* value) {
  ASSERT_NE(value, nullptr);
  const New& stats = *static_cast<const New*>(value);
  EXPECT_EQ(stats.gained, 7);
  EXPECT_EQ(stats.speed, 3);
  EXPECT_EQ(stats.title, std::string(40, 'x'));
}

TEST(Redefinition, CarriesComponentsResourcesAndPairsOverByFieldName) {
  World world;
  const Entity a = world.spawn();
  const Entity b = world.spawn();
  const auto value = [] { return Old{3, std::string(40, 'x'), 9}; };
  Old values[] = {value(), value(), value()};
  world.set_raw(a, *world.define(old_type()), &values[0]);
  world.set_raw({}, *world.define(old_type(), {}, Role::resource), &values[1]);
  world.relate(a, *world.define(old_type(), {}, Role::relation), b, &values[2]);

  expect_carried(world.try_get(a, *world.redefine(new_type(), {.storage = Storage::sparse})));
  expect_carried(world.try_get({}, *world.redefine(new_type(), {}, Role::resource)));
  expect_carried(world.relation(a, *world.redefine(new_type(), {}, Role::relation), b));
  EXPECT_EQ(world.components(a).size(), 1U);
  EXPECT_TRUE(world.validate());
  ASSERT_TRUE(world.restore(world.snapshot()));
  expect_carried(world.try_get(a, world.find_component("Stats")));
}

TEST(Redefinition, NewInitialValuesKeepTheIdAndTheOldValues) {
  World world;
  const ComponentId stats = *world.redefine(old_type(1));
  const Entity early = world.spawn();
  const Entity late = world.spawn();
  world.add(early, stats);
  EXPECT_EQ(*world.redefine(old_type(5)), stats);
  world.add(late, stats);
  EXPECT_EQ(static_cast<Old*>(world.try_get(early, stats))->speed, 1);
  EXPECT_EQ(static_cast<Old*>(world.try_get(late, stats))->speed, 5);
}

TEST(Redefinition, IsRefusedForCppTypesAndInsideLoops) {
  World world;
  const std::string_view name = world.info(world.id<Disabled>()).name;
  EXPECT_THAT(world.redefine(*RuntimeType::structure(name, {})).error().message, HasSubstr("C++"));
  ASSERT_TRUE(world.define(old_type()));
  const auto deferred = world.defer();
  EXPECT_THAT(world.redefine(new_type()).error().message, HasSubstr("loop"));
  const Entity waiting = world.spawn();
  EXPECT_TRUE(world.exists(waiting) && !world.alive(waiting));
}

TEST(ById, ObserversEventsAndMisuse) {
  World world;
  const ComponentId stats = *world.define(old_type(4));
  std::vector<double> heard;
  const auto hear = [&](double sign) {
    return [&heard, sign](Entity, void* value) {
      heard.push_back(sign * static_cast<Old*>(value)->speed);
    };
  };
  world.on_add(stats, hear(1));
  world.on_set(stats, hear(10));
  world.on_remove(stats, hear(-1));
  const Entity entity = world.spawn();
  world.add(entity, stats);
  world.destroy(entity);

  const ComponentId event = *world.define(old_type(), {}, Role::event);
  EventReader<std::byte> reader = world.reader(event);
  Old sent{6, "", 0};
  world.send_raw(event, &sent);
  for (const std::byte& first : reader) heard.push_back(reinterpret_cast<const Old&>(first).speed);
  EXPECT_THAT(heard, ElementsAre(4, 40, -4, 6));

  world.set_misuse_handler(test::throwing().on_misuse);
  EXPECT_THAT(test::misuse_of([&] { world.add(entity, stats); }), testing::HasSubstr("not alive"));
}

TEST(RemovedSystem, StopsAndFreesItsNameEvenWhileItRuns) {
  World world;
  Schedule schedule;
  std::string ran;
  schedule.add("a", [&] {
    schedule.remove("a");
    schedule.remove("b");
    ran += 'a';
  });
  schedule.add("b", [&] { ran += 'b'; });
  schedule.run(world, 0);
  EXPECT_TRUE(schedule.systems().empty());
  EXPECT_FALSE(schedule.remove("a"));

  const QueryTerm terms[] = {{*world.define(old_type()), QueryTerm::Use::write}};
  world.add(world.spawn(), terms[0].component);
  schedule.add("a", [&](World&) { ran += 'A'; }).touches(terms);
  schedule.run(world, 0);
  EXPECT_EQ(ran, "aA");
  EXPECT_THAT(schedule.systems().at(0).writes, ElementsAre("Stats"));
  EXPECT_EQ(schedule.systems().at(0).matches, 1U);
}

}  // namespace
}  // namespace vitrine
