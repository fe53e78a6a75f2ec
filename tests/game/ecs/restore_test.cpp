// What a restore does to observers, to what is not saved, and to clocks and readers.
#include "game/ecs/components.hpp"
#include "game/ecs/saved_game.hpp"
#include "support/files.hpp"

#include <map>

namespace vitrine::test {
namespace {

struct Handle {
  static constexpr ComponentOptions vitrine_options{.saved = false};
  explicit Handle(int number) : value(std::make_unique<int>(number)) {}
  std::unique_ptr<int> value;
};
struct Voice {
  static constexpr ComponentOptions vitrine_options{.storage = Storage::sparse, .saved = false};
  explicit Voice(int number) : value(number) {}
  int value;
};
struct Cached {
  static constexpr ComponentOptions vitrine_options{.saved = false};
  int value = 0;
};
struct Near {
  static constexpr ComponentOptions vitrine_options{.saved = false, .symmetric = true};
  std::string how;
};

TEST(Restore, ObserversHearTheNetDifferenceAndCannotAlterIt) {
  World world;
  world.set_resource(Score{});
  const Entity same = world.spawn(Label{"same"});
  const Entity edited = world.spawn(Label{"old"});
  const Entity killed = world.spawn(Label{"killed"});
  const Snapshot before = world.snapshot();
  const std::uint64_t hash = world.state_hash();
  world.set(same, Label{"same"}, Frozen{});
  world.set(edited, Label{"new"});
  world.destroy(killed);
  world.spawn(Label{"born"});

  std::vector<std::string> heard;
  const auto meddler = [&](const std::string& moment) {
    return [&, moment](Entity entity, Label& label) {
      heard.push_back(moment + label.text + (world.restoring() ? "" : "?"));
      world.set_parent(world.spawn(Health{}), entity);
      world.set(same, Label{"overwritten"}, Position{});
      world.send(Damage{});
      ++world.resource<Score>().points;
      world.get<Label>(same).text = "written";
      world.set(entity, Cached{7});
    };
  };
  world.on_add<Label>(meddler("add "));
  world.on_set<Label>(meddler("set "));
  world.on_remove<Label>(meddler("remove "));
  ASSERT_TRUE(succeeded(world.restore(before)));
  EXPECT_THAT(heard, ElementsAre("remove born", "set old", "add killed", "set killed"));
  EXPECT_EQ(world.state_hash(), hash);
  EXPECT_TRUE(world.reader<Damage>().empty());
  EXPECT_FALSE(world.restoring());
  EXPECT_TRUE(succeeded(world.validate()));
}

TEST(Restore, AnObserverMayRebuildWhatIsNotSaved) {
  World first;
  const Entity entity = first.spawn(Health{7});
  World world;
  world.on_add<Health>([&](Entity added, Health& value) { world.set(added, Handle{value.hp}); });
  ASSERT_TRUE(succeeded(world.restore(*first.save())));
  EXPECT_EQ(*world.get<Handle>(entity).value, 7);
}

TEST(Restore, AnObserverThatThrowsLeavesOneWorldOrTheOther) {
  SKIP_WITHOUT_EXCEPTIONS();
  World world;
  const Entity entity = world.spawn(Health{1});
  const Snapshot before = world.snapshot();
  world.destroy(entity);
  world.on_add<Health>([](Entity, Health& value) {
    value.hp = 2;
    throw_exception(std::runtime_error{"observer"});
  });
  EXPECT_THROW((void)world.restore(before), std::runtime_error);
  EXPECT_EQ(world.get<Health>(entity).hp, 1);
  EXPECT_FALSE(world.restoring());
}

TEST(Restore, KeepsWhatIsNotSavedAndStillThere) {
  const TempFolder folder;
  for (const int way : {0, 1, 2}) {
    SCOPED_TRACE(way);
    World world;
    std::vector<Entity> all;
    for (int i = 0; i < 6; ++i) all.push_back(world.spawn(Health{i}, Handle{i}, Voice{i}));
    world.relate(all[0], all[1], Near{"close"});
    world.relate(all[0], all[2], Near{"far"});
    EventReader<Cached> notes = world.reader<Cached>();
    world.send(Cached{});
    const Snapshot before = way == 0 ? world.snapshot() : *world.save();
    ASSERT_TRUE(succeeded(world.save(folder.file("game.vsnap"))));
    world.destroy(all[2]);
    world.set(all[3], Frozen{}, Health{9});

    ASSERT_TRUE(
        succeeded(way == 2 ? world.load(folder.file("game.vsnap")) : world.restore(before)));
    EXPECT_TRUE(succeeded(world.validate()));
    EXPECT_THAT(world.query<Handle>().entities(),
                ElementsAre(all[0], all[1], all[3], all[4], all[5]));
    for (const int i : {0, 1, 3, 4, 5}) {
      EXPECT_EQ(*world.get<Handle>(all[i]).value, i);
      EXPECT_EQ(world.get<Voice>(all[i]).value, i);
    }
    EXPECT_EQ(world.has<Voice>(all[2]), way == 0);
    ASSERT_TRUE(world.related<Near>(all[1], all[0]));
    EXPECT_EQ(world.relation<Near>(all[1], all[0])->how, "close");
    EXPECT_EQ(world.related<Near>(all[0], all[2]), way == 0);
    EXPECT_EQ(notes.size(), 1);
  }
}

TEST(Restore, AnotherWorldsFileGetsNothingOfTheEntitiesThatHadItsHandles) {
  const TempFolder folder;
  World level;
  level.spawn(Health{1});
  level.spawn(Health{2});
  ASSERT_TRUE(succeeded(level.save(folder.file("level.vsnap"))));
  World world;
  const Entity entity = world.spawn(Health{5}, Handle{5}, Voice{5});
  world.relate(entity, world.spawn(), Near{});
  ASSERT_TRUE(succeeded(world.load(folder.file("level.vsnap"))));
  EXPECT_FALSE(world.has<Handle>(entity) || world.has<Voice>(entity) ||
               world.related<Near>(entity));
}

TEST(Restore, ALoopThatOnlyLooksHearsWhatChangedAndOneThatEditsIsPutBack) {
  World world;
  world.set_resource(Score{});
  const Entity entity = world.spawn(Health{1}, Position{}, Cached{});
  std::map<std::string, int> runs;
  Schedule schedule;
  schedule.add("looks", [&](const Health&, Changed<Health>) { ++runs["looks"]; });
  schedule.add("caches", [&](Cached&, Changed<Health>) { ++runs["caches"]; });
  schedule.add("asked", [&](Position&, Changed<Health>) { ++runs["asked"]; }).hears_restores();
  schedule.add("writes", [&](Position&, Changed<Health>) { ++runs["writes"]; });
  schedule.add("gets",
               [&](Changed<Health>) { world.get<Position>(entity).x = float(++runs["gets"]); });
  schedule.add("sends", [&](Changed<Health>) { world.send(Damage{++runs["sends"]}); });
  schedule.add("told", [&](Changed<Health>) { ++runs["told"]; }).hears_restores(false);
  schedule.run(world);
  const Snapshot before = world.snapshot();
  world.set(entity, Health{2});
  schedule.run(world);
  ASSERT_TRUE(succeeded(world.restore(before)));
  runs.clear();
  schedule.run(world);
  EXPECT_EQ(runs, (std::map<std::string, int>{{"looks", 1}, {"caches", 1}, {"asked", 1}}));
}

TEST(Restore, ASystemThatMakesWhatIsNotSavedMakesItAgain) {
  for (const bool by_commands : {false, true}) {
    World world;
    Schedule render;
    const auto upload = [&](Entity entity, Added<Health>) { world.set(entity, Cached{7}); };
    const auto queue = [](Entity entity, Added<Health>, Commands& commands) {
      commands.set(entity, Cached{7});
    };
    by_commands ? render.add("upload", queue) : render.add("upload", upload);
    const Entity comes_back = world.spawn(Health{});
    render.run(world);
    const Entity not_uploaded_yet = world.spawn(Health{});
    const Snapshot before = world.snapshot();
    render.run(world);
    world.destroy(comes_back);
    render.run(world);
    ASSERT_TRUE(succeeded(world.restore(before)));
    render.run(world);
    EXPECT_EQ(world.get<Cached>(comes_back).value, 7) << by_commands;
    EXPECT_EQ(world.get<Cached>(not_uploaded_yet).value, 7) << by_commands;
  }
}

TEST(Restore, ObserversHearAllOfAnotherWorldsFileComeEvenUnderTheSameHandles) {
  const TempFolder folder;
  World level;
  const Entity entity = level.spawn(Health{200});
  ASSERT_TRUE(succeeded(level.save(folder.file("level.vsnap"))));
  World world;
  std::map<int, Entity> index;
  world.on_add<Health>([&](Entity added, const Health& health) {
    index[health.hp] = added;
    world.set(added, Handle{health.hp});
  });
  world.on_remove<Health>([&](Entity, const Health& health) { index.erase(health.hp); });
  ASSERT_EQ(world.spawn(Health{100}), entity);
  ASSERT_TRUE(succeeded(world.load(folder.file("level.vsnap"))));
  EXPECT_EQ(index, (std::map<int, Entity>{{200, entity}}));
  EXPECT_EQ(*world.get<Handle>(entity).value, 200);
}

TEST(Restore, AWorldKnowsItsOwnFileHoweverEarlyAndByWhateverCallItWasWritten) {
  const TempFolder folder;
  World world;
  const Entity entity = world.spawn(Health{1});
  ASSERT_TRUE(succeeded(world.save(folder.file("early.vsnap"))));
  world.set(entity, Handle{5}, Health{2});
  ASSERT_TRUE(succeeded(write_snapshot(*world.save(), folder.file("late.vsnap"))));
  for (const char* name : {"early.vsnap", "late.vsnap"}) {
    ASSERT_TRUE(succeeded(world.load(folder.file(name))));
    EXPECT_TRUE(world.has<Handle>(entity)) << name;
  }
}

TEST(Restore, EachScheduleGetsItsOwnClocksInWhicheverOrderTheyRun) {
  struct Game {
    World world;
    Schedule slow;
    Schedule fast;
    double slow_time = 0;
    double fast_time = 0;
    Game() {
      slow.add("slow", [this](Time time) { slow_time = time.elapsed; });
      fast.add("fast", [this](Time time) { fast_time = time.elapsed; });
    }
  } first, later;
  first.slow.run(first.world, 1);
  first.fast.run(first.world, 100);
  World between;
  ASSERT_TRUE(succeeded(between.restore(*first.world.save())));
  ASSERT_TRUE(succeeded(later.world.restore(*between.save())));
  later.fast.run(later.world, 1);
  later.slow.run(later.world, 1);
  EXPECT_EQ(later.slow_time, 2);
  EXPECT_EQ(later.fast_time, 101);
}

TEST(Restore, LoadingALevelFromASystemDoesNotStartTheGameAgain) {
  const TempFolder folder;
  const std::string file = folder.file("level.vsnap");
  ASSERT_TRUE(succeeded(World{}.save(file)));
  World world;
  Schedule schedule;
  int startups = 0;
  schedule
      .add("start",
           [&](World& running) { startups += running.restore(*read_snapshot(file)) ? 1 : 100; })
      .in("startup");
  schedule.add("next level", [&](World& running) { EXPECT_TRUE(running.load(file)); });
  for (int frame = 0; frame < 3; ++frame) schedule.run(world, 1);
  EXPECT_EQ(startups, 1);
}

TEST(Restore, AReaderThatIsNeverMadeAgainKeepsNoEventsForLong) {
  World first;
  const EventReader<Damage> reader = first.reader<Damage>();
  World world;
  ASSERT_TRUE(succeeded(world.restore(*first.save())));
  for (int frame = 0; frame < 601; ++frame) {
    world.send(Damage{});
    world.end_frame();
  }
  EXPECT_THAT(world.snapshot().pools, IsEmpty());
}

TEST(Restore, ADamagedRecordOfProgressIsRefusedAndNothingChanges) {
  World world;
  Schedule schedule = saved_game::make_schedule();
  saved_game::play_first_frame(world, schedule);
  const Snapshot whole = *world.save();
  const std::uint64_t hash = world.state_hash();
  const std::span<const std::byte> bytes = whole.attachments.back().bytes;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    Snapshot damaged = whole;
    damaged.attachments.back().bytes = bytes.first(at);
    ASSERT_THAT(world.restore(damaged).error().message, HasSubstr("damaged"));
    ASSERT_EQ(world.state_hash(), hash);
  }
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::vector<std::byte> flipped(bytes.begin(), bytes.end());
    flipped[at] ^= std::byte{0xC1};
    Snapshot damaged = whole;
    damaged.attachments.back().bytes = flipped;
    if (world.restore(damaged)) schedule.run(world, 0.5);
    ASSERT_TRUE(succeeded(world.validate()));
  }
}

saved_game::Tally second_frame_after_loading(const std::string& sample) {
  World world;
  Schedule schedule = saved_game::make_schedule();
  EXPECT_TRUE(succeeded(world.load(source_file("tests/game/ecs/samples/" + sample))));
  schedule.run(world, 0.5);
  return world.resource<saved_game::Tally>();
}

TEST(Restore, ASaveOfRelease1GivesEachEventOnce) {
  const saved_game::Tally tally = second_frame_after_loading("readers-1.vsnap");
  EXPECT_EQ(tally.early, 1);
  EXPECT_EQ(tally.late, 1);
}

TEST(Restore, AStoredRecordOfProgressStillFindsItsSystems) {
  const saved_game::Tally tally = second_frame_after_loading("progress-1.vsnap");
  EXPECT_EQ(std::tie(tally.early, tally.late, tally.changes, tally.startups, tally.elapsed),
            std::tuple(1, 1, 3, 1, 1.0));
}

}  // namespace
}  // namespace vitrine::test
