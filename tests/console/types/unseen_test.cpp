#include "console/history/breakpoints.hpp"
#include "console/history/history.hpp"
#include "console/query/overview.hpp"
#include "console/query/unrecorded.hpp"
#include "console/types/camp.hpp"

namespace vitrine::diagnosis {
namespace {

using camp::Alarm;
using camp::Home;

struct Unseen : testing::Test, Game {};

struct Scratch {
  static constexpr ComponentOptions vitrine_options{.saved = false};
  int* cursor = nullptr;
};

TEST_F(Unseen, EveryToolNamesWhatIsNotRecorded) {
  const Entity bell = world.spawn(Alarm{[] {}});
  const SharedRecording frames = record(2);
  EXPECT_EQ(field_history(frames, bell, "Alarm")->unrecorded.text(), "Alarm.ring is not recorded");
  EXPECT_FALSE(field_history(frames, bell, "Alarm.delay")->unrecorded);
  EXPECT_TRUE(entity_history(frames, bell, Detail::values)->unrecorded);
  EXPECT_FALSE(entity_history(frames, bell, Detail::structure)->unrecorded);
  EXPECT_THAT(examine(frames)->notes, testing::Contains(HasSubstr("Alarm.ring is not recorded")));

  const View view(world.snapshot());
  EXPECT_THAT(shown(view, bell, "Alarm.ring"), HasSubstr("not recorded"));
  for (const char* query : {"Alarm.ring", "Alarm.ring == none", "Alarm == Alarm", "Alarm.ring.x"})
    EXPECT_THAT(matches(view, query), HasSubstr("Alarm.ring is not recorded")) << query;
  for (const char* query : {"\"bell\"", "isnan(Alarm)"})
    EXPECT_EQ(analysis::Query(view, query).doubt(), "Alarm.ring is not recorded");
  EXPECT_EQ(analysis::Query(view, "Alarm, Alarm.delay > 1").doubt(), "");
  EXPECT_THAT(break_on_change(view, "Alarm", "", 2).error().message, HasSubstr("cannot tell"));
  EXPECT_TRUE(break_on_change(view, "Alarm.delay", "", 2));
}

TEST_F(Unseen, ASnapshotSaysWhatASaveWouldRefuse) {
  const Entity bell = world.spawn(Alarm{}, Scratch{}, Health{});
  const View view(
      *formats::read_json_snapshot(json_of(*decode_snapshot(encode_snapshot(world.snapshot())))));
  const auto fault = [&](const char* name) {
    return shortcoming_of(view, view.find_field(name)->component);
  };
  EXPECT_EQ(fault("Alarm").mark, "not saved or recorded");
  EXPECT_THAT(world.save().error().message, HasSubstr(fault("Alarm").advice));
  EXPECT_EQ(fault("Scratch").mark + fault("Health").mark, "");
  world.remove<Alarm>(bell);
  const Snapshot save = *world.save();
  for (const SchemaComponent& component : save.schema->components)
    EXPECT_EQ(component.why_not_saved, "");
}

TEST_F(Unseen, EveryHolderOfALargeSharedObjectHasItsValue) {
  const auto terrain = camp::large_terrain();
  world.spawn(Home{terrain});
  const Entity second = world.spawn(Home{terrain});
  world.spawn(Home{});
  world.spawn(camp::Atlas{{nullptr, terrain}});
  const View before(world.snapshot());
  EXPECT_EQ(shown(before, second, "Home.terrain.name"), "moor");
  EXPECT_EQ(matches(before, "Home.terrain == none"), "#2");
  EXPECT_EQ(matches(before, "Home.terrain.heights[499] == 7"), "#0 #1");
  EXPECT_EQ(matches(before, "Atlas.pages[1].name == \"moor\""), "#3");
  EXPECT_LT(totals(before).footprint.heap, 3000U);  // It is counted once.
  EXPECT_TRUE(encode_snapshot(before.snapshot()) == encode_snapshot(world.snapshot()));

  world.destroy(Entity(0, 0));
  EXPECT_EQ(diff(before, View(world.snapshot()))->changed.size(), 0U);
  world.spawn(Home{terrain});
  at_frame(2, "rename", [&] { terrain->name = "fen"; });
  const SharedRecording frames = record(3);
  const std::vector<HistoryEntry> entries =
      entity_history(frames, Entity(3, 0), Detail::values)->entries;
  ASSERT_EQ(entries.size(), 1U);
  EXPECT_EQ(entries[0].field + entries[0].after, "Atlas.pages[1].namefen");
}

TEST_F(Unseen, APointerBackIntoItsOwnObjectIsNotNone) {
  const auto ring = std::make_shared<camp::Ring>();
  ring->next = ring;
  const Entity holder = world.spawn(camp::Ring{1, ring});
  const View view(world.snapshot());
  ring->next = nullptr;
  EXPECT_THAT(shown(view, holder, "Ring.next.next"), HasSubstr("another holder"));
  EXPECT_EQ(matches(view, "Ring.next.next == none"), "");
  EXPECT_EQ(matches(view, "Ring.next.next"), "#0");
  EXPECT_THAT(analysis::Query(view, "Ring.next.next.number == 0").doubt(),
              HasSubstr("another holder"));
  EXPECT_EQ(analysis::Query(view, "Ring.next.number == 0").doubt(), "");
}

}  // namespace
}  // namespace vitrine::diagnosis
