#include <gmock/gmock.h>

#include "console/history/doctor.hpp"
#include "product/survivors/session.hpp"

namespace survivors {
namespace {

// The text of the labels on the pages that show.
std::string visible_text(World& world) {
  std::string text;
  for (auto [entity, label] : world.query<Entity, const Label>()) {
    Entity above = entity;
    while (above && !world.has<Hidden>(above)) above = world.parent(above);
    if (!above) text += label.text + "\n";
  }
  return text;
}

void surround_player(World& world) {
  const Vec2 at = position_of(world, find_player(world));
  for (int index = 0; index < 60; ++index) {
    spawn_prefab(world, "enemy", at + world.resource<Random>().in_circle() * 90.0F);
  }
}

TEST(Survivors, MenusLeadFromTheTitleThroughAPauseAndADefeatToAFreshNight) {
  Session game;
  game.steps(2);
  EXPECT_THAT(visible_text(game.world), ::testing::HasSubstr("SURVIVORS"));
  game.tap({"key:Enter"});
  game.steps(100);
  game.tap({"key:Escape"});
  const float paused_at = game.run().seconds;
  game.steps(10);
  EXPECT_EQ(game.run().seconds, paused_at);
  EXPECT_THAT(visible_text(game.world), ::testing::HasSubstr("Resume"));
  game.tap({"key:Escape"});
  EXPECT_GT(game.run().seconds, paused_at);

  game.world.resource<Upgrades>().bounce = 2;
  game.world.get<Health>(find_player(game.world)).points = 1;
  surround_player(game.world);
  game.steps(5);
  EXPECT_FALSE(find_player(game.world));
  EXPECT_THAT(visible_text(game.world), ::testing::HasSubstr("Game over"));
  game.tap({"pad:a"});
  EXPECT_TRUE(find_player(game.world));
  EXPECT_LT(game.run().seconds, 0.1);
  EXPECT_EQ(game.world.resource<Upgrades>().bounce, 0);
  EXPECT_TRUE(game.world.query<const Enemy>().empty());

  game.run().seconds = 299.99F;
  game.steps(2);
  EXPECT_THAT(visible_text(game.world), ::testing::HasSubstr("Dawn breaks"));
  game.tap({"key:Enter", "key:Escape", "key:Up", "key:Enter"});
  EXPECT_FALSE(game.engine.step());
}

TEST(Survivors, TheDeveloperMenuChangesUpgradesCollisionAndOverlays) {
  Session game{{.scene = "scenes/night.scene"}};
  game.steps(60);
  const auto press = [&](int row, int step) {
    std::vector<Entity> buttons;
    const Entity menu =
        std::get<0>(game.world.query<Entity, With<Menu>, Without<Hidden>>().single());
    const std::function<void(Entity)> collect = [&](Entity entity) {
      if (game.world.has<Button>(entity)) buttons.push_back(entity);
      for (const Entity child : game.world.children(entity)) collect(child);
    };
    collect(menu);
    // The first six rows have two buttons each.
    const int index = row < 6 ? row * 2 + (step > 0 ? 1 : 0) : row + 6;
    game.world.get<Menu>(menu).focus = buttons.at(static_cast<std::size_t>(index));
    game.tap({"key:Enter"});
  };
  game.tap({"key:F1"});
  for (const int step : {1, 1, -1}) press(0, step);
  EXPECT_EQ(game.world.resource<Upgrades>().extra, 1);
  press(5, 1);
  press(6, 1);
  EXPECT_EQ(game.world.resource<CollisionSettings>().cell_size, 64);
  EXPECT_EQ(game.world.resource<CollisionSettings>().broad_phase, BroadPhase::all_pairs);
  press(6, 1);

  const auto& debug = game.world.resource<DebugDraw>();
  const auto shown = [&] {
    return debug.lines.size() + debug.notes.size() + visible_text(game.world).size();
  };
  for (int overlay = 8; overlay < 17; ++overlay) {
    const std::size_t before = shown();
    press(overlay, 1);
    EXPECT_GT(shown(), before) << overlay;
  }
  game.tap({"key:F1"});
  EXPECT_EQ(game.run().mode, Mode::playing);
}

// Counts the jobs that it shares out.
class CountingPool : public Executor {
 public:
  explicit CountingPool(unsigned threads) : pool_(threads) {}
  [[nodiscard]] unsigned concurrency() const override { return pool_.concurrency(); }
  void run(unsigned workers, Job job, void* context) override {
    shared += workers > 1 ? 1 : 0;
    pool_.run(workers, job, context);
  }

