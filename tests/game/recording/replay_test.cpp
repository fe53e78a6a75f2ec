// Each replayed frame equals a snapshot taken at that frame, byte for byte.
#include "game/recording/recorded.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace vitrine::test {
namespace {

void add_every_kind_of_system(Schedule& schedule) {
  using past::Bag, past::Bang, past::Burning, past::Health, past::Position, past::Score;
  schedule.add("move", [](Position& position) { position.x += 0.5F; });
  schedule.add("hurt", [](Health& health, With<past::Frozen>) { health.hp -= 1; });
  schedule.add("shield", [](const Position& at, Health* health) {
    if (health != nullptr) health->shielded = at.x > 4;
  });
  schedule.add("listen", [](EventReader<Bang> bangs, Res<Score> score) {
    for (const Bang& bang : bangs) score->points += bang.loudness;
  });
  schedule.add("earn", [](Bag& bag, const Health& health) {
    if (health.hp % 5 == 0 && bag.coins.size() < 9) bag.coins.push_back(health.hp);
  });
  schedule.add("burn", [](Burning& burning) { ++burning.heat; });
  schedule.add("shout", [](const Health& health, EventWriter<Bang> bangs) {
    if (health.hp % 7 == 0) bangs.send({health.hp});
  });
  schedule
      .add("split",
           [](const Burning& burning, Commands commands) {
             if (burning.heat == 3) commands.spawn(Position{1, 1});
           })
      .late_commands();
  schedule.add("count", [](Res<Score> score) { ++score->points; });
  schedule.add("reap", [](Entity entity, const Health& health, Commands commands) {
    if (health.hp < 92) commands.destroy(entity);
  });
  schedule.add("lift", [](Query<Position> all) { all.each([](Position& at) { at.y += 1; }); })
      .when([](World& world) { return ++world.resource<Score>().points % 3 == 0; });
}

class RandomGame {
 public:
  explicit RandomGame(unsigned seed) : random_(seed) {
    static_cast<void>(world.id<Prefab>());  // As a Probe does, which the twin lacks.
    world.set_resource(past::Score{});
    schedule_.set_parallel(seed % 4 != 0);
    add_every_kind_of_system(schedule_);
    schedule_.add("meddle", [this](World&) { meddle(); }).in("pre_update");
  }

  void play_frame() {
    meddle();
    if (chance(4)) {
      const Scope scope{world, "scope"};
      meddle();
    }
    if (chance(20)) saved_ = world.snapshot();
    if (saved_ && chance(20)) {
      ASSERT_TRUE(world.restore(*saved_));
    }
    if (chance(8)) {
      schedule_.run_phase(world, "update", 0.1);
      meddle();
    }
    chance(8) ? world.end_frame() : schedule_.run(world, 0.1);
  }

  World world;

 private:
  bool chance(unsigned one_in) { return random_() % one_in == 0; }
  Entity anyone() { return entities_[random_() % entities_.size()]; }

  void meddle() {
    while (!chance(3)) {
      if (entities_.empty() || chance(3)) entities_.push_back(world.spawn(past::Position{}));
      const Entity entity = anyone();
      if (world.alive(entity)) change(entity);
    }
  }

  void change(Entity entity) {
    const Entity other = anyone();
    const std::function<void()> changes[] = {
        [&] { world.set(entity, past::Health{}); },
        [&] { world.set(entity, past::Health{}, past::Frozen{}); },
        [&] { world.set(entity, past::Bag{std::string(random_() % 40, 'b')}); },
        [&] { world.set(entity, past::Burning{}); },
        [&] { world.remove<past::Burning, past::Frozen>(entity); },
        [&] { world.add(entity, world.tag(random_() % 4)); },
        [&] { world.alive(other) && world.relate(entity, other, past::Likes{3}); },
        [&] { world.disable(entity); },
        [&] { world.send(past::Frozen{}); },
        [&] { world.destroy(entity); },
    };
    changes[random_() % std::size(changes)]();
  }

