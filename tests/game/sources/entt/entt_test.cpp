#include <vitrine/entt.hpp>

#include "game/sources/entt/looking.hpp"

namespace arena {

struct Position {
  float x, y;
};
struct Label {
  std::string text;
};
struct Frozen {};
struct Anchor {
  static constexpr bool in_place_delete = true;
  int depth;
};
struct Unique {
  std::unique_ptr<int> value;
};
struct Unlisted {
  int secret;
};

}  // namespace arena

namespace vitrine::test {

using ArenaProbe =
    EnttProbe<arena::Position, arena::Label, arena::Frozen, arena::Anchor, arena::Unique>;

inline Entity handle_of(entt::entity id) { return {entt::to_entity(id), entt::to_version(id)}; }

class EnttGame : public testing::Test {
 protected:
  EnttGame() {
    registry.destroy(registry.create());
    orc = registry.create();
    registry.emplace<arena::Position>(orc, 1.0F, 2.0F);
    registry.emplace<arena::Label>(orc, "orc");
    registry.on_update<arena::Position>().connect<&EnttGame::count_update>(*this);
    thread.emplace([this] { probe.end_frame(); });
    game = console.game();
  }

  void count_update() { ++updates; }
  std::string shown(Entity entity) { return entity_text(capture_of(*game).snapshot, entity); }

