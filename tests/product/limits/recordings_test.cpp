#include <gmock/gmock.h>
#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

#include "console/history/doctor.hpp"
#include "game/recording/player.hpp"
#include "game/recording/record_store.hpp"
#include "game/snapshot/description_codec.hpp"
#include "product/limits/by_hand.hpp"
#include "support/files.hpp"

namespace vitrine::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

struct RecordingLimits : testing::Test, RecordingByHand {
  diagnosis::SharedRecording open() {
    return *recording::Recording::open(folder.write("game.vrec", bytes));
  }

  TempFolder folder;
  const Snapshot state = one_entity_with({empty_struct}, 1);
};

TEST_F(RecordingLimits, OfRecords) {
  add_key(state);
  for (int frame = 0; frame < 3; ++frame) add_frame();
  const std::string path = folder.write("game.vrec", bytes);
  EXPECT_EQ(recording::open_store(path, {4, "records"})->store->size(), 4U);
  const recording::Recording first_three(
      std::move(recording::open_store(path, {3, "records"})->store),
      recording::Recording::Ending::required);
  EXPECT_EQ(first_three.frames().size(), 2U);
  EXPECT_TRUE(first_three.cut_off());
}

TEST_F(RecordingLimits, TheRecorderWritesNothingThatCannotBeRead) {
  World world;
  const Entity wide = world.spawn(1);
  Probe probe{world,
              {.address = "off", .recorder = {.on = true, .detail = true, .lossless = true}}};
  world.end_frame();
  ASSERT_TRUE(world.restore(one_entity_with({empty_struct}, 4096)));
  world.set(wide, 2);
  EXPECT_THAT(error_of(world.save()), HasSubstr("limit of 4,096 components"));
  world.end_frame();
  world.get<int>(wide) = 3;
  world.end_frame();
  world.remove<int>(wide);
  world.end_frame();
  ASSERT_TRUE(probe.save_recording(folder.file("wide.vrec")));
  recording::Player player(*recording::Recording::open(folder.file("wide.vrec")));
  for (const std::size_t position : {1U, 2U}) {
    EXPECT_THAT(player.frame(position)->notes, Contains(HasSubstr("limit of 4,096 components")));
  }
  EXPECT_EQ(player.frame(3)->component_count(), 4096U);

  diagnosis::MissingFrames missing;
  ASSERT_TRUE(diagnosis::walk(*recording::Recording::open(folder.file("wide.vrec")),
                              {.missing = &missing}, {}));
  EXPECT_EQ(missing.text(), "frames 1 to 2 are missing");  // The restore has reset the count.
}

TEST_F(RecordingLimits, OfSystems) {
  add_key(state);
  add_frame();
  add_systems(recording::SystemList(65537));
  add_frame();
  EXPECT_EQ(open()->frames().size(), 1U);
  EXPECT_THAT(open()->notes(), Contains(HasSubstr("limit of 65,536 systems")));
}

TEST_F(RecordingLimits, OfStepsAndNames) {
  const auto long_list_after = [](const std::string& start) {
    return start + "\x81\x80\x40" + std::string(5 << 20, '\0');  // 1,048,577 items
  };
  EXPECT_THAT(error_of(recording::decode_detail(detail::text_bytes(long_list_after("\1\1\1\1\1")))),
              HasSubstr("limit of 1,048,576 steps"));
  EXPECT_THAT(
      error_of(recording::decode_systems(detail::text_bytes(long_list_after("\1\1a\1b\1")))),
      HasSubstr("limit of 1,048,576 names"));
}

TEST_F(RecordingLimits, OfPiecesThatNoBytesBack) {
  for (const std::size_t blocks : {500U, 5000U}) {
    Snapshot wide = one_entity_with({empty_struct}, 1000);
    wide.tables[0].blocks.resize(blocks);
    detail::ByteSink schema;
    detail::ByteSink outline;
    detail::ByteSink patch;
    detail::encode_schema(*wide.schema, schema);
    detail::encode_outline(wide, outline);
    patch.varint(recording::patch_has_schema | recording::patch_has_layout);
    patch.sized(schema.bytes());
    patch.sized(outline.bytes());
    patch.append(std::vector<std::byte>(blocks + 1));
    add_key(patch.bytes());
    add_frame();
  }
  recording::Player player(open());
  EXPECT_THAT(error_of(player.frame(0)), HasSubstr("far more pieces than bytes"));
  EXPECT_THAT(error_of(player.frame(1)), HasSubstr("limit of 4,194,304 pieces"));
}

// Each was a level of recursion.
TEST_F(RecordingLimits, AnyNumberOfDamagedKeysIsPassedOver) {
  constexpr std::size_t keys = 50'000;
  add_key(state);
  add_frame();
  for (std::size_t key = 1; key < keys; ++key) {
    add_key(detail::text_bytes("x"));
    damage_last_byte();
    add_frame();
  }
  const auto recorded = open();
  EXPECT_EQ(recording::Player(recorded).frame(keys - 1)->entity_count(), 1U);
  EXPECT_FALSE(recorded->damage_at(keys - 1));
}

TEST_F(RecordingLimits, FramesThatAlternateBetweenListsOfSystemsEachGetTheirOwn) {
  add_key(state);
  for (const char* name : {"a", "a", "b", "a"}) {
    add_systems({{.name = name}});
    add_frame({.matches = {{}}});
  }
  const auto recorded = open();
  const auto first = recorded->detail(0)->systems;
  EXPECT_EQ(recorded->detail(1)->systems, first);
  EXPECT_EQ(recorded->detail(2)->systems->front().name, "b");
  EXPECT_EQ(*recorded->detail(3)->systems, *first);
}

TEST_F(RecordingLimits, TheDoctorSaysWhenItLeavesOutTheOrderOfSystems) {
  add_key(state);
  add_systems(recording::SystemList(1025));
  add_frame({.matches = std::vector<recording::SystemMatches>(1025)});
  EXPECT_THAT(diagnosis::examine(open())->notes, Contains(HasSubstr("too many systems")));
}

}  // namespace
}  // namespace vitrine::test
