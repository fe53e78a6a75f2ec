#include "console/history/search.hpp"

#include "console/history/divergence.hpp"
#include "console/history/game.hpp"
#include "game/recording/player.hpp"
#include "game/recording/record.hpp"

namespace vitrine::diagnosis {
namespace {

std::string found(const Result<std::optional<Match>>& result) {
  if (!result) return result.error().message;
  if (!*result) return "nothing";
  const Match& match = **result;
  return std::to_string(match.when.frame) + ' ' + match.when.system + ' ' +
         to_string(match.entity) + " of " + std::to_string(match.count);
}

// 400 frames with several keys, in which one Health counts the frames from `late` on.
std::string counting_run(const test::TempFolder& folder, int late) {
  World world;
  world.spawn_n(50, Position{});
  const Entity counter = world.spawn(Health{0});
  Probe probe{
      world, {.address = "off", .recorder = {.detail = true, .memory = 1 << 19, .lossless = true}}};
  for (int frame = 1; frame <= 400; ++frame) {
    world.query<Position>().each([](Position& p) { p.x += 1; });
    if (frame >= late) world.get<Health>(counter).hp = frame;
    world.end_frame();
  }
  EXPECT_TRUE(probe.save_recording(folder.file("run.vrec")));
  return test::read_file(folder.file("run.vrec"));
}

// In the body of the record of this kind with this number, counting from 1.
std::string damaged(std::string file, recording::RecordKind kind, int number) {
  for (std::size_t at = sizeof(recording::FileHeader);;) {
    const auto header = *recording::RecordHeader::decode(detail::text_bytes(file).subspan(at));
    at += header.record_size();
    if (header.kind != kind || --number != 0) continue;
    file[at - 1] ^= 1;
    return file;
  }
}

TEST(Search, ServesWhatIsWholeAndSaysWhenItDidNotSeeTheCause) {
  const test::TempFolder folder;
  const auto open = [&](const char* name, const std::string& bytes) {
    return *recording::Recording::open(folder.write(name, bytes));
  };
  const std::string bytes = counting_run(folder, 20);
  const auto whole = open("whole.vrec", bytes);
  EXPECT_EQ((*first_match(whole, "Health.hp > 0"))->onset, Onset::seen);
  EXPECT_EQ((*first_match(whole, "Health.hp > 0", {}, {.first = 19}))->onset, Onset::seen);
  EXPECT_EQ((*first_match(whole, "Health.hp > 0", {}, {.first = 20}))->onset, Onset::before_start);

  const auto broken = open("broken.vrec", damaged(bytes, recording::RecordKind::frame, 10));
  EXPECT_EQ((*first_match(broken, "Position.x > 8"))->when.frame, 9U);
  const Match late = **first_match(broken, "Health.hp > 0");
  EXPECT_EQ(late.onset, Onset::in_gap);
  const std::string note =
      "frame 10 is damaged, which spoils the frames up to " + std::to_string(late.when.frame - 1);
  EXPECT_THAT(broken->notes(), ElementsAre(note));
  EXPECT_THAT(recording::Player(broken).frame(12).error().message, HasSubstr(note));

  MissingFrames missing;
  EXPECT_FALSE(*first_match(broken, "Health.hp < 0", {}, {.missing = &missing}));
  const std::string lack = "frames 10 to " + std::to_string(late.when.frame - 1) + " are missing";
  EXPECT_EQ(missing.text(), lack);
  EXPECT_EQ(find_divergence(whole, broken)->missing_text(), lack + " from the second");
  const auto cut = open("cut.vrec", bytes.substr(0, bytes.size() - 40));
  EXPECT_EQ(find_divergence(whole, cut)->missing_text(),
            "any frames from 400 on are missing from the second");

  const auto keyless = open("keyless.vrec", damaged(bytes, recording::RecordKind::key, 2));
  EXPECT_TRUE(recording::Player(keyless).frame(late.when.position));

  const auto other = open("other.vrec", counting_run(folder, 999));
  EXPECT_EQ(find_divergence(whole, other)->parting->onset, Onset::seen);
  EXPECT_EQ(find_divergence(whole, other, {}, {.first = 19})->parting->onset, Onset::seen);
  EXPECT_EQ(find_divergence(whole, other, {}, {.first = 20})->parting->onset, Onset::before_start);
  EXPECT_EQ(find_divergence(other, broken)->parting->onset, Onset::in_gap);
}

TEST(Search, FindsTheFrameAndTheSystemAlsoOfAMatchThatLastsLessThanAFrame) {
  Game game;
  game.world.spawn(Health{10});
  const Entity orc = game.world.spawn(Health{10});
  game.at_frame(3, "hurt", [&] { game.world.get<Health>(orc).hp = -1; });
  game.at_frame(3, "heal", [&] { game.world.get<Health>(orc).hp = 1; });
  game.at_frame(6, "kill", [&] { game.world.get<Health>(orc).hp = -2; });
  game.at_frame(6, "overkill", [&] { game.world.get<Health>(orc).hp = -3; });
  const auto recording = game.record(8);
  EXPECT_EQ(found(first_match(recording, "Health.hp < 0")), "6 kill #1 of 1");
  EXPECT_EQ(found(first_match(recording, "Health.hp < 0", {true})), "3 hurt #1 of 1");
  EXPECT_EQ(found(first_match(recording, "Health.hp < 0", {}, {.first = 6})),
            "7 (unknown) #1 of 1");
  EXPECT_EQ(found(first_match(recording, "Health.hp < -3")), "nothing");
  EXPECT_THAT(found(first_match(recording, "Helth")), HasSubstr("did you mean Health?"));
}

TEST(Search, BlamesNobodyIfAnotherEntityMatchedBeforeTheFirstFrame) {
  Game game;
  const Entity fresh = game.world.spawn(Health{10});
  game.world.spawn(Health{-1});
  game.at_frame(1, "hurt", [&] { game.world.get<Health>(fresh).hp = -1; });
  const auto match = first_match(game.record(2), "Health.hp < 0");
  EXPECT_EQ(found(match), "1 (unknown) #1 of 2");
  EXPECT_EQ((*match)->onset, Onset::before_start);
}

TEST(Search, AQueryMayNameWhatTheGameMeetsOnlyLater) {
  Game game;
  game.world.spawn(Health{10});
  game.at_frame(4, "promote", [&] { game.world.add(game.world.spawn(), game.world.tag("boss")); });
  const auto recording = game.record(5);
  EXPECT_EQ(found(first_match(recording, "Health, !tag(boss)")), "1 (unknown) #0 of 1");
  EXPECT_EQ(found(first_match(recording, "tag(boss)")), "4 promote #1 of 1");
}

struct WindyGame : Game {
  explicit WindyGame(float gust) {
    world.spawn(Position{}, Velocity{1, 0});
    const Entity kite = world.spawn(Position{}, Velocity{1, 0});
    at_frame(5, "wind", [this, kite, gust] { world.get<Velocity>(kite).dy = gust; });
    schedule.add("move", move);
  }
};

TEST(Divergence, NamesTheFirstFrameSystemAndFieldAndNotWhatFollowedFromIt) {
  WindyGame calm(0), windy(0.25F);
  const auto a = calm.record(10), b = windy.record(12);
  const Parting parting = find_divergence(a, b)->parting.value();
  EXPECT_EQ(parting.when.frame, 5U);
  EXPECT_EQ(parting.when.system, "wind");
  EXPECT_EQ(parting.entity, Entity(1, 0));
  EXPECT_EQ(parting.change,
            (analysis::Change{analysis::Change::Sort::changed, "Velocity.dy", "0", "0.25"}));
  EXPECT_EQ(find_divergence(a, b, {.tolerance = 0.6})->parting.value().when.frame, 7U);
  EXPECT_FALSE(find_divergence(a, a)->parting);
  EXPECT_EQ(find_divergence(a, b, {.tolerance = 9})->frames_compared, 10U);
  EXPECT_EQ(find_divergence(a, calm.record(2))->frames_compared, 0U);
}

TEST(Divergence, BlamesAStepThatOnlyOneRecordingHas) {
  WindyGame plain(0), meddled(0);
  const auto a = plain.record(4);
  const auto b = meddled.record(4, true, [&](int frame) {
    if (frame == 3) meddled.world.spawn(Orc{});
  });
  for (const auto& [first, second] : {std::pair(a, b), std::pair(b, a)}) {
    const Parting parting = find_divergence(first, second)->parting.value();
    EXPECT_EQ(parting.when.frame, 3U);
    EXPECT_EQ(parting.when.system, "(outside any system)");
    EXPECT_EQ(parting.entity, Entity(2, 0));
  }
}

struct Attacks {};

TEST(Diff, SeesTheOrderOfTargetsAndSources) {
  const Entity first{0, 0};
  const Entity second{1, 0};
  const Entity third{2, 0};
  const auto run = [](const std::vector<std::pair<Entity, Entity>>& pairs) {
    World world;
    world.spawn_n(3, Orc{});
    for (const auto& [source, target] : pairs) world.relate<Attacks>(source, target);
    return std::make_unique<analysis::View>(world.snapshot());
  };
  const auto plain = run({{first, second}, {first, third}, {second, third}});
  const auto expect_change = [&](const analysis::View& other, Entity entity, const char* name) {
    EXPECT_EQ(other.entities(analysis::diff(*plain, other)->changed), std::vector{entity});
    const std::vector<analysis::Change> changes = entity_changes(*plain, other, entity);
    ASSERT_EQ(changes.size(), 1U);
    EXPECT_THAT(changes[0].field, testing::EndsWith(name));
  };
  expect_change(*run({{first, third}, {first, second}, {second, third}}), first, "Attacks targets");
  expect_change(*run({{second, third}, {first, second}, {first, third}}), third, "Attacks sources");
}

TEST(Search, KnowsTheFramesThatARestoreUndid) {
  Game game;
  game.schedule.add("idle", [] {});
  Snapshot kept;
  const SharedRecording frames = game.record(7, true, [&](int frame) {
    if (frame == 3) kept = game.world.snapshot();
    if (frame == 5) std::ignore = game.world.restore(kept);
  });
  std::vector<std::uint64_t> undone;
  for (std::size_t at = 0; at < frames->frames().size(); ++at) {
    if (is_undone(*frames, at)) undone.push_back(frames->frames()[at].number);
  }
  EXPECT_THAT(undone, ElementsAre(3, 4));
}

TEST(Diff, SeesTheOrderOfChildrenAndEvents) {
  const auto run = [](bool reorders, int points) {
    Game game;
    const Entity parent = game.world.spawn(Hero{});
    std::vector<Entity> children;
    for (int i = 0; i < 3; ++i)
      game.world.set_parent(children.emplace_back(game.world.spawn(Orc{})), parent);
    game.at_frame(2, "shuffle", [&] {
      if (!reorders) return;
      game.world.set_parent(children[1], {});
      game.world.set_parent(children[1], parent);
    });
    game.at_frame(3, "score", [&] { game.world.send(Score{points}); });
    const SharedRecording frames = game.record(3);
    return std::make_unique<analysis::View>(*last_state(frames));
  };
  const auto plain = run(false, 1);
  const auto other = run(true, 2);
  using analysis::Change;
  EXPECT_EQ(other->entities(analysis::diff(*plain, *other)->changed), std::vector{Entity(0, 0)});
  EXPECT_THAT(entity_changes(*plain, *other, Entity(0, 0)),
              ElementsAre(Change{Change::Sort::changed, "order of children", "#2 before #3",
                                 "#3 before #2"}));
  EXPECT_THAT(resource_changes(*plain, *other),
              ElementsAre(Change{Change::Sort::changed, "Score[0].points", "1", "2"}));
  EXPECT_TRUE(analysis::diff(*plain, *run(false, 1))->changed.empty());
  EXPECT_THAT(resource_changes(*plain, *run(false, 1)), IsEmpty());
}

}  // namespace
}  // namespace vitrine::diagnosis
