#include "game/ecs/components.hpp"
#include "support/files.hpp"

#include <random>

namespace vitrine::test {
namespace {

Snapshot through_bytes(const Snapshot& snapshot) {
  return *decode_snapshot(encode_snapshot(snapshot));
}

// What a program with other types would have saved. `fill` writes the one value.
template <class F>
Snapshot saved_by_another(RuntimeType type, F fill, const ComponentOptions& options = {}) {
  World world;
  const ComponentId id = *world.define(std::move(type), options);
  const Entity entity = world.spawn(Health{5});
  world.add(entity, id);
  fill(world.try_get(entity, id));
  return through_bytes(*world.save());
}

RuntimeType one_int(std::string_view name, std::string_view field) {
  return *RuntimeType::structure(name, {{field, &type_of<int>()}});
}
auto writes(int value) {
  return [value](void* target) { *static_cast<int*>(target) = value; };
}

constexpr Entity first_entity{0, 0};

TEST(Rollback, SpawningAfterARestoreGivesTheSameHandlesAndOrderEachTime) {
  World world;
  std::vector<Entity> handles(100);
  world.spawn_n(handles, Health{1});
  for (std::size_t at = 0; at < 100; at += 3) world.destroy(handles[at]);
  world.set(handles[1], Frozen{});
  const Snapshot saved = world.snapshot();
  const auto go_on = [&](World& playing) {
    playing.spawn_n(20, Health{}, Position{});
    playing.query<Health>().without<Position>().without<Frozen>().set_all(Label{});
    playing.spawn_n(40, Health{});
    return playing.query<Health>().entities();
  };
  const std::vector<Entity> expected = go_on(world);
  World elsewhere;
  elsewhere.spawn(Health{}, Label{});
  for (World* playing : {&world, &world, &elsewhere}) {
    ASSERT_TRUE(succeeded(playing->restore(saved)));
    EXPECT_EQ(go_on(*playing), expected);
  }
}

TEST(Rollback, ARandomGeneratorGoesBackToo) {
  World world;
  const Entity entity = world.spawn(std::minstd_rand{7});
  const Snapshot saved = world.snapshot();
  const auto drawn = world.get<std::minstd_rand>(entity)();
  ASSERT_TRUE(succeeded(world.restore(saved)));
  EXPECT_EQ(world.get<std::minstd_rand>(entity)(), drawn);
}

TEST(Saves, EveryFeatureComesBackFromAFileInAWorldThatKnowsNoTypes) {
  const TempFolder folder;
  World world;
  const Entity a = world.spawn(Label{"a"}, Burning{3}, EntityName{"top"});
  const Entity b = world.prefab(Aim{a}, Anchor{"b"});
  world.add(a, world.tag(47));
  world.add(a, world.tag("boss"));
  world.relate(a, b, MarriedTo{"vow"});
  world.relate<MemberOf>(a, b);
  world.set_parent(b, a);
  world.append(a, Health{1});
  world.set_resource(Score{9});
  world.send(Damage{4});
  ASSERT_TRUE(succeeded(world.save(folder.file("game.vsnap"))));

  World loaded;
  ASSERT_TRUE(succeeded(loaded.load(folder.file("game.vsnap"))));
  EXPECT_TRUE(succeeded(loaded.validate()));
  EXPECT_EQ(loaded.state_hash(), world.state_hash());
  EXPECT_EQ(loaded.relation<MarriedTo>(b, a)->vow, "vow");
  EXPECT_TRUE(loaded.has(a, loaded.tag(47)) && loaded.has(a, loaded.tag("boss")));
  EXPECT_THAT(loaded.query<>().related<MemberOf>(b).entities(), ElementsAre(a));
  EXPECT_EQ(loaded.find("top"), a);
  EXPECT_EQ(loaded.reader<Damage>().size(), 1);
  EXPECT_THAT(loaded.load(folder.file("none.vsnap")).error().message, HasSubstr("none.vsnap"));
}

TEST(Saves, LoadKeepsAResourceThatTheSavingProgramLackedButRestoreDoesNot) {
  const TempFolder folder;
  ASSERT_TRUE(succeeded(World{}.save(folder.file("old.vsnap"))));
  World world;
  world.set_resource(Score{1});
  ASSERT_TRUE(succeeded(world.load(folder.file("old.vsnap"))));
  EXPECT_NE(world.try_resource<Score>(), nullptr);
  ASSERT_TRUE(succeeded(world.restore(World{}.snapshot())));
  EXPECT_EQ(world.try_resource<Score>(), nullptr);
}

struct Armour {
  static constexpr ComponentOptions vitrine_options{.renamed_from = "Shield"};
  float weight = 1.5F;
  std::int64_t rating = 0;
};

void vitrine_describe(Description<Armour>& type) {
  type.hints(&Armour::rating, {.renamed_from = "strength"});
}

TEST(Saves, SurviveRenamedAddedAndWidenedFields) {
  World world;
  ASSERT_TRUE(
      succeeded(world.restore(saved_by_another(one_int("Shield", "strength"), writes(-7)))));
  EXPECT_EQ(world.get<Armour>(first_entity).rating, -7);
  EXPECT_EQ(world.get<Armour>(first_entity).weight, 1.5F);
}

TEST(Saves, SurviveAChangeOfStorage) {
  World world;
  ASSERT_TRUE(succeeded(world.restore(saved_by_another(one_int("Burning", "heat"), writes(3)))));
  EXPECT_EQ(world.get<Burning>(first_entity).heat, 3);
  // Score is a table component of this program.
  world.spawn(Score{});
  ASSERT_TRUE(succeeded(world.restore(
      saved_by_another(one_int("Score", "points"), writes(4), {.storage = Storage::sparse}))));
  EXPECT_EQ(world.get<Score>(first_entity).points, 4);
  EXPECT_TRUE(succeeded(world.validate()));
}

template <class T>
struct Counted {
  T count;
};

TEST(Saves, LoadATypeWhoseNameAnotherSystemSpellsWithLongLong) {
  World world;
  world.spawn(Counted<long>{});
  const std::string here{type_of<Counted<long>>().name};
  const std::string there = here.substr(0, here.size() - 1) + " long>";
  ASSERT_TRUE(succeeded(world.restore(saved_by_another(one_int(there, "count"), writes(5)))));
  EXPECT_EQ(world.get<Counted<long>>(first_entity).count, 5);

  // A save that has both means two types.
  World both;
  const Entity entity = both.spawn(Counted<long>{6});
  both.add(entity, *both.define(one_int(there, "count")));
  ASSERT_TRUE(succeeded(world.restore(*both.save())));
  EXPECT_EQ(world.get<Counted<long>>(entity).count, 6);
  EXPECT_EQ(world.components(entity).size(), 2);
}

TEST(Saves, AValueThatDoesNotFitIsRefusedAndNothingChanges) {
  World world;
  const Entity entity = world.spawn(Burning{1});
  const Status status = world.restore(
      saved_by_another(*RuntimeType::structure("Burning", {{"heat", &type_of<std::int64_t>()}}),
                       [](void* value) { *static_cast<std::int64_t*>(value) = 1LL << 40; }));
  EXPECT_THAT(status.error().message, AllOf(HasSubstr("Burning"), HasSubstr("heat")));
  EXPECT_EQ(world.get<Burning>(entity).heat, 1);
}

TEST(Saves, UnknownComponentsAreKeptWrittenBackAndHandedOverOnceDefined) {
  World world;
  ASSERT_TRUE(succeeded(world.restore(saved_by_another(one_int("FromAMod", "level"), writes(12)))));
  world.set(first_entity, Frozen{});
  World later;
  ASSERT_TRUE(succeeded(later.restore(through_bytes(*world.save()))));
  const ComponentId id =
      *later.define(*RuntimeType::structure("FromAMod", {{"level", &type_of<double>()}}));
  EXPECT_EQ(*static_cast<double*>(later.try_get(first_entity, id)), 12);
  EXPECT_TRUE(later.has<Frozen>(first_entity));
  EXPECT_TRUE(succeeded(later.validate()));
}

struct Socket {
  int* handle = nullptr;
};
struct Texture {
  static constexpr ComponentOptions vitrine_options{.saved = false};
  std::shared_ptr<int> pixels;
};

TEST(Saves, ATypeThatCannotBeSavedIsReported) {
  World world;
  world.spawn(Socket{});
  EXPECT_THAT(world.save().error().message,
              AllOf(HasSubstr("Socket cannot be saved"), HasSubstr("handle")));
  EXPECT_THAT(World{}.restore(world.snapshot()).error().message, HasSubstr("Socket"));
}

TEST(Saves, TypesMarkedAsNotSavedAreLeftOutOfSavesButOutlastARollback) {
  World world;
  World bare;
  const auto pixels = std::make_shared<int>(1);
  const Entity kept = world.spawn(Health{1}, Texture{pixels});
  const Entity lost = world.spawn(Health{2}, Texture{pixels});
  bare.spawn(Health{1});
  bare.spawn(Health{2});
  EXPECT_EQ(world.state_hash(), bare.state_hash());
  const Snapshot all = world.snapshot();
  world.destroy(lost);
  world.set(kept, Frozen{});
  ASSERT_TRUE(succeeded(world.restore(all)));
  EXPECT_EQ(world.get<Texture>(kept).pixels, pixels);
  EXPECT_EQ(world.get<Texture>(lost).pixels, pixels);
  ASSERT_TRUE(succeeded(world.restore(*world.save())));
  EXPECT_EQ(world.get<Texture>(kept).pixels, pixels);
  EXPECT_EQ(pixels.use_count(), 5);  // Two are copies, for `all`.
  ASSERT_TRUE(succeeded(bare.restore(*world.save())));
  EXPECT_FALSE(bare.has<Texture>(kept));
}

TEST(Saves, MergeGivesNewHandlesAndMendsReferences) {
  World level;
  const Entity door = level.spawn(Health{1});
  const Entity gone = level.spawn();
  const Entity key = level.spawn(Aim{door}, Burning{2});
  const Entity lost = level.spawn(Aim{gone});
  level.destroy(gone);
  level.set_parent(key, door);
  level.set_resource(Score{1});

  World world;
  world.spawn_n(10, Health{});
  world.set_resource(Score{2});
  std::vector<Entity> aimed_at;
  world.on_add<Aim>([&](Entity, Aim& aim) { aimed_at.push_back(aim.at); });
  std::map<Entity, Entity> live;
  for (const MergedEntity& entity : *world.merge(*level.save())) live[entity.saved] = entity.live;
  EXPECT_EQ(world.size(), 13);
  EXPECT_THAT(aimed_at, ElementsAre(live[door], Entity{}));
  EXPECT_EQ(world.get<Aim>(live[lost]).at, Entity{});
  EXPECT_EQ(world.parent(live[key]), live[door]);
  EXPECT_EQ(world.get<Burning>(live[key]).heat, 2);
  EXPECT_EQ(world.resource<Score>().points, 2);
  EXPECT_TRUE(succeeded(world.validate()));
}

TEST(Saves, TheHashNoticesEveryKindOfDifference) {
  World world;
  const Entity a = world.spawn(Label{"a"}, Health{});
  const Entity b = world.spawn(Label{"b"});
  std::set<std::uint64_t> hashes{world.state_hash()};
  const std::function<void()> changes[] = {
      [&] { std::swap(world.get<Label>(a), world.get<Label>(b)); },
      [&] { world.get<Health>(a).hp = 1; },
      [&] { world.set(a, Frozen{}); },
      [&] { world.set(a, Selected{}); },
      [&] { world.add(a, world.tag(1)); },
      [&] { world.relate(a, b, Likes{1}); },
      [&] { world.relate(a, b, Likes{2}); },
      [&] { world.set_resource(Score{}); },
      [&] { world.spawn(); },
  };
  for (const auto& change : changes) {
    change();
    EXPECT_TRUE(hashes.insert(world.state_hash()).second) << hashes.size();
  }
}

TEST(Saves, AnInconsistentSnapshotIsRefused) {
  World world;
  const Entity a = world.spawn(Health{});
  const Entity b = world.spawn(Position{});
  world.set_parent(a, b);
  const Snapshot good = world.snapshot();
  const std::uint64_t hash = world.state_hash();

  Snapshot short_of_a_table = good;
  short_of_a_table.tables.pop_back();
  EXPECT_THAT(world.restore(short_of_a_table).error().message,
              HasSubstr("does not fit its entities"));
  short_of_a_table.attachments.clear();
  EXPECT_THAT(world.restore(short_of_a_table).error().message, HasSubstr("names the entity #1"));
  Snapshot own_parent = good;
  own_parent.pools.at(0).blocks.at(0).targets = good.pools.at(0).blocks.at(0).entities;
  EXPECT_THAT(world.restore(own_parent).error().message, HasSubstr("cycle"));
  EXPECT_EQ(world.state_hash(), hash);
}

TEST(Saves, PartOfAWorldHasJustThoseEntities) {
  World world;
  std::vector<Entity> handles(10);
  world.spawn_n(handles, Health{}, Burning{});
  world.destroy(handles[4]);
  const Entity wanted[] = {handles[7], handles[4], handles[2], handles[7]};
  const Snapshot part = world.snapshot(wanted);
  EXPECT_EQ(part.entity_count(), 2);
  EXPECT_EQ(part.component_count(), 4);
  World other;
  ASSERT_TRUE(succeeded(other.restore(part)));
  EXPECT_THAT(other.query<Burning>().entities(), UnorderedElementsAre(handles[2], handles[7]));
  EXPECT_TRUE(succeeded(other.validate()));
}

}  // namespace
}  // namespace vitrine::test