  int shared = 0;

 private:
  ThreadPool pool_;
};

std::uint64_t hash_of_bot_game(std::uint64_t seed, CountingPool& pool) {
  Session game{{.seed = seed, .world = {.executor = &pool}}};
  game.tap({"key:Down", "key:Enter"});
  game.steps(2500);
  EXPECT_GT(game.run().kills, 0);
  EXPECT_TRUE(find_player(game.world));
  // A horde of the size that the end of a night has, for which threads are worth their while.
  for (int index = 0; index < 12000; ++index) {
    spawn_prefab(game.world, "enemy", Vec2{glm::ivec2{index % 150, index / 150} * 36 + 300});
  }
  game.steps(10);
  return game.world.state_hash();
}

TEST(Survivors, ABotPlaysASeedTheSameOnOneThreadAndOnTwo) {
  CountingPool one{1};
  CountingPool two{2};
  const std::uint64_t alone = hash_of_bot_game(7, one);
  EXPECT_EQ(hash_of_bot_game(7, two), alone);
  EXPECT_GT(two.shared, 0);
  EXPECT_NE(hash_of_bot_game(8, one), alone);
}

TEST(Survivors, ARestoredGameGoesOnAsBefore) {
  Session game;
  game.tap({"key:Down", "key:Enter"});
  game.world.set_resource(Upgrades{.extra = 3, .chain = 2, .bounce = 1, .split = 1});
  game.steps(500);
  const Snapshot past = game.world.snapshot();
  game.steps(200);
  const std::uint64_t future = game.world.state_hash();
  ASSERT_TRUE(game.world.restore(past));
  game.steps(200);
  EXPECT_EQ(game.world.state_hash(), future);
}

TEST(Survivors, TheDoctorFindsNothingInAWholeGame) {
  const test::TempFolder folder;
  Session game;
  Probe probe{game.world, {.address = "off", .recorder = {.detail = true, .lossless = true}}};
  game.steps(10);
  game.tap({"key:Down", "key:Enter"});
  game.world.set_resource(Upgrades{.extra = 4, .chain = 3, .bounce = 1, .split = 1});
  game.world.resource<Horde>().interval = 0.1F;
  game.steps(400);
  gain_experience(game.world, game.run().needed);
  game.run().needed = 1000;  // Another level would heal the player.
  game.steps(100);
  ASSERT_GT(game.run().level, 1);
  game.world.resource<Bot>().playing = false;
  game.tap({"key:Escape", "key:Escape"});
  game.world.get<Health>(find_player(game.world)).points = 20;
  surround_player(game.world);
  game.steps(60);
  ASSERT_EQ(game.run().mode, Mode::lost);
  game.tap({"key:Down", "key:Enter"});
  game.steps(10);
  ASSERT_EQ(game.run().mode, Mode::title);
  ASSERT_TRUE(probe.save_recording(folder.file("game.vrec")));

  const auto recording = recording::Recording::open(folder.file("game.vrec"));
  ASSERT_TRUE(recording);
  EXPECT_GT((*recording)->frames().size(), 580U);
  const Result<diagnosis::Report> report = diagnosis::examine(*recording);
  ASSERT_TRUE(report) << report.error().message;
  for (const diagnosis::Finding& finding : report->findings) ADD_FAILURE() << finding.message;
  EXPECT_THAT(report->notes, ::testing::IsEmpty());
}

TEST(Survivors, TheDoctorTakesTheGrowingHordeForNoLeak) {
  const test::TempFolder folder;
  Session game;
  Probe probe{game.world, {.address = "off", .recorder = {.on = true, .lossless = true}}};
  game.steps(10);
  game.tap({"key:Down", "key:Enter"});
  game.steps(1500);
  ASSERT_TRUE(probe.save_recording(folder.file("game.vrec")));
  const diagnosis::Report report =
      *diagnosis::examine(*recording::Recording::open(folder.file("game.vrec")));
  ASSERT_THAT(report.findings,
              ::testing::Contains(::testing::Field(&diagnosis::Finding::kind,
                                                   diagnosis::FindingKind::growing_population)));
  for (const diagnosis::Finding& finding : report.findings) {
    EXPECT_EQ(finding.severity, diagnosis::Severity::advice) << finding.message;
  }
}

}  // namespace
}  // namespace survivors