  Console console;
  entt::registry registry;
  entt::entity orc{};
  std::atomic<int> updates = 0;
  ArenaProbe probe{registry, {.address = console.address()}};
  std::optional<GameThread> thread;
  std::shared_ptr<hub::Connection> game;
};

TEST(EnttSnapshot, HasEveryLivingEntityAcrossPagesAndHoles) {
  entt::registry registry;
  ArenaProbe probe{registry, {.address = "off"}};
  EXPECT_EQ(probe.snapshot()->entity_count(), 0U);
  std::vector<entt::entity> ids(5000);
  registry.create(ids.begin(), ids.end());
  for (int i = 0; i < 5000; ++i) {
    registry.emplace<arena::Position>(ids[i], static_cast<float>(i), 0.0F);
    registry.emplace<arena::Anchor>(ids[i], i);
    if (i % 2) registry.emplace<arena::Frozen>(ids[i]);
  }
  for (int i = 0; i < 5000; i += 5) registry.destroy(ids[i]);
  static_cast<void>(registry.create());

  const Snapshot snapshot = *probe.snapshot();
  const Status valid = validate_snapshot(snapshot);
  ASSERT_TRUE(valid) << valid.error().message;
  EXPECT_EQ(snapshot.entity_count(), 4001U);
  EXPECT_EQ(count_matches(snapshot, "Position, !Frozen"), 2000U);
  EXPECT_EQ(count_matches(snapshot, "Anchor.depth >= 4000"), 800U);
  for (const int i : {2, 1024, 2048, 4998}) {
    const std::string number = std::to_string(i);
    EXPECT_EQ(entity_text(snapshot, handle_of(ids[i])),
              "Position {x: " + number + ", y: 0}, Anchor {depth: " + number + "}");
  }
}

TEST(EnttSnapshot, ShowsOtherPoolsByNameAndCount) {
  entt::registry registry;
  ArenaProbe probe{registry, {.address = "off"}};
  for (int i = 0; i < 3; ++i) registry.emplace<arena::Unlisted>(registry.create());
  registry.emplace<std::string>(registry.create());
  registry.storage<arena::Position>(entt::hashed_string("previous")).emplace(registry.create());
  const Snapshot snapshot = *probe.snapshot();
  EXPECT_EQ(count_matches(snapshot, "arena::Unlisted"), 3U);
  EXPECT_EQ(count_matches(snapshot, "std::string"), 1U);
  EXPECT_EQ(count_matches(snapshot, "`arena::Position (2)`"), 1U);
  EXPECT_EQ(count_matches(snapshot, "arena::Position"), 0U);
}

TEST(EnttSnapshot, TakesARegistryWithWideIdentifiers) {
  enum class Wide : std::uint64_t {};
  entt::basic_registry<Wide> registry;
  EnttProbe<int> probe{registry, {.address = "off"}};
  registry.emplace<int>(registry.create(Wide{std::uint64_t{70'000} << 32 | 3}), 9);
  EXPECT_EQ(entity_text(*probe.snapshot(), Entity(3, 70'000)), "int 9");
}

TEST_F(EnttGame, ShowsItsEntitiesAndStatistics) {
  EXPECT_EQ(game->info().kind, "EnTT");
  EXPECT_EQ(shown(Entity(0, 1)), "Position {x: 1, y: 2}, Label {text: \"orc\"}");
  ASSERT_TRUE(eventually([&] { return !game->statistics().empty(); }));
  EXPECT_EQ(game->statistics().back().statistics.entities, 1U);
  EXPECT_EQ(game->statistics().back().statistics.components, 2U);
}

TEST_F(EnttGame, WatchesFollowChangesAndIgnoreHandlesThatDoNotFit) {
  const Entity entities[] = {handle_of(orc), Entity(1 << 20, 1), Entity(0, 4097)};
  ASSERT_TRUE(game->watch(entities));
  const auto reaches = [&](std::size_t index, hub::WatchState state) {
    return eventually([&] { return game->watches()[index].state == state; });
  };
  EXPECT_TRUE(reaches(0, hub::WatchState::unchanged));
  EXPECT_TRUE(reaches(1, hub::WatchState::destroyed));
  EXPECT_TRUE(reaches(2, hub::WatchState::destroyed));
  thread->between_frames([&] { registry.get<arena::Position>(orc).x = 5; });
  EXPECT_TRUE(reaches(0, hub::WatchState::changed));
  thread->between_frames([&] { registry.destroy(orc); });
  EXPECT_TRUE(reaches(0, hub::WatchState::destroyed));
}

TEST_F(EnttGame, EditsReachTheRegistryAndItsListeners) {
  const Entity entity = handle_of(orc);
  EXPECT_TRUE(edited(*game, wire::SetField{{entity}, {"arena::Position"}, "x", {7.0}}).applied);
  EXPECT_EQ(updates, 1);
  EXPECT_TRUE(edited(*game, wire::AddComponent{{entity}, {"arena::Frozen"}}).applied);
  EXPECT_TRUE(edited(*game, wire::AddComponent{{entity}, {"arena::Anchor"}}).applied);
  EXPECT_TRUE(edited(*game, wire::RemoveComponent{{entity}, {"arena::Label"}}).applied);
  EXPECT_EQ(shown(entity), "Position {x: 7, y: 2}, Frozen, Anchor {depth: 0}");
  for (int i = 0; i < 4; ++i) EXPECT_TRUE(undone(*game).applied);
  EXPECT_EQ(shown(entity), "Position {x: 1, y: 2}, Label {text: \"orc\"}");
}

TEST_F(EnttGame, SpawnsClonesAndDestroys) {
  const Entity entity = handle_of(orc);
  EXPECT_EQ(shown(edited(*game, wire::Spawn{{{"arena::Frozen"}}}).created.at(0)), "Frozen");
  const std::string before = shown(entity);
  EXPECT_TRUE(edited(*game, wire::Destroy{{entity}}).applied);
  EXPECT_EQ(shown(entity), "no such entity");
  EXPECT_TRUE(undone(*game).applied);
  EXPECT_EQ(shown(entity), before);

  thread->between_frames([&] { registry.emplace<arena::Unlisted>(orc, 42); });
  const Entity copy = edited(*game, wire::Clone{{entity}}).created.at(0);
  EXPECT_EQ(shown(copy), before + ", Unlisted");
  EXPECT_EQ(thread->between_frames(
                [&] { return registry.get<arena::Unlisted>(entt::entity{copy.index()}).secret; }),
            42);
}

TEST_F(EnttGame, SaysWhatItCannotDo) {
  const Entity entity = handle_of(orc);
  thread->between_frames([&] {
    registry.emplace<arena::Unlisted>(orc);
    registry.emplace<arena::Unique>(orc);
  });
  EXPECT_THAT(edited(*game, wire::RemoveComponent{{entity}, {"arena::Unlisted"}}).message,
              testing::HasSubstr("arena::Unlisted cannot be edited"));
  EXPECT_THAT(edited(*game, wire::Clone{{entity}}).message,
              testing::HasSubstr("arena::Unique cannot be copied"));
  EXPECT_EQ(capture_of(*game).snapshot.entity_count(), 1U);
}

TEST_F(EnttGame, UndoingADestroyNamesWhatIsLost) {
  thread->between_frames([&] { registry.emplace<arena::Unlisted>(orc); });
  const std::string warning = edited(*game, wire::Destroy{{handle_of(orc)}}).message;
  EXPECT_THAT(warning + undone(*game).message, testing::HasSubstr("arena::Unlisted"));
}

}  // namespace vitrine::test
