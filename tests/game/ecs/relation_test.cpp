#include "game/ecs/components.hpp"

namespace vitrine::test {
namespace {

struct DockedAt {
  static constexpr ComponentOptions vitrine_options{.on_target_death = OnTargetDeath::forbid};
};
struct BoundTo {
  static constexpr ComponentOptions vitrine_options{.on_target_death =
                                                        OnTargetDeath::destroy_source};
};
struct Needs {
  static constexpr ComponentOptions vitrine_options{.acyclic = true};
};

TEST(Relations, PairTermsRunOnceForEachPair) {
  World world;
  const Entity a = world.spawn(Health{0});
  const Entity b = world.spawn(Health{0});
  const Entity c = world.spawn();
  world.relate(a, b, Likes{1});
  world.relate(a, c, Likes{2});
  world.relate(c, a, Likes{4});
  const auto query = world.query<Health, Pair<const Likes>>();
  std::vector<Entity> targets;
  query.each([&](Health& sum, Pair<const Likes> pair) {
    sum.hp += pair->amount;
    targets.push_back(pair.target());
  });
  EXPECT_EQ(world.get<Health>(a).hp, 3);
  EXPECT_THAT(targets, ElementsAre(b, c));
  EXPECT_EQ(query.count(), 1);
}

TEST(Relations, ASymmetricPairSharesItsData) {
  World world;
  const Entity a = world.spawn();
  const Entity b = world.spawn();
  world.relate(a, b, MarriedTo{"yes"});
  EXPECT_EQ(world.relation<MarriedTo>(a, b), world.relation<MarriedTo>(b, a));
  world.relate(world.spawn(), b, MarriedTo{});
  EXPECT_FALSE(world.related<MarriedTo>(a));
}

TEST(Relations, ForbiddenTargetsSurviveDestroy) {
  World world{throwing()};
  const Entity port = world.spawn();
  const Entity ship = world.spawn();
  world.relate<DockedAt>(ship, port);
  EXPECT_THAT(misuse_of([&] { world.destroy(port); }),
              AllOf(HasSubstr("entity #1 still has"), HasSubstr("DockedAt(#0)")));
  EXPECT_TRUE(world.alive(port));
  world.set_parent(ship, port);
  EXPECT_TRUE(world.destroy(port));
  EXPECT_EQ(world.size(), 0);
}

TEST(Relations, ARingThatDiesTogetherEnds) {
  World world;
  std::vector<Entity> ring(5);
  world.spawn_n(ring);
  for (std::size_t at = 0; at < ring.size(); ++at)
    world.relate<BoundTo>(ring[at], ring[(at + 1) % ring.size()]);
  world.destroy(ring[2]);
  EXPECT_EQ(world.size(), 0);
}

TEST(Relations, AnAcyclicRelationAllowsDiamondsButNoCycles) {
  World world{throwing()};
  std::vector<Entity> e(4);
  world.spawn_n(e);
  for (const auto& [from, to] : {std::pair{0, 1}, {0, 2}, {1, 3}, {2, 3}})
    EXPECT_TRUE(world.relate<Needs>(e[from], e[to]));
  EXPECT_THAT(misuse_of([&] { world.relate<Needs>(e[3], e[0]); }), HasSubstr("would make a cycle"));
}

TEST(Relations, GroupsShareAnArchetypeAndAreReclaimed) {
  World world;
  for (int team = 0; team < 200; ++team) {
    const Entity leader = world.spawn();
    for (int member = 0; member < 3; ++member)
      world.relate<MemberOf>(world.spawn(Health{}), leader);
    std::vector<std::size_t> runs;
    world.query<Health>().related<MemberOf>(leader).each_chunk(
        [&](std::span<Health> run) { runs.push_back(run.size()); });
    ASSERT_THAT(runs, ElementsAre(3));
    world.destroy(leader);
  }
  EXPECT_GE(world.stats().empty_archetypes, 200);
  world.shrink();
  EXPECT_EQ(world.stats().empty_archetypes, 0);
  EXPECT_EQ(world.query<Health>().count(), 600);
  EXPECT_TRUE(succeeded(world.validate()));
}

TEST(Hierarchy, ChildrenKeepTheOrderThatTheyAreGiven) {
  World world;
  std::vector<Entity> e(4);
  world.spawn_n(e);
  world.set_parent(e[1], e[0]);
  world.set_parent(e[2], e[0]);
  world.set_parent(e[3], e[0], 1);
  EXPECT_THAT(world.children(e[0]).to_vector(), ElementsAre(e[1], e[3], e[2]));
  world.set_parent(e[2], e[0], 0);
  EXPECT_TRUE(succeeded(world.restore(world.snapshot())));
  EXPECT_THAT(world.children(e[0]).to_vector(), ElementsAre(e[2], e[1], e[3]));
  for (const Entity child : world.children(e[0])) world.destroy(child);
  EXPECT_EQ(world.size(), 1);
}

TEST(Hierarchy, ACycleIsRefusedWithAMessage) {
  World world;
  const Entity top = world.spawn();
  const Entity bottom = world.spawn();
  world.set_parent(bottom, top);
  ::testing::internal::CaptureStderr();
  EXPECT_FALSE(world.set_parent(top, bottom) || world.set_parent(top, top));
  EXPECT_THAT(::testing::internal::GetCapturedStderr(),
              HasSubstr("relating #0 to #1 would make a cycle"));
  EXPECT_EQ(world.parent(top), Entity{});
}

TEST(Hierarchy, AChainOfAHundredThousandIsWalkedClonedAndDestroyed) {
  World world;
  std::vector<Entity> chain(100'000);
  world.spawn_n(chain, Health{1});
  for (std::size_t at = chain.size() - 1; at != 0; --at) world.set_parent(chain[at - 1], chain[at]);
  world.query<Health, Parent<Health>>().parents_first().each(
      [](Health& depth, Parent<Health> parent) { depth.hp += parent->hp; });
  EXPECT_EQ(world.get<Health>(chain.front()).hp, 100'000);
  world.clone(chain.back());
  world.destroy(chain.back());
  EXPECT_EQ(world.size(), 100'000);
}

TEST(Hierarchy, AChildsObserverStillFindsItsParent) {
  World world;
  const Entity parent = world.spawn(Position{5, 0});
  world.set_parent(world.spawn(Health{}), parent);
  float seen = 0;
  world.on_remove<Health>(
      [&](Entity child, Health&) { seen = world.get<Position>(world.parent(child)).x; });
  world.destroy(parent);
  EXPECT_EQ(seen, 5);
}

TEST(Hierarchy, AnOptionalParentTermMatchesRootsToo) {
  World world;
  const Entity root = world.spawn(Position{1, 0}, Health{});
  const Entity child = world.spawn(Health{});
  world.set_parent(child, root);
  world.query<Health, Parent<Position*>>().each(
      [](Health& value, Parent<Position*> parent) { value.hp = parent ? 2 : 1; });
  EXPECT_EQ(world.get<Health>(root).hp, 1);
  EXPECT_EQ(world.get<Health>(child).hp, 2);
}

TEST(Names, PathsLeadBackToTheirEntities) {
  World world;
  const Entity ship = world.spawn(EntityName{"ship"});
  const Entity nameless = world.spawn();
  const Entity gun = world.spawn(EntityName{"a/b\\c"});
  world.set_parent(nameless, ship);
  world.set_parent(gun, nameless);
  EXPECT_EQ(world.path(gun), "ship/#1/a\\/b\\\\c");
  EXPECT_EQ(world.find(world.path(gun)), gun);
  EXPECT_EQ(world.find("#1", ship), nameless);
  for (const char* wrong : {"", "ship/", "#1", "boat", "ship/#", "ship/#99999999999"})
    EXPECT_EQ(world.find(wrong), Entity{}) << wrong;
  world.get<EntityName>(ship).text = "boat";
  world.disable(ship);
  EXPECT_EQ(world.find("boat"), ship);
  EXPECT_EQ(world.find("ship"), Entity{});
  world.destroy(ship);
  EXPECT_EQ(world.find("boat"), Entity{});
}

Entity named_child(World& world, Entity parent, const std::string& name, int hp) {
  const Entity child = world.prefab(EntityName{name}, Health{hp});
  world.set_parent(child, parent);
  return child;
}

TEST(Prefabs, InstancesGetChildrenAndTheirOwnReferences) {
  World world;
  const Entity outsider = world.spawn();
  const Entity tank = world.prefab(Health{10}, Burning{1});
  const Entity turret = named_child(world, tank, "turret", 3);
  world.set(tank, Aim{turret});
  world.set(turret, Aim{outsider});
  world.relate(turret, tank, Likes{7});
  const std::vector<Entity> tanks = world.instantiate_n(20'000, tank, Health{99}, Frozen{});
  EXPECT_EQ(world.query<Health>().count(), 40'000);
  for (const Entity copy : {tanks.front(), tanks.back()}) {
    const Entity own_turret = world.find("turret", copy);
    EXPECT_EQ(world.get<Aim>(copy).at, own_turret);
    EXPECT_EQ(world.get<Aim>(own_turret).at, outsider);
    EXPECT_EQ(world.relation<Likes>(own_turret, copy)->amount, 7);
    EXPECT_EQ(world.get<Health>(copy).hp, 99);
    EXPECT_TRUE((world.has<Frozen, Burning>(copy)));
  }
  EXPECT_TRUE(succeeded(world.validate()));
}

TEST(Prefabs, ChildrenOfAPrefabAreHiddenFromQueries) {
  World world;
  const Entity tank = world.prefab();
  named_child(world, tank, "turret", 1);
  EXPECT_EQ(world.query<Health>().count(), 0);
}

TEST(Prefabs, AVariantFollowsItsBaseButForItsOverrides) {
  World world;
  const Entity base = world.prefab(Health{10}, Position{1, 1});
  world.set(named_child(world, base, "gun", 1), Frozen{});
  const Entity elite = world.variant(base, Health{50});
  named_child(world, elite, "gun", 2);
  named_child(world, elite, "flag", 3);
  world.set(base, Position{2, 2});
  const Entity unit = world.instantiate(elite);
  EXPECT_EQ(world.get<Health>(unit).hp, 50);
  EXPECT_EQ(world.get<Position>(unit).x, 2);
  EXPECT_EQ(world.children(unit).size(), 2);
  EXPECT_EQ(world.get<Health>(world.find("gun", unit)).hp, 2);
  EXPECT_TRUE(world.has<Frozen>(world.find("gun", unit)));
  EXPECT_FALSE(world.related<VariantOf>(unit));
}

TEST(Prefabs, EachNestedPrefabKeepsItsOwnReferences) {
  World world;
  const Entity wheel = world.prefab();
  world.set(named_child(world, wheel, "hub", 1), Aim{wheel});
  const Entity cart = world.prefab();
  for (const char* side : {"left", "right"})
    world.set_parent(world.variant(wheel, EntityName{side}), cart);
  const Entity made = world.instantiate(cart);
  for (const std::string side : {"left", "right"}) {
    EXPECT_EQ(world.get<Aim>(world.find(side + "/hub", made)).at, world.find(side, made));
  }
}

TEST(Prefabs, WhatCannotBeCopiedIsReportedAndLeavesNothingBehind) {
  World world{throwing()};
  const Entity owner = world.spawn(std::make_unique<int>(1));
  EXPECT_THAT(misuse_of([&] { world.clone(owner); }),
              AllOf(HasSubstr("#0 cannot be copied"), HasSubstr("unique_ptr")));
  const Entity endless = world.prefab();
  world.set_parent(world.variant(endless), endless);
  EXPECT_THAT(misuse_of([&] { world.instantiate(endless); }),
              HasSubstr("contains a variant of itself"));
  EXPECT_EQ(world.size(), 3);
  EXPECT_TRUE(succeeded(world.validate()));
}

}  // namespace
}  // namespace vitrine::test
