// A program that starts anew and loads a save finds its own filters, readers and clocks, whatever
// else it makes first.
#include "game/ecs/components.hpp"
#include "support/files.hpp"

#include <array>
#include <functional>
#include <memory>
#include <utility>

namespace vitrine::test {
namespace {

// Returns the score after `frames` more, once for each way of getting there: by playing on from
// the end of `first_frames`, by a restore, and by a load into a new Game.
template <class Game, class... Arguments>
std::vector<int> scores_three_ways(int first_frames, int frames, Arguments... arguments) {
  const auto play = [](Game& game, int count) {
    for (int frame = 0; frame < count; ++frame) game.frame();
    return game.world.template resource<Score>().points;
  };
  const TempFolder folder;
  Game first{arguments...};
  first.world.set_resource(Score{});
  play(first, first_frames);
  const Snapshot snapshot = first.world.snapshot();
  EXPECT_TRUE(succeeded(first.world.save(folder.file("game.vsnap"))));
  const int played_on = play(first, frames);
  first.world.template query<Health>().destroy_all();
  EXPECT_TRUE(succeeded(first.world.restore(snapshot)));
  Game later{arguments...};
  EXPECT_TRUE(succeeded(later.world.load(folder.file("game.vsnap"))));
  return {played_on, play(first, frames), play(later, frames)};
}

TEST(Resume, AFilterThatLooksDoesNotTakeThePlaceOfOneThatEdits) {
  struct Game {
    World world;
    void frame() {
      if (world.frame() == 0) world.spawn_n(5, Health{});
      std::size_t icons = 0;
      world.query<>().added<Health>().each([&] { ++icons; });
      world.query<>().added<Health>().each([&] { ++world.resource<Score>().points; });
      world.end_frame();
    }
  };
  EXPECT_THAT(scores_three_ways<Game>(1, 2), ElementsAre(5, 5, 5));
}

TEST(Resume, AKeptQueryInASystemReplaysHoweverItMakesItsChange) {
  enum Form { after_the_loop, not_until_later, not_looped_yet, begun_in_startup, fetched_before };
  struct Game {
    World world;
    Schedule schedule;
    Query<> born = world.query<>().added<Health>();
    Query<> died = world.query<>().removed<Health>();
    explicit Game(Form form) {
      schedule.add("waves", [this] {
        if (world.frame() % 2 == 0) world.spawn(Health{});
        if (world.frame() == 2) world.destroy(world.query<Health>().entities()[0]);
      });
      if (form == begun_in_startup)
        schedule.add("skip", [this] { born.each([] {}); }).in("startup");
      schedule.add("count", [this, form] { count(form); });
    }
    void count(Form form) {
      const auto score = [&] { ++world.resource<Score>().points; };
      if (form == after_the_loop) {
        int seen = 0;
        born.each([&] { ++seen; });
        world.resource<Score>().points += seen;
      } else if (form == not_until_later) {
        born.each([&] { world.frame() >= 5 ? score() : void(); });
      } else if (form == not_looped_yet) {
        if (world.frame() == 9) died.each(score);
      } else if (form == begun_in_startup) {
        born.each(score);
      } else {
        Score& kept = world.resource<Score>();
        born.each([&] { ++kept.points; });
      }
    }
    void frame() { schedule.run(world, 1); }
  };
  for (const auto& [form, score] : {std::pair{after_the_loop, 8},
                                    {not_until_later, 5},
                                    {not_looped_yet, 1},
                                    {begun_in_startup, 8},
                                    {fetched_before, 8}}) {
    EXPECT_THAT(scores_three_ways<Game>(5, 10, form), ElementsAre(score, score, score)) << form;
  }
}

TEST(Resume, WhatRunsOnceInAThousandFramesMissesNothing) {
  struct Game {
    World world;
    Schedule day;
    Schedule night;
    Query<> built = world.query<>().added<Health>();
    Game() {
      day.add("sell", [](EventWriter<Damage> sales) { sales.send({1}); });
      night.add("count", [](EventReader<Damage> sales, Res<Score> score) {
        for (const Damage& sale : sales) score->points += sale.amount;
      });
    }
    void frame() {
      if (world.frame() == 0) world.spawn_n(3, Health{});
      if (world.frame() % 1000 == 0) {
        night.run_phase(world, "update", 0);
        built.each([&] { world.resource<Score>().points += 10'000; });
      }
      day.run(world, 1);
    }
  };
  EXPECT_THAT(scores_three_ways<Game>(100, 950), ElementsAre(31'000, 31'000, 31'000));
}

TEST(Resume, AMenuWithSomeOfTheSameSystemsLeavesTheGameItsClock) {
  struct Game {
    World world;
    Schedule menu;
    Schedule play;
    Game() {
      for (const char* name : {"input", "buttons", "draw"}) menu.add(name, [] {});
      for (const char* name : {"input", "draw"}) play.add(name, [] {});
      play.add("set up", [](Res<Score> score) { score->points += 1000; }).in("startup");
      play.add("clock", [](Res<Score> score, Time time) {
        score->points = score->points / 1000 * 1000 + static_cast<int>(time.elapsed);
      });
    }
    void frame() {
      if (world.frame() == 10) menu.run(world, 1);
      play.run(world, 1);
    }
  };
  EXPECT_THAT(scores_three_ways<Game>(10, 2), ElementsAre(1012, 1012, 1012));
}

TEST(Resume, WritesThroughManyKeptPointersAreAllSeenAndReplay) {
  struct Game {
    World world;
    Schedule schedule;
    std::vector<Health*> kept;
    std::uint64_t next_frame = 1;
    Game() {
      schedule.add("write", [this] {
        for (Health* health : kept) ++health->hp;
      });
      schedule.add("see", [](Changed<Health>, Res<Score> score) { ++score->points; });
    }
    void frame() {
      if (world.frame() == 0) world.spawn_n(2000, Health{});
      if (std::exchange(next_frame, world.frame() + 1) != world.frame()) {
        kept.clear();
        for (const Entity entity : world.query<Health>().entities())
          kept.push_back(&world.get<Health>(entity));
      }
      schedule.run(world, 1);
    }
  };
  EXPECT_THAT(scores_three_ways<Game>(20, 5), ElementsAre(50'000, 50'000, 50'000));
}

TEST(Resume, ANewReaderDoesNotTakeThePlaceOfOneThatIsYetToCome) {
  const auto quests_of = [](World& world) { return world.reader<Damage>(); };
  const auto score_of = [](World& world) { return world.reader<Damage>(); };
  World first;
  const EventReader<Damage> quests = quests_of(first);
  EventReader<Damage> score = score_of(first);
  first.send(Damage{});
  for (const Damage& damage : score) EXPECT_EQ(damage.amount, 0);
  World world;
  ASSERT_TRUE(succeeded(world.restore(*first.save())));
  const EventReader<Damage> loading_screen = world.reader<Damage>();
  EXPECT_EQ(quests_of(world).size(), 1);
  EXPECT_EQ(score_of(world).size(), 0);
}

TEST(Resume, EventsKeptForAnAbsentReaderAreNotShownToNewOnes) {
  World world;
  const Snapshot with_window = [&] {
    const EventReader<Damage> window = world.reader<Damage>();
    return world.snapshot();
  }();
  ASSERT_TRUE(succeeded(world.restore(with_window)));
  for (int frame = 0; frame < 5; ++frame) {
    world.send(Damage{});
    EXPECT_EQ(world.reader<Damage>().size(), 1);
    world.end_frame();
  }
}

TEST(Resume, ASaveFromBeforeTheFixedStepsPlaysThemOnce) {
  const TempFolder folder;
  const auto steps_after_ten_frames = [&](bool loads) {
    World world;
    world.set_resource(Score{});
    Schedule schedule;
    const auto save = [&](World& running) {
      if (!loads && running.frame() == 5) {
        EXPECT_TRUE(running.save(folder.file("game.vsnap")));
      }
    };
    schedule.add("keys", save).in("pre_update");
    schedule.add("step", [](Res<Score> score) { ++score->points; }).in("fixed_update");
    EXPECT_TRUE(!loads || world.load(folder.file("game.vsnap")));
    while (world.frame() < 10) schedule.run(world, 1 / 60.0);
    return world.resource<Score>().points;
  };
  EXPECT_EQ(steps_after_ten_frames(false), 10);
  EXPECT_EQ(steps_after_ten_frames(true), 10);
}

TEST(Resume, FixedStepsReplayAloneAsTheyPlayedInFrames) {
  World world;
  world.set_resource(Score{});
  world.set_resource(Damage{});
  world.spawn(Health{10});
  Schedule schedule;
  schedule.add("alarm", [](Changed<Health>, Res<Score> score) { ++score->points; })
      .in("fixed_update")
      .when([](World& running) { return running.resource<Damage>().amount % 4 == 0; });
  const auto hit_and_heal = [](Health& health, Res<Damage> tick) {
    health.hp += std::array{0, -1, 1, 0}[tick->amount++ % 4];
  };
  schedule.add("hit and heal", hit_and_heal).in("fixed_update");
  schedule.run(world, 1 / 60.0);
  const Snapshot before = world.snapshot();
  for (int frame = 0; frame < 8; ++frame) schedule.run(world, 1 / 60.0);
  const std::uint64_t hash = world.state_hash();
  ASSERT_TRUE(succeeded(world.restore(before)));
  for (int step = 0; step < 8; ++step) schedule.run_phase(world, "fixed_update", 1 / 60.0);
  EXPECT_EQ(world.state_hash(), hash);
}

TEST(Resume, AnInlineReaderSeesEachEventOnce) {
  struct Game {
    World world;
    Schedule schedule;
    explicit Game(int period) {
      schedule
          .add("count",
               [this, period] {
                 if (world.frame() % period != 0) return;
                 for (const Damage& hit : world.reader<Damage>())
                   world.resource<Score>().points += hit.amount;
               })
          .in("fixed_update");
      schedule.add("hit", [](EventWriter<Damage> hits) { hits.send({1}); });
    }
    void frame() { schedule.run(world, 2 / 60.0); }
  };
  for (const int period : {1, 3})
    EXPECT_THAT(scores_three_ways<Game>(5, 5, period), ElementsAre(9, 9, 9)) << period;
}

TEST(Resume, ASaveByAnySystemGoesOnAfterThatSystem) {
  struct Game {
    World world;
    Schedule schedule;
    std::vector<std::string> runs;
    std::function<void()> after_each = [] {};
    Game() {
      for (const std::string phase : {"startup", "pre_update", "fixed_update", "update"}) {
        for (const std::string& name : {phase + " a", phase + " b"}) {
          schedule
              .add(name,
                   [this, name](Time time) {
                     runs.push_back(name + testing::PrintToString(std::tuple{
                                               time.frame, time.delta, time.elapsed, time.blend}));
                     after_each();
                   })
              .in(phase);
        }
      }
    }
    void play() {
      while (world.frame() < 3) schedule.run(world, world.frame() == 1 ? 1 : 0.04);
    }
  };
  Game first;
  std::vector<Snapshot> saves;
  first.after_each = [&] { saves.push_back(*first.world.save()); };
  first.play();
  first.after_each = [] {};
  const std::vector<std::string> all = first.runs;
  ASSERT_GT(saves.size(), 20);
  for (auto save = saves.begin(); save != saves.end(); ++save) {
    Game later;
    for (Game* game : {&first, &later}) {
      game->runs.clear();
      ASSERT_TRUE(succeeded(game->world.restore(*save)));
      ASSERT_TRUE(succeeded(game->world.restore(*game->world.save())));
      game->play();
      ASSERT_EQ(game->runs, std::vector(all.begin() + (save - saves.begin()) + 1, all.end()));
    }
  }
}

TEST(Resume, ASaveHoldsWhatItsOwnSystemHasQueued) {
  const TempFolder folder;
  const std::string file = folder.file("game.vsnap");
  for (const bool loads : {false, true}) {
    World world;
    Schedule schedule;
    world.set_resource(Score{});
    schedule.add("hit", [&](World& running, Commands commands, EventWriter<Damage> hits) {
      commands.spawn(Health{1});
      hits.send({1});
      EXPECT_TRUE(running.frame() != 1 || running.save(file));
    });
    schedule.add("count", [](EventReader<Damage> hits, Res<Score> score) {
      for (const Damage& hit : hits) score->points += hit.amount;
    });
    ASSERT_TRUE(!loads || world.load(file));
    while (world.frame() < 4) schedule.run(world, 0.1);
    EXPECT_EQ(world.query<Health>().count(), 4U);
    EXPECT_EQ(world.resource<Score>().points, 4);
  }
}

TEST(Resume, ASystemWhoseConditionSavedHasYetToRun) {
  World world;
  Schedule schedule;
  std::optional<Snapshot> inside;
  std::string runs;
  schedule.add("first", [&](World&) { runs += 'a'; });
  schedule.add("second", [&](World&) { runs += 'b'; }).when([&](World& asked) {
    if (!inside) inside = asked.snapshot();
    return true;
  });
  schedule.run(world, 0.1);
  ASSERT_TRUE(succeeded(world.restore(inside.value())));
  schedule.run(world, 0.1);
  EXPECT_EQ(runs, "abb");
}

TEST(Resume, TheSystemsAfterARestoreSeeItsTime) {
  for (const char* phase : {"pre_update", "fixed_update", "update"}) {
    World world;
    Schedule schedule;
    std::optional<Snapshot> inside;
    std::vector<std::pair<std::uint64_t, double>> seen;
    const auto save_or_load = [&](World& all) {
      if (seen.size() == 1) inside = all.snapshot();
      if (seen.size() != 4) return;
      ASSERT_TRUE(succeeded(all.restore(inside.value())));
    };
    schedule.add("save or load", save_or_load).in(phase);
    schedule.add("look", [&](Time time) { seen.emplace_back(time.frame, time.elapsed); }).in(phase);
    while (seen.size() < 5) schedule.run(world, 0.02);
    EXPECT_EQ(seen[4], seen[1]) << phase;
  }
}

TEST(Resume, AChangeThatCannotBeStoredIsSavedOnceItIsComplete) {
  const TempFolder folder;
  const std::string file = folder.file("game.vsnap");
  struct Game {
    World world;
    Schedule schedule;
    std::function<void()> checkpoint = [] {};
    Game() {
      world.spawn_n(3, Health{});
      schedule.add("hit", [this](Entity entity, const Health&, Commands) {
        world.append(entity, Damage{1});
        world.append(entity, Damage{2});
        world.remove_instance<Damage>(entity, 0);
        world.query<Health>().set_all(Position{static_cast<float>(world.frame())});
        if (world.frame() == 1) checkpoint();
      });
    }
    std::uint64_t play() {
      while (world.frame() < 4) schedule.run(world, 0.1);
      return world.state_hash();
    }
  };
  Game first;
  Snapshot inside;
  first.checkpoint = [&] {
    EXPECT_THAT(first.world.save().error().message, HasSubstr("is queued"));
    EXPECT_TRUE(succeeded(first.world.save(file)));
    inside = first.world.snapshot();
    EXPECT_FALSE(World{}.restore(inside));
  };
  const std::uint64_t hash = first.play();
  ASSERT_TRUE(succeeded(first.world.restore(inside)));
  EXPECT_EQ(first.world.frame(), 1U);
  EXPECT_EQ(first.play(), hash);
  Game later;
  ASSERT_TRUE(succeeded(later.world.load(file)));
  EXPECT_EQ(later.play(), hash);
}

TEST(Resume, AnObserversSnapshotHasTheWholeChange) {
  World world;
  const Entity boss = world.spawn(Health{});
  world.set_parent(world.spawn(Position{}), boss);
  Snapshot inside;
  world.on_remove<Health>([&](Entity, Health&) { inside = world.snapshot(); });
  world.on_remove<Health>([&](Entity, Health&) { world.spawn(Label{"loot"}); });
  world.destroy(boss);
  const std::uint64_t hash = world.state_hash();
  world.clear();
  world.end_frame();
  ASSERT_TRUE(succeeded(world.restore(inside)));
  EXPECT_EQ(world.state_hash(), hash);
  EXPECT_EQ(world.merge(inside)->size(), 1U);

  World other;
  EXPECT_THAT(other.restore(inside).error().message, HasSubstr("half done"));
  EXPECT_THAT(other.merge(inside).error().message, HasSubstr("half done"));
  EXPECT_EQ(other.size(), 0U);
}

TEST(Resume, AnObserversSaveHasTheWholeChange) {
  const TempFolder folder;
  World world;
  const Entity boss = world.spawn(Health{});
  world.set_parent(world.spawn(Position{}), boss);
  world.on_remove<Health>([&](Entity, Health&) {
    world.spawn(Label{"loot"});
    EXPECT_FALSE(world.save(folder.file("no such folder/game.vsnap")));
    EXPECT_TRUE(succeeded(world.save(folder.file("game.vsnap"))));
  });
  world.on_remove<Health>([&](Entity, Health&) { world.spawn(Label{"more loot"}); });
  world.destroy(boss);
  World loaded;
  ASSERT_TRUE(succeeded(loaded.load(folder.file("game.vsnap"))));
  EXPECT_EQ(loaded.query<Label>().count(), 2U);
  EXPECT_EQ(loaded.state_hash(), world.state_hash());
}

TEST(Resume, AnObserverCannotSaveToMemory) {
  World world;
  std::string refusal;
  world.on_remove<Health>([&](Entity, Health&) { refusal = world.save().error().message; });
  world.destroy(world.spawn(Health{}));
  EXPECT_THAT(refusal, HasSubstr("half done"));
}

struct Purse {
  std::shared_ptr<int> gold;
};
struct Drawn {
  static constexpr ComponentOptions vitrine_options{
      .saved = false, .blank_on_load = true, .rolled_back = false};
  int handle = 0;
};
struct Trigger {
  std::function<int()> fire;
  const char* note = nullptr;
};

TEST(Resume, QueuedValuesShareAndGoBlankAsOthersDo) {
  World world;
  world.set_resource(Purse{std::make_shared<int>(100)});
  const Entity old = world.spawn(Health{}, Drawn{1});
  Entity member;
  std::vector<Snapshot> taken;
  world.query<Health>().each([&](Health&) {
    member = world.spawn(Purse{world.resource<Purse>()}, Drawn{2});
    world.remove<Drawn, Trigger>(old);
    taken = {*world.save(), world.snapshot()};
  });
  World fresh;
  for (const Snapshot& snapshot : taken) {
    for (World* target : {&world, &fresh}) {
      ASSERT_TRUE(succeeded(target->restore(snapshot)));
      EXPECT_EQ(target->get<Purse>(member).gold, target->resource<Purse>().gold);
      EXPECT_TRUE(target->has<Drawn>(member));
      EXPECT_FALSE(target->has<Drawn>(old));
    }
    EXPECT_EQ(World{}.merge(snapshot)->size(), 2U);
  }
}

TEST(Resume, ARollbackCopiesQueuedValuesThatNoFileCouldHold) {
  World world;
  world.spawn(Health{});
  const char* const note = "note";
  Entity trap;
  Snapshot inside;
  world.query<Health>().each([&](Health&) {
    trap = world.spawn(Trigger{[] { return 7; }, note});
    EXPECT_THAT(world.save().error().message, HasSubstr("Trigger is queued"));
    inside = world.snapshot();
  });
  world.destroy(trap);
  ASSERT_TRUE(succeeded(world.restore(inside)));
  EXPECT_EQ(world.get<Trigger>(trap).fire(), 7);
  EXPECT_EQ(world.get<Trigger>(trap).note, note);
}

TEST(Resume, DamageToQueuedChangesIsRefusedOrHarmless) {
  World world;
  const Entity old = world.spawn(Health{});
  Snapshot save;
  world.query<Health>().each([&](Health&) {
    world.relate<Likes>(world.spawn(Label{"new"}, Burning{}), old, {3});
    world.set(old, Frozen{});
    save = *world.save();
  });
  Attachment& queued = save.attachments.back();
  const std::vector whole(queued.bytes.begin(), queued.bytes.end());
  std::size_t refused = 0;
  for (std::size_t at = 0; at < 8 * whole.size(); ++at) {
    std::vector<std::byte> bytes = whole;
    bytes[at / 8] ^= std::byte{1} << at % 8;
    queued.bytes = bytes;
    World other{{.on_misuse = [](std::string_view) {}}};
    if (!other.restore(save)) ++refused;
    ASSERT_TRUE(succeeded(other.validate())) << at;
  }
  EXPECT_GT(refused, whole.size());
}

}  // namespace
}  // namespace vitrine::test