  std::mt19937 random_;
  Schedule schedule_;
  std::vector<Entity> entities_;
  std::optional<Snapshot> saved_;
};

// Events are trimmed right after the end of a frame, so a twin of the game is looked at then.
struct FrameEnds final : WorldListener {
  void frame_ended(World& world) override { frames.push_back(bytes_of(world.snapshot())); }
  bool follows_systems() override { return true; }
  std::vector<std::vector<std::byte>> frames;
};

void check_replay(unsigned seed, bool detail) {
  constexpr std::size_t frames = 120;
  FrameEnds expected;
  RandomGame twin(seed);
  twin.world.set_listener(&expected);
  RandomGame game(seed);
  ProbeOptions options = recording_only(detail);
  options.recorder.memory = std::size_t{160} << 10;
  Probe probe{game.world, options};
  const TempFolder folder;
  for (std::size_t frame = 1; frame <= frames; ++frame) {
    twin.play_frame();
    game.play_frame();
    if (frame % 30 != 0) continue;

    const RecordingPointer recorded = saved_recording(probe, folder);
    ASSERT_GT(recorded->frames().size(), 15U);
    ASSERT_EQ(recorded->frames().back().serial, frame);
    std::vector<std::size_t> order(recorded->frames().size());
    std::iota(order.begin(), order.end(), 0);
    if (frame % 60 == 0) std::shuffle(order.begin(), order.end(), std::mt19937(seed));
    recording::Player player(recorded);
    std::vector<Snapshot> kept;
    for (const std::size_t position : order) kept.push_back(*player.frame(position));
    for (std::size_t at = 0; at < order.size(); ++at) {
      const recording::FrameSummary& summary = recorded->frames()[order[at]];
      ASSERT_TRUE(bytes_of(kept[at]) == expected.frames[summary.serial - 1])
          << "seed " << seed << ", frame " << summary.serial;
      ASSERT_EQ(summary.entities, kept[at].entity_count());
    }
  }
}

TEST(Replay, EachFrameEqualsItsSnapshot) {
  for (unsigned seed = 0; seed < 2; ++seed) check_replay(seed, false);
}

TEST(Replay, EachFrameEqualsItsSnapshotWhenOnlyDeclaredWritesAreCopied) {
  for (unsigned seed = 4; seed < 10; ++seed) check_replay(seed, true);
}

// One small edit a step, so that no larger change hides one that was missed.
TEST(Replay, EachStepEqualsItsSnapshotHoweverLittleItChanged) {
  using past::Bag, past::Burning, past::Health, past::Likes, past::Position;
  World world;
  std::vector<Entity> entities(1500);
  for (std::size_t i = 0; i < entities.size(); ++i) {
    entities[i] =
        world.spawn(Position{}, Health{}, Bag{std::string(i % 30 + 1, 'a'), {1, 2}}, Burning{});
    world.set(entities[i], past::Sign{std::string(i % 7, 's')});
    world.relate(entities[i], entities[0], Likes{});
  }
  world.set_resource(past::Score{});
  world.set_resource(Bag{"chest", {7}});
  std::mt19937 random(1);
  const auto anyone = [&] { return entities[random() % entities.size()]; };
  const auto any_bag = [&]() -> Bag& {
    return random() % 2 ? world.get<Bag>(anyone()) : world.resource<Bag>();
  };
  const std::function<void()> edits[] = {
      [] {},
      [&] { world.get<Position>(anyone()).y += 1; },
      [&] { world.get<Health>(anyone()).shielded ^= true; },
      [&] { world.get<past::Sign>(anyone()).height += 1; },
      [&] { world.get<past::Sign>(anyone()).lit ^= true; },
      [&] { ++world.get<Burning>(anyone()).heat; },
      [&] { world.relate(anyone(), entities[0], Likes{static_cast<int>(random() % 100)}); },
      [&] { ++world.resource<past::Score>().points; },
      [&] {
        any_bag().home = Position{static_cast<float>(random() % 100), 1};
      },
      [&] { any_bag().owner.back() ^= 1; },
      [&] { ++any_bag().coins.back(); },
      [&] { any_bag().coins.push_back(3); },
      [&] { world.destroy(world.spawn()); },
      [&] { world.send(past::Bang{}); },
      [&] { (void)world.tag(random()); },
      [&] { world.query<Health>().each([](Health& health) { health.hp = 100; }); },
  };
  // The frame's number, and the clocks in the second attachment, are recorded when it ends.
  const auto bytes_within_frame = [](Snapshot state) {
    state.frame = 0;
    state.attachments.resize(1);
    return bytes_of(std::move(state));
  };
  std::vector<std::vector<std::byte>> expected;
  Schedule schedule;
  schedule.add("hurt", [](Health& health) { health.hp = 99; });
  constexpr std::size_t frames = 25, editors = 4;
  for (std::size_t i = 0; i < editors; ++i) {
    schedule.add("edit " + std::to_string(i), [&](World&) {
      edits[random() % std::size(edits)]();
      expected.push_back(bytes_within_frame(world.snapshot()));
    });
  }
  Probe probe{world, recording_only()};
  for (std::size_t frame = 0; frame < frames; ++frame) schedule.run(world, 0.1);

  const TempFolder folder;
  const RecordingPointer recorded = saved_recording(probe, folder);
  recording::Player player(recorded);
  std::size_t next = 0;
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const std::vector<recording::Step> steps = recorded->detail(frame)->steps;
    for (std::size_t step = 0; step < steps.size(); ++step) {
      if (!steps[step].name.starts_with("edit")) continue;
      ASSERT_TRUE(bytes_within_frame(*player.after_step(frame, step)) == expected[next++])
          << "frame " << frame << ", step " << step;
    }
  }
  EXPECT_EQ(next, frames * editors);
}

TEST(Replay, TablesOfSeveralBlocksGrowAndShrink) {
  World world;
  std::vector<Entity> entities(max_block_rows + 10);
  world.spawn_n(std::span(entities), past::Position{}, past::Health{});
  Schedule schedule;
  schedule.add("move", [](Entity entity, past::Position& at) {
    if (entity.index() % 5 == 0) at.x += 1;
  });
  Probe probe{world, recording_only()};
  std::vector<Snapshot> expected;
  for (std::size_t frame = 0; frame < 4; ++frame) {
    for (std::size_t i = 0; i < 4; ++i) world.destroy(entities[frame * 4 + i]);
    if (frame == 3) world.spawn_n(20, past::Position{}, past::Health{});
    schedule.run(world, 0.1);
    expected.push_back(world.snapshot());
  }
  const TempFolder folder;
  recording::Player player(saved_recording(probe, folder));
  for (std::size_t frame = 0; frame < expected.size(); ++frame) {
    EXPECT_TRUE(bytes_of(*player.frame(frame)) == bytes_of(expected[frame])) << frame;
  }
}

}  // namespace
}  // namespace vitrine::test
