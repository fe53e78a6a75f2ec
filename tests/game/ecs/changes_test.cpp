// Change filters see each change once, whatever the entity was doing and however it was written.
#include "game/ecs/components.hpp"

#include <functional>

namespace vitrine::test {
namespace {

struct Padded {
  char small = 0;
  double large = 0;
};

template <class Q>
int loop_over(const Q& query) {
  int rows = 0;
  query.each([&](auto&&...) { ++rows; });
  return rows;
}

TEST(Changes, WaitUntilTheirEntityMatches) {
  World world;
  const Entity team = world.spawn();
  const auto all = world.query<>();
  const std::pair<Query<>, std::function<void(Entity)>> ways[] = {
      {all.with<Position>(), [&](Entity entity) { world.set(entity, Position{}); }},
      {all.with<Label>(), [&](Entity) { all.with<Health>().set_all(Label{}); }},
      {all.with<Velocity>(), [&](Entity) { all.with<Health>().set_all(Velocity{}); }},
      {all.without<Frozen>(), [&](Entity entity) { world.remove<Frozen>(entity); }},
      {all.with<Burning>(), [&](Entity entity) { world.set(entity, Burning{}); }},
      {all.without<Selected>(), [&](Entity entity) { world.remove<Selected>(entity); }},
      {all.any_of<Anchor, Aim>(), [&](Entity entity) { world.set(entity, Anchor{}); }},
      {all.related<Likes>(team), [&](Entity entity) { world.relate<Likes>(entity, team); }},
      {all.related<MemberOf>(team), [&](Entity entity) { world.relate<MemberOf>(entity, team); }},
      {all.added<Score>(), [&](Entity entity) { world.set(entity, Score{}); }}};
  for (const auto& [filter, make_it_match] : ways) {
    const Query<> queries[] = {filter.added<Health>(), filter.changed<Health>().parents_first(),
                               filter.removed<Damage>()};
    const Entity entity = world.spawn(Health{}, Damage{}, Frozen{}, Selected{}, Disabled{});
    world.remove<Damage>(entity);
    for (const int expected : {0, 0, 1, 0}) {
      if (expected == 1) make_it_match(entity);
      for (const Query<>& query : queries) {
        EXPECT_EQ(query.contains(entity), expected == 1);
        EXPECT_EQ(loop_over(query), expected);
      }
      world.enable(entity);
      world.end_frame();
    }
    world.remove<Health>(entity);
  }
}

TEST(Changes, AnEntityThatDiesWhileDisabledIsStillFoundRemoved) {
  World world;
  const auto removed = world.query<Entity>().removed<Health>();
  const Entity first = world.spawn(Health{}, Disabled{});
  world.remove<Health>(first);
  EXPECT_THAT(visited(removed), IsEmpty());
  world.destroy(first);
  const Entity second = world.spawn(Health{});
  world.remove<Health>(second);
  EXPECT_THAT(visited(removed), ElementsAre(first, second));
  EXPECT_THAT(visited(removed), IsEmpty());
}

TEST(Changes, WhatAnObserverSetsOnADyingEntityIsNotLeftToTheNextInItsSlot) {
  World world;
  world.on_remove<Position>([&](Entity entity, Position&) { world.set(entity, Health{1}); });
  world.on_remove<Health>([&](Entity entity, Health&) { world.set(entity, Position{1}); });
  const Query<> queries[] = {world.query<>().changed<Health>(),
                             world.query<>().changed<Position>()};
  const Entity knight = world.spawn(Health{5}, Position{});
  for (const Query<>& query : queries) EXPECT_EQ(loop_over(query), 1);
  world.destroy(knight);
  world.spawn(Frozen{});
  for (const Query<>& query : queries) EXPECT_EQ(loop_over(query), 0);
}

TEST(Changes, AWriteThroughAKeptReferenceIsSeen) {
  World world;
  world.spawn_n(5000, Health{}, Label{});
  const Entity entity = world.spawn(Health{}, Label{"a"}, Anchor{"a"}, Frozen{});
  Anchor& anchor = world.get<Anchor>(entity);
  const Query<> queries[] = {world.query<>().changed<Health>(), world.query<>().changed<Label>(),
                             world.query<>().changed<Anchor>()};
  auto [health] = world.query<Health>().with<Frozen>().single();
  Label& label = world.get<Label>(entity);
  for (int frame = 0; frame < 5; ++frame) {
    for (const Query<>& query : queries) loop_over(query);
    world.end_frame();
    for (const Query<>& query : queries) EXPECT_TRUE(query.empty());
    ++health.hp;
    ++label.text[0];
    ++anchor.text[0];
    for (const Query<>& query : queries) EXPECT_EQ(loop_over(query), 1);
  }
}

TEST(Changes, APointerOutOfALoopIsFoundByTheSweep) {
  World world;
  world.spawn_n(1000, Health{});
  const auto changed = world.query<>().changed<Health>();
  Health* last = nullptr;
  world.query<Health>().each([&](Health& value) { last = &value; });
  loop_over(changed);
  last->hp = 1;
  int seen = 0;
  for (int look = 0; look < 40; ++look) seen += loop_over(changed);
  EXPECT_EQ(seen, 1);
}

TEST(Changes, PaddingIsNoChange) {
  World world;
  const Entity entity = world.spawn(Padded{});
  const auto changed = world.query<>().changed<Padded>();
  loop_over(changed);
  reinterpret_cast<unsigned char*>(&world.get<Padded>(entity))[3] ^= 0xFF;
  EXPECT_EQ(loop_over(changed), 0);
}

TEST(Changes, ALoopThatIsLeftEarlyKeepsTheRest) {
  World world;
  std::vector<Entity> all(5);
  const auto added = world.query<Entity>().added<Health>();
  const auto removed = world.query<Entity>().removed<Health>();
  const auto take_one_by_one = [](const Query<Entity>& query) {
    std::vector<Entity> taken;
    while (!query.empty()) {
      for (auto [entity] : query) {
        taken.push_back(entity);
        break;
      }
    }
    return taken;
  };
  world.spawn_n(all, Health{});
  EXPECT_EQ(take_one_by_one(added), all);
  world.remove<Health>(all[0]);
  world.remove<Health>(all[1]);
  world.query<Health>().destroy_all();
  EXPECT_THAT(take_one_by_one(removed), UnorderedElementsAreArray(all));
}

TEST(Changes, AQueryWrittenInlineGoesOnFromFrameToFrame) {
  World world;
  std::vector<Entity> all(4);
  world.spawn_n(all, Health{});
  const QueryTerm terms[] = {{world.id<Health>(), QueryTerm::Use::changed}};
  std::vector<int> seen[5];
  for (int frame = 0; frame < 4; ++frame) {
    if (frame == 2) world.get<Health>(all[0]).hp = 1;
    if (frame == 2) world.destroy(all[1]);
    seen[0].push_back(loop_over(world.query<>().changed<Health>().without<Frozen>()));
    seen[1].push_back(loop_over(world.query<>().changed<Health>().without<Frozen>()));
    seen[2].push_back(0);
    world.query(terms).each_chunk(
        [&](const QueryRun& run) { seen[2].back() += static_cast<int>(run.entities.size()); });
    const auto local = world.query<Entity, Changed<Health>>();
    seen[3].push_back(local.empty() ? 0 : loop_over(local));
    seen[4].push_back(loop_over(world.query<>().removed<Health>()));
    world.end_frame();
  }
  for (int form = 0; form < 4; ++form) EXPECT_THAT(seen[form], ElementsAre(4, 0, 1, 0)) << form;
  EXPECT_THAT(seen[4], ElementsAre(0, 0, 1, 0));
}

TEST(Changes, ALocalQueryWithTwoLoopsGoesOnToo) {
  World world;
  world.spawn_n(3, Health{});
  int seen = 0;
  for (int frame = 0; frame < 4; ++frame) {
    {
      const auto local = world.query<>().changed<Health>();
      seen += loop_over(local) + loop_over(local);
    }
    world.end_frame();
  }
  EXPECT_EQ(seen, 3);
}

TEST(Changes, QueriesThatAreKeptStayApartAndStartAfresh) {
  World world;
  world.spawn_n(3, Health{});
  const auto make = [&] { return world.query<>().changed<Health>(); };
  for (int life = 0; life < 2; ++life) {
    const Query<> first = make();
    const Query<> second = make();
    for (const int expected : {3, 0}) {
      EXPECT_EQ(loop_over(first), expected);
      EXPECT_EQ(loop_over(second), expected);
    }
  }
}

TEST(Changes, AToolThatLooksDoesNotChangeWhatASystemSees) {
  World world;
  const Entity entity = world.spawn(Health{1});
  Schedule schedule;
  schedule.add("count", [](Position& seen, Changed<Health>) { ++seen.x; });
  world.set(entity, Position{});
  schedule.run(world);
  world.get<Health>(entity).hp = 2;
  static_cast<void>(world.snapshot());
  static_cast<void>(world.systems());
  world.get<Health>(entity).hp = 1;
  schedule.run(world);
  EXPECT_EQ(world.get<Position>(entity).x, 1);
}

TEST(Names, AreFoundHoweverTheyWereWritten) {
  World world;
  const Entity entity = world.spawn(EntityName{"a"});
  EntityName& name = world.get<EntityName>(entity);
  for (const char* next : {"b", "c", "d", "e"}) {
    const std::string last = name.text;
    EXPECT_EQ(world.find(next), Entity{});
    name.text = next;
    EXPECT_EQ(world.find(last), Entity{});
    EXPECT_EQ(world.find(next), entity);
  }
  world.spawn_n(4, EntityName{"x"});
  world.query<EntityName>().each([&](EntityName& own) {
    std::string unique = "n";
    while (world.find(unique)) unique += '+';
    own.text = unique;
  });
  EXPECT_TRUE(world.find("n") && world.find("n++++"));
}

}  // namespace
}  // namespace vitrine::test
