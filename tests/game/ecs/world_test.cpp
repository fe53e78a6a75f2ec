#include "game/ecs/components.hpp"

#include <set>

namespace vitrine::test {
namespace {

TEST(World, StaleHandleDoesNotSeeTheEntityThatReusedItsSlot) {
  World world;
  const Entity old = world.spawn(Health{1}, Burning{1});
  EXPECT_TRUE(world.destroy(old));
  const Entity fresh = world.spawn(Health{2}, Burning{2});
  EXPECT_EQ(fresh.index(), old.index());
  EXPECT_FALSE(world.alive(old) || world.has<Health>(old) || world.has<Burning>(old));
  EXPECT_FALSE(world.destroy(old));
  EXPECT_EQ(world.get<Health>(fresh).hp, 2);
}

TEST(World, HandlesThatWereNeverGivenOutAreDead) {
  World world;
  world.spawn(Health{1});
  for (const Entity entity :
       {Entity{}, Entity{1, 0}, Entity{0, 1U << 24}, Entity{63, 0}, Entity{1U << 30, 0}}) {
    EXPECT_FALSE(world.alive(entity) || world.try_get<Health>(entity) != nullptr)
        << to_string(entity);
  }
}

TEST(World, ClearKillsEveryHandleAndKeepsResources) {
  World world;
  std::vector<Entity> handles(40'000);
  world.spawn_n(handles, Position{});
  world.set_resource(Score{3});
  world.clear();
  world.spawn_n(40'000, Position{});
  EXPECT_TRUE(std::none_of(handles.begin(), handles.end(),
                           [&](Entity entity) { return world.alive(entity); }));
  EXPECT_EQ(world.size(), 40'000);
  EXPECT_EQ(world.resource<Score>().points, 3);
  EXPECT_TRUE(succeeded(world.validate()));
}

TEST(World, GeneratorsMayReturnAComponentAPairOrATuple) {
  World world;
  world.spawn_n(3, [](std::size_t i) { return Health{static_cast<int>(i)}; });
  world.spawn_n(2, [](std::size_t) { return std::pair{Health{10}, Frozen{}}; });
  world.spawn_n(1, [](std::size_t) { return std::tuple{Health{100}, std::make_unique<int>(1)}; });
  int sum = 0;
  world.query<const Health>().each([&](const Health& value) { sum += value.hp; });
  EXPECT_EQ(sum, 123);
}

TEST(World, MisuseNamesTheTypeAndTheEntity) {
  World world{throwing()};
  const Entity bare = world.spawn();
  const Entity dead = world.spawn(Health{});
  world.destroy(dead);
  EXPECT_THAT(misuse_of([&] { (void)world.get<Health>(bare); }),
              HasSubstr("get<Health>: entity #0 has no Health"));
  EXPECT_THAT(misuse_of([&] { (void)world.get<Health>(dead); }),
              HasSubstr("get<Health>: entity #1 is not alive"));
  EXPECT_THAT(misuse_of([&] { world.set(dead, Label{}); }),
              HasSubstr("set<Label>: entity #1 is not alive"));
  EXPECT_THAT(misuse_of([&] { world.relate<Likes>(bare, dead); }),
              HasSubstr("relate<Likes>: entity #1"));
  EXPECT_THAT(misuse_of([&] { (void)world.resource<Score>(); }), HasSubstr("no resource Score"));
  EXPECT_THAT(misuse_of([&] { world.add(bare, ComponentId{999}); }),
              HasSubstr("no component with the id 999"));
  EXPECT_THAT(misuse_of([&] { world.add(bare, world.id<Likes, Role::relation>()); }),
              HasSubstr("wrong role"));
  world.query<>().each([&](Entity) {
    EXPECT_THAT(misuse_of([&] { world.set(Entity{}, Label{}); }), HasSubstr("none is not alive"));
    EXPECT_THAT(misuse_of([&] { (void)world.get<Health>(world.spawn(Health{})); }),
                HasSubstr("not alive yet"));
    EXPECT_THAT(misuse_of([&] { world.end_frame(); }),
                HasSubstr("end_frame cannot be called inside a loop"));
  });
  EXPECT_TRUE(succeeded(world.validate()));
}

TEST(WorldDeathTest, ByDefaultAMisuseEndsTheProgramWithItsMessage) {
  World world;
  EXPECT_DEATH((void)world.get<Health>(world.spawn()), "get<Health>: entity #0 has no Health");
}

TEST(World, ChangesInsideLoopsWaitForTheOutermostButOverwritesDoNot) {
  World world;
  const Entity entity = world.spawn(Health{1});
  Entity spawned;
  world.query<Health>().each([&](Health& outer) {
    world.query<Health>().each([&](Health&) {
      spawned = world.spawn(Health{5});
      world.set(spawned, Frozen{});
      world.set(entity, Frozen{}, Health{2});
    });
    EXPECT_FALSE(world.alive(spawned) || world.has<Frozen>(entity));
    EXPECT_EQ(outer.hp, 2);
    world.remove<Health>(entity);
    world.set(entity, Health{3});
    EXPECT_EQ(outer.hp, 3);
  });
  EXPECT_TRUE((world.has<Health, Frozen>(spawned)));
  EXPECT_EQ(world.get<Health>(entity).hp, 3);
}

TEST(World, ALoopSeesItsOwnWritesThroughGet) {
  World world;
  world.spawn_n(1000, Health{1});
  int seen = 0;
  world.query<Health>().each([&](Entity entity, Health& value) {
    const Health& same = world.get<Health>(entity);
    value.hp = 7;
    seen += same.hp;
  });
  EXPECT_EQ(seen, 7000);
}

TEST(World, GetEachVisitsAListInItsOrderWithEveryCheckOfGet) {
  World world{throwing()};
  std::vector<Entity> list;
  for (int i = 0; i < 40'003; ++i)
    list.push_back(i % 2 == 0 ? world.spawn(Health{i}, Burning{i})
                              : world.spawn(Health{i}, Burning{i}, Frozen{}));
  std::reverse(list.begin(), list.end());
  world.get_each<const Health>(
      list, [next = 40'002](const Health& value) mutable { ASSERT_EQ(value.hp, next--); });
  world.get_each<Burning>(
      list, [&](Entity entity, Burning& fire) { ASSERT_EQ(&fire, &world.get<Burning>(entity)); });

  const auto changed = world.query<Entity>().changed<Health>();
  visited(changed);
  world.get_each<Health>(list, [&](Entity entity, Health& value) {
    if (entity == list[70]) value.hp = -1;
    if (entity == list[100]) world.destroy(list[200]);
  });
  EXPECT_THAT(visited(changed), ElementsAre(list[70]));
  EXPECT_THAT(misuse_of([&] { world.get_each<const Health>(list, [](const Health&) {}); }),
              HasSubstr(to_string(list[200]) + " is not alive"));
}

TEST(World, QueriesRefsAndSchedulesFollowAMove) {
  World first;
  const Entity entity = first.spawn(Health{1});
  const auto query = first.query<Health>();
  const Ref<Health> ref = first.ref<Health>(entity);
  Schedule schedule;
  schedule.add("breed", [](Commands& commands) { commands.spawn(Health{}); });
  schedule.run(first);
  World second = std::move(first);
  schedule.run(second);
  EXPECT_EQ(query.count(), 3);
  EXPECT_EQ(ref->hp, 1);
}

TEST(World, QueriesReadersAndSchedulesMayOutliveIt) {
  Schedule schedule;
  schedule.add("count", [](Health& value, Changed<Position>) { ++value.hp; });
  std::optional<World> world{std::in_place};
  const auto plain = world->query<Health>();
  const auto removed = world->query<>().removed<Health>();
  const EventReader<Damage> reader = world->reader<Damage>();
  world->send(Damage{});
  schedule.run(*world);
  world.emplace();
  EXPECT_TRUE(reader.empty());
  const Entity entity = world->spawn(Health{}, Position{});
  schedule.run(*world);
  EXPECT_EQ(world->get<Health>(entity).hp, 1);
}

TEST(World, RefFollowsItsComponentAndReportsItsLoss) {
  World world{throwing()};
  const Entity other = world.spawn(Health{1});
  const Entity entity = world.spawn(Health{2});
  const Ref<Health> ref = world.ref<Health>(entity);
  world.destroy(other);
  world.set(entity, Frozen{});
  ref->hp += 1;
  EXPECT_EQ(world.get<Health>(entity).hp, 3);
  world.remove<Health>(entity);
  EXPECT_FALSE(ref || Ref<Health>{});
  EXPECT_THAT(misuse_of([&] { ref->hp = 0; }), HasSubstr("has no Health"));
}

TEST(World, StableComponentsKeepTheirAddress) {
  World world;
  const Entity entity = world.spawn(Anchor{"here"});
  const Anchor* address = &world.get<Anchor>(entity);
  const Snapshot before = world.snapshot();
  std::vector<Entity> others(5000);
  world.spawn_n(others, Anchor{});
  world.set(entity, Position{}, Anchor{"still"});
  for (const Entity other : others) world.destroy(other);
  world.shrink();
  EXPECT_TRUE(succeeded(world.restore(before)));
  EXPECT_EQ(&world.get<Anchor>(entity), address);
  EXPECT_EQ(address->text, "here");
}

struct Guarded {
  static constexpr ComponentOptions vitrine_options{.storage = Storage::stable, .saved = false};
  explicit Guarded(int start) : value(start) {}
  std::mutex mutex;
  int value;
};

TEST(World, AStableComponentNeedNotBeMovable) {
  World world;
  const Entity entity = world.spawn();
  EXPECT_EQ(world.emplace<Guarded>(entity, 4).value, 4);
  world.set(entity, Position{});
  EXPECT_EQ(world.get<Guarded>(entity).value, 4);
}

TEST(World, SparseComponentsAndPairsMakeNoArchetype) {
  World world;
  const Entity a = world.spawn(Position{});
  const Entity b = world.spawn(Position{});
  const Position* address = &world.get<Position>(a);
  world.set(a, Burning{}, Selected{});
  world.relate<Likes>(a, b);
  world.set_parent(a, b);
  EXPECT_EQ(&world.get<Position>(a), address);
  EXPECT_EQ(world.stats().archetypes + world.stats().empty_archetypes, 1);
}

TEST(World, TagsAreMadeFromNumbersAndNames) {
  World world;
  const Entity entity = world.spawn();
  world.add(entity, world.tag(~std::uint64_t{0}));
  world.add(entity, world.tag("boss"));
  EXPECT_EQ(world.tag("47"), world.tag(47));
  EXPECT_NE(world.tag("047"), world.tag(47));
  EXPECT_THAT(world.components(entity),
              UnorderedElementsAre(world.tag("boss"), world.tag("18446744073709551615")));
}

TEST(World, HundredsOfComponentTypesStillMatchExactly) {
  World world;
  std::vector<Entity> entities;
  for (std::uint64_t number = 0; number < 300; ++number) {
    world.add(entities.emplace_back(world.spawn()), world.tag(number));
  }
  world.set(entities[250], Health{1});
  world.set(entities[251], Health{1});
  EXPECT_THAT(world.query<Health>().without(world.tag(251)).entities(), ElementsAre(entities[250]));
  EXPECT_THAT(world.query<>().with(world.tag(299)).entities(), ElementsAre(entities[299]));
}

TEST(World, InstancesOfOneComponentComeAndGo) {
  World world{throwing()};
  const Entity spider = world.spawn();
  for (int leg = 0; leg < 3; ++leg) world.append(spider, Health{leg});
  world.remove_instance<Health>(spider, 1);
  world.query<Each<Health>>().each([](Each<Health> leg) { leg->hp += 10; });
  ASSERT_EQ(world.instances<Health>(spider).size(), 2);
  EXPECT_EQ(world.instances<const Health>(spider)[1].hp, 12);
  EXPECT_THAT(misuse_of([&] { world.remove_instance<Health>(spider, 2); }),
              HasSubstr("no instance 2"));
  world.remove_instance<Health>(spider, 0);
  world.remove_instance<Health>(spider, 0);
  EXPECT_FALSE(world.has<Many<Health>>(spider));
}

TEST(World, TypesDefinedAtRunTimeWorkInQueries) {
  World world;
  const auto make = [](const TypeInfo& field) {
    return *RuntimeType::structure("Mana", {{"points", &field}});
  };
  const ComponentId mana = *world.define(make(type_of<int>()));
  EXPECT_EQ(*world.define(make(type_of<int>())), mana);
  EXPECT_THAT(world.define(make(type_of<double>())).error().message,
              HasSubstr("Mana is defined twice"));
  const Entity entity = world.spawn(Health{7});
  world.add(entity, mana);
  const QueryTerm terms[] = {{mana, QueryTerm::Use::write}, {world.find_component("Health")}};
  world.query(terms).each_chunk([](const QueryRun& run) {
    *static_cast<int*>(run.columns[0]) = static_cast<const Health*>(run.columns[1])->hp;
  });
  EXPECT_EQ(*static_cast<int*>(world.try_get(entity, mana)), 7);
  EXPECT_EQ(world.find_component("Nothing"), ComponentId::none);
}

TEST(World, ReviveBringsAHandleBackUntilItsSlotIsReused) {
  World world;
  std::vector<Entity> handles(3);
  world.spawn_n(handles, Health{});
  world.clear();
  EXPECT_TRUE(world.revive(handles[1]));
  EXPECT_TRUE(world.alive(handles[1]) && !world.has<Health>(handles[1]));
  world.spawn();
  EXPECT_FALSE(world.revive(handles[2]) || world.revive(handles[1]));
  EXPECT_TRUE(succeeded(world.validate()));
}

}  // namespace
}  // namespace vitrine::test
