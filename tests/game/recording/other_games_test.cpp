// Games that mark their frames and scopes, on another ECS than a bare World.
#include "VECS.h"
#include "game/recording/recorded.hpp"

#if defined(TEST_HAS_ENTT)
#include <vitrine/entt.hpp>
#endif

namespace vitrine::test {
namespace {

using testing::ElementsAre;

TEST(OtherGames, AVecsProgram) {
  vecs::GetConsoleComm()->DisconnectFromServer();
  vecs::Registry registry;
  const vecs::Handle orc = registry.Insert(past::Health{});
  World& world = registry.GetWorld();
  Probe probe{world, recording_only()};
  {
    const Scope scope{world, "poison"};
    for (auto [handle, health] : registry.GetView<vecs::Handle, past::Health&>()) health().hp -= 10;
  }
  {
    const Scope scope{world, "reap"};
    registry.Erase(orc);
  }
  world.end_frame();

  const TempFolder folder;
  const RecordingPointer recorded = saved_recording(probe, folder);
  EXPECT_THAT(authors_of(*recorded, 0), ElementsAre("poison", "reap"));
  const Snapshot poisoned = *recording::Player(recorded).after_step(0, 0);
  EXPECT_EQ(component_in<past::Health>(poisoned, orc.GetEntity()).hp, 90);
}

#if defined(TEST_HAS_ENTT)
TEST(OtherGames, AnEnttGame) {
  entt::registry registry;
  const entt::entity orc = registry.create();
  registry.emplace<past::Health>(orc);
  EnttProbe<past::Health> probe{registry, recording_only()};
  for (int frame = 0; frame < 3; ++frame) {
    {
      const Scope scope{probe, "poison"};
      registry.get<past::Health>(orc).hp -= 10;
    }
    registry.emplace<past::Health>(registry.create());
    probe.end_frame();
  }

  const TempFolder folder;
  const RecordingPointer recorded = saved_recording(probe, folder);
  EXPECT_THAT(authors_of(*recorded, 2), ElementsAre("poison", "(outside any system)"));
  Snapshot expected = *probe.snapshot();
  expected.frame = 3;
  EXPECT_TRUE(bytes_of(*recording::Player(recorded).frame(2)) == bytes_of(expected));
}
#endif

}  // namespace
}  // namespace vitrine::test
