#include "game/ecs/components.hpp"

#include <cmath>
#include <cstring>

namespace vitrine::test {
namespace {

TEST(Query, EveryFormOfLoopVisitsEachMatchOnce) {
  World world;
  world.spawn_n(40'000, Position{}, Velocity{1, 0});
  const Entity frozen = world.spawn(Position{}, Velocity{1, 0}, Frozen{});
  const auto moving = world.query<Position, const Velocity>().without<Frozen>();
  moving.each([](Position& p, const Velocity& v) { p.x += v.dx; });
  moving.par_each([](Entity, Position& p, Velocity v) { p.x += v.dx; });
  moving.each_chunk([](std::span<Position> p, std::span<const Velocity> v) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(p.data()) % 64, 0);
    for (std::size_t row = 0; row < p.size(); ++row) p[row].x += v[row].dx;
  });
  for (auto [p, v] : moving) p.x += v.dx;
  std::size_t right = 0;
  moving.each([&](auto& p, auto&) { right += p.x == 4 ? 1 : 0; });
  EXPECT_EQ(right, 40'000);
  EXPECT_EQ(moving.count(), 40'000);
  EXPECT_EQ(world.get<Position>(frozen).x, 0);
  EXPECT_FALSE(moving.contains(frozen));
}

TEST(Query, OptionalTermsAreNullOrEmptyWhereMissing) {
  World world;
  world.spawn(Health{1});
  world.spawn(Health{2}, Velocity{5, 0});
  const auto query = world.query<const Health, Velocity*>();
  query.each([](const Health& value, Velocity* v) { EXPECT_EQ(v != nullptr, value.hp == 2); });
  std::vector<std::size_t> sizes;
  query.each_chunk([&](std::span<const Entity>, std::span<const Health>, std::span<Velocity> v) {
    sizes.push_back(v.size());
  });
  EXPECT_THAT(sizes, ElementsAre(0, 1));
}

TEST(Query, DisabledEntitiesAndPrefabsAreLeftOutUnlessAskedFor) {
  World world;
  const Entity plain = world.spawn(Health{});
  const Entity off = world.spawn(Health{});
  const Entity prefab = world.prefab(Health{});
  world.disable(off);
  const auto query = world.query<Health>();
  EXPECT_THAT(query.entities(), ElementsAre(plain));
  EXPECT_THAT(query.include_disabled().entities(), ElementsAre(plain, off));
  EXPECT_THAT(query.with<Prefab>().entities(), ElementsAre(prefab));
  world.enable(off);
  EXPECT_EQ(query.count(), 2);
}

TEST(Query, SingleWantsExactlyOne) {
  World world{throwing()};
  const auto query = world.query<Entity, Health, Without<Frozen>>();
  EXPECT_THAT(misuse_of([&] { (void)query.single(); }), HasSubstr("matches 0 entities"));
  const Entity only = world.spawn(Health{3});
  auto [entity, value] = query.single();
  value.hp = 4;
  EXPECT_EQ(entity, only);
  EXPECT_EQ(world.get<Health>(only).hp, 4);
  world.spawn(Health{});
  EXPECT_THAT(misuse_of([&] { (void)query.single(); }), HasSubstr("matches 2 entities"));
}

TEST(Query, SortedIterationIsStableAcrossArchetypes) {
  World world;
  const Entity c = world.spawn(Health{3});
  const Entity a = world.spawn(Health{1});
  const Entity b = world.spawn(Health{1}, Frozen{});
  std::vector<Entity> order;
  world.query<const Health>().each_sorted(
      [](const Health& value) { return value.hp; },
      [&](Entity entity, const Health&) { order.push_back(entity); });
  EXPECT_THAT(order, ElementsAre(a, b, c));
}

TEST(Query, BulkChangesMoveWholeChunksAndKeepHandles) {
  World world;
  std::vector<Entity> handles(50'000);
  world.spawn_n(handles, Health{1}, Label{"a text that is too long for the string's own room"});
  const Health* address = &world.get<Health>(handles[20'000]);
  const auto all = world.query<Health>();
  all.set_all(Frozen{});
  all.set_all(Position{1, 2});
  all.remove_all<Label>();
  EXPECT_EQ(&world.get<Health>(handles[20'000]), address);
  EXPECT_EQ((world.query<Position, Frozen>().without<Label>().count()), 50'000);
  EXPECT_EQ(world.get<Position>(handles.back()).y, 2);
  EXPECT_TRUE(succeeded(world.validate()));
  all.destroy_all();
  EXPECT_FALSE(world.alive(handles[123]) || world.has<Health>(handles[123]));
  EXPECT_TRUE(succeeded(world.validate()));
}

TEST(Changes, OnlyValuesThatReallyChangedCount) {
  World world;
  std::vector<Entity> handles(1000);
  world.spawn_n(handles, Health{1});
  const auto changed = world.query<Entity>().changed<Health>();
  EXPECT_EQ(visited(changed).size(), 1000);
  world.query<Health>().each(
      [&](Entity entity, Health& value) { value.hp = entity == handles[700] ? 2 : 1; });
  world.get<Health>(handles[5]).hp = 9;
  (void)world.get<Health>(handles[6]);
  world.set(handles[7], Frozen{});
  EXPECT_EQ(changed.count(), 2);
  EXPECT_THAT(visited(changed), ElementsAre(handles[5], handles[700]));
  EXPECT_THAT(visited(changed), IsEmpty());
}

TEST(Changes, AddedIsNotChanged) {
  World world;
  const auto added = world.query<Entity, Added<Burning>>();
  const Entity entity = world.spawn(Burning{1});
  EXPECT_THAT(visited(added), ElementsAre(entity));
  world.set(entity, Burning{2});
  EXPECT_THAT(visited(added), IsEmpty());
}

TEST(Changes, EarlyAndRareSystemsSeeEachChangeExactlyOnce) {
  World world;
  std::vector<Entity> handles(40);
  world.spawn_n(handles, Health{}, Label{});
  struct Seen {
    std::vector<Entity> changed;
    std::vector<Entity> removed;
  } early, rare;
  Schedule schedule;
  for (Seen* seen : {&early, &rare}) {
    const std::string name = seen == &early ? "early" : "rare";
    const auto due = [seen, &rare](World& running) {
      return seen != &rare || running.frame() % 10 == 0;
    };
    schedule
        .add(name + " changed",
             [seen](Entity entity, const Health& value, Changed<Health>) {
               if (value.hp != 0) seen->changed.push_back(entity);
             })
        .when(due);
    schedule
        .add(name + " removed",
             [seen](Entity entity, Removed<Label>) { seen->removed.push_back(entity); })
        .when(due);
  }
  schedule.add("write", [&](World& running) {
    if (running.frame() >= 20) return;
    running.get<Health>(handles[running.frame()]).hp = 1;
    const Entity loser = handles[20 + running.frame()];
    running.frame() % 2 == 0 ? running.remove<Label>(loser) : void(running.destroy(loser));
  });
  for (int frame = 0; frame < 41; ++frame) schedule.run(world);
  for (const Seen& seen : {early, rare}) {
    EXPECT_EQ(seen.changed, std::vector(handles.begin(), handles.begin() + 20));
    EXPECT_THAT(seen.removed, UnorderedElementsAreArray(handles.begin() + 20, handles.end()));
  }
}

TEST(Events, EachReaderSeesEachEventOnceAtItsOwnPace) {
  World world;
  EventReader<Label> quick = world.reader<Label>();
  EventReader<Label> slow = world.reader<Label>();
  int quick_count = 0;
  for (int frame = 0; frame < 500; ++frame) {
    world.send(Label{std::to_string(frame)});
    for (const Label& event : quick) EXPECT_EQ(event.text, std::to_string(quick_count++));
    world.end_frame();
  }
  EXPECT_EQ(quick_count, 500);
  int slow_count = 0;
  for (const Label& event : slow) {
    world.send(Label{"later"});
    EXPECT_EQ(event.text, std::to_string(slow_count++));
  }
  EXPECT_EQ(slow_count, 500);
  EXPECT_EQ(slow.size(), 500);
}

TEST(Events, ThoseThatNobodyReadsGoAtTheEndOfTheFrame) {
  World world;
  world.send(Damage{1});
  EXPECT_EQ(world.reader<Damage>().size(), 1);
  world.end_frame();
  EXPECT_EQ(world.reader<Damage>().size(), 0);
}

TEST(Observers, HearOfAdditionsValuesAndRemovalsUntilRemoved) {
  World world;
  std::string log;
  const ObserverId adding = world.on_add<Health>(
      [&](Entity, Health& value) { log += "add" + std::to_string(value.hp) + " "; });
  world.on_set<Health>(
      [&](Entity, const Health& value) { log += "set" + std::to_string(value.hp) + " "; });
  world.on_remove<Health>([&](Entity entity, Health&) {
    log += "remove" + std::to_string(world.get<Health>(entity).hp) + " ";
  });
  const Entity entity = world.spawn(Health{1});
  world.set(entity, Health{2});
  world.remove<Health>(entity);
  world.remove_observer(adding);
  world.spawn_n(1, Health{3});
  world.clear();
  EXPECT_EQ(log, "add1 set1 set2 remove2 set3 remove3 ");
}

// Sums of products, which fused multiply-add would round differently.
std::vector<Position> simulate_with(InstructionSet instructions) {
  World world{{.instruction_set = instructions}};
  world.spawn_n(1003, [](std::size_t i) {
    const auto seed = static_cast<float>(i);
    return std::pair{Position{std::sin(seed), std::cos(seed)},
                     Velocity{seed * 0.37F, 1 / (seed + 3)}};
  });
  const auto query = world.query<Position, Velocity>();
  for (int step = 0; step < 50; ++step) {
    query.each([](Position& p, Velocity& v) {
      v.dx = v.dx * 0.99F - p.x * 0.013F;
      v.dy = v.dy * 0.98F - p.y * 0.017F;
      p.x += v.dx * 0.016F;
      p.y += v.dy * 0.016F;
    });
  }
  std::vector<Position> result;
  for (auto [p, v] : query) result.push_back(p);
  return result;
}

TEST(Query, MovesStayRightAfterShrinkHasForgottenTheArchetypesOfTheLastOne) {
  World world;
  for (int round = 0; round < 3; ++round) {
    const Entity entity = world.spawn(Position{1, 2});
    world.set(entity, Velocity{3, 4});
    EXPECT_EQ(world.get<Position>(entity).y, 2);
    world.remove<Velocity>(entity);
    world.shrink();
    world.set(entity, Velocity{5, 6});
    world.shrink();
    world.remove<Velocity>(entity);
    ASSERT_TRUE(world.validate());
    world.destroy(entity);
    world.shrink();
  }
}

class InstructionSets : public ::testing::TestWithParam<InstructionSet> {};

TEST_P(InstructionSets, GiveTheSameBitsAsTheBaseline) {
  if (GetParam() > best_instruction_set()) GTEST_SKIP() << "this processor lacks it";
  const std::vector<Position> baseline = simulate_with(InstructionSet::baseline);
  const std::vector<Position> wide = simulate_with(GetParam());
  ASSERT_EQ(wide.size(), baseline.size());
  EXPECT_EQ(std::memcmp(wide.data(), baseline.data(), wide.size() * sizeof(Position)), 0);
}

struct Fighter {
  Position at;
  std::int32_t hp;
  std::uint8_t state;
  std::uint16_t scars[2];
};

template <class Body>
std::uint64_t hash_after_fighting(InstructionSet instructions, Body body) {
  World world{{.instruction_set = instructions}};
  world.set_resource(Health{7});
  for (int i = 0; i < 1003; ++i) {
    const Entity entity =
        world.spawn(Fighter{{std::sin(static_cast<float>(i)), 0}, i % 23, 0, {1, 2}},
                    Velocity{static_cast<float>(i % 5) - 2, 0.37F}, Frozen{});
    if (i % 100 == 0) world.set(entity, Position{});
  }
  Schedule schedule;
  schedule.add("fight", body);
  for (int frame = 0; frame < 20; ++frame) schedule.run(world, 0.25);
  return world.state_hash();
}

TEST_P(InstructionSets, SimdBodyGivesTheSameWorldAsAPlainOne) {
  if (GetParam() > best_instruction_set()) GTEST_SKIP() << "this processor lacks it";
  const auto fight = [](Entity entity, Fighter& fighter, const Velocity& v, const Frozen&,
                        Position* shadow, Res<const Health> full, Time time) {
    if (fighter.hp <= 0) {
      fighter.hp = full->hp + static_cast<std::int32_t>(entity.index() % 3);
      ++fighter.scars[fighter.state++ % 2];
    } else if (fighter.at.x > 0) {
      fighter.hp -= 2;
    }
    fighter.at.x += v.dx * time.delta;
    if (shadow != nullptr) *shadow = fighter.at;
  };
  const std::uint64_t plain = hash_after_fighting(InstructionSet::baseline, fight);
  EXPECT_EQ(hash_after_fighting(GetParam(), simd(fight)), plain);
  EXPECT_EQ(hash_after_fighting(InstructionSet::baseline, simd(fight)), plain);
  EXPECT_NE(hash_after_fighting(GetParam(), [](Fighter&) {}), plain);
}

INSTANTIATE_TEST_SUITE_P(Query, InstructionSets,
                         ::testing::Values(InstructionSet::avx2, InstructionSet::avx512),
                         [](const auto& tested) {
                           return tested.param == InstructionSet::avx2 ? "avx2" : "avx512";
                         });

}  // namespace
}  // namespace vitrine::test
