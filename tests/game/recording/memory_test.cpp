// What the recorder holds, and what it does when it can get no more.
#include "game/recording/packing.hpp"
#include "game/recording/record_store.hpp"
#include "game/recording/recorded.hpp"
#include "game/snapshot/encoder.hpp"
#include "support/exceptions.hpp"

#include <vitrine/snapshot_writer.hpp>

#include <atomic>
#include <cstdlib>
#include <random>

namespace {

std::atomic<bool> next_large_array_fails{false};
thread_local bool is_game_thread = false;

}  // namespace

void* operator new[](std::size_t size, const std::nothrow_t&) noexcept {
  const bool fails = size > 50'000 && !is_game_thread && next_large_array_fails.exchange(false);
  return fails ? nullptr : ::operator new(size, std::nothrow);
}
void* operator new[](std::size_t size) {
  void* memory = operator new[](size, std::nothrow);
  if (memory == nullptr) vitrine::test::throw_exception(std::bad_alloc());
  return memory;
}
void operator delete[](void* memory) noexcept { ::operator delete(memory); }
void operator delete[](void* memory, std::size_t) noexcept { ::operator delete(memory); }

namespace vitrine::test {
namespace {

TEST(RecorderMemory, RunningOutLeavesAGapAndTheGameGoesOn) {
  SKIP_WITHOUT_EXCEPTIONS();
  is_game_thread = true;
  World world;
  const Entity counter = world.spawn(past::Health{});
  Probe probe{world, recording_only()};
  const TempFolder folder;
  RecordingPointer recorded;
  for (int frame = 1; frame <= 8; ++frame) {
    if (frame == 3) {
      next_large_array_fails = true;
      world.spawn_n(50'000, past::Position{});
    }
    world.get<past::Health>(counter).hp = frame;
    world.end_frame();
    recorded = saved_recording(probe, folder);
    EXPECT_EQ(
        recorded->frames().back().number + recorded->loss().value_or(recording::Loss{}).frames,
        frame);
  }
  ASSERT_FALSE(next_large_array_fails);
  EXPECT_FALSE(recorded->find_number(3));
  EXPECT_THAT(recorded->notes(), testing::ElementsAre(testing::HasSubstr("1 gap")));
  EXPECT_TRUE(bytes_of(*recording::Player(recorded).frame(*recorded->find_number(8))) ==
              bytes_of(world.snapshot()));
}

// 120 whole copies would be four times what a frame may hold.
TEST(RecorderMemory, ScopesHoldOnlyWhatTheyChanged) {
  World world;
  world.spawn_n(60'000, past::Position{});
  const Entity counter = world.spawn(past::Health{});
  ProbeOptions options = recording_only();
  options.recorder.lossless = false;
  options.recorder.memory = std::size_t{64} << 20;
  Probe probe{world, options};
  for (int i = 0; i < 60; ++i) {
    const Scope scope{world, "count"};
    ++world.get<past::Health>(counter).hp;
  }
  world.end_frame();
  const TempFolder folder;
  EXPECT_EQ(authors_of(*saved_recording(probe, folder), 0), std::vector<std::string>(60, "count"));
}

// As snapshots, these would pass the frame's limit, and the later ones would lose their author.
TEST(RecorderMemory, StepsThatChangeOnlyValuesTakeNoSnapshot) {
  World world;
  const Entity orc = world.spawn(past::Bag{"orc", {1, 2, 3}}, past::Sign{"boss"}, past::Burning{});
  ProbeOptions options = recording_only();
  options.recorder.lossless = false;
  options.recorder.memory = std::size_t{64} << 20;
  Probe probe{world, options};
  for (int i = 0; i < 3000; ++i) {
    const Scope scope{world, "walk"};
    world.get<past::Sign>(orc).height += 1;
    ++world.get<past::Burning>(orc).heat;
  }
  world.end_frame();
  const TempFolder folder;
  EXPECT_TRUE(authors_of(*saved_recording(probe, folder), 0) ==
              std::vector<std::string>(3000, "walk"));
}

TEST(RecorderMemory, ASharingWriterGivesTheSameBytesAndKeepsWhatIsUnchanged) {
  std::vector<Entity> entities;
  std::vector<past::Bag> bags;
  std::vector<past::Health> healths;
  std::mt19937 random(1);
  const auto write = [&](SnapshotWriter& writer) {
    const ComponentIndex both[] = {writer.add_component(type_of<past::Bag>()),
                                   writer.add_component(type_of<past::Health>())};
    writer.begin_table(both, random() % 2 * entities.size());
    for (std::size_t row = 0; row < entities.size();) {
      const std::size_t count = std::min<std::size_t>(1 + random() % 99, entities.size() - row);
      const void* columns[] = {&bags[row], &healths[row]};
      writer.add_rows({&entities[row], count}, columns);
      row += count;
    }
    return *writer.finish();
  };
  SnapshotWriter plain;
  SnapshotWriter sharing({.share_unchanged = true});
  for (int round = 0; round < 200; ++round) {
    if (round % 4 == 0) {
      const std::size_t rows = 1 + random() % 600;
      entities.clear();
      for (std::uint32_t i = 0; i < rows; ++i) entities.emplace_back(i, 0);
      bags.resize(rows, {"miller"});
      healths.resize(rows);
    }
    bags[random() % bags.size()].owner.assign(random() % 9, 'x');
    const Snapshot before = write(sharing);
    const std::vector<std::byte> bytes = encode_snapshot(write(plain));
    ++healths[random() % healths.size()].hp;
    const Snapshot after = write(sharing);
    ASSERT_TRUE(encode_snapshot(before) == bytes);
    ASSERT_TRUE(encode_snapshot(after) == encode_snapshot(write(plain)));
    const auto bags_in = [](const Snapshot& state) { return state.tables[0].blocks[0].columns[0]; };
    ASSERT_EQ(bags_in(before).records.data(), bags_in(after).records.data());
    ASSERT_EQ(bags_in(before).heap.data(), bags_in(after).heap.data());
  }
}

TEST(RecorderMemory, APackedFileIsSmallAndReplaysTheSame) {
  if (!detail::compression_available()) GTEST_SKIP() << "this build has no zstd";
  World world;
  world.spawn_n(5001, [](std::size_t i) { return past::Position{static_cast<float>(i), 7}; });
  Probe probe{world, recording_only()};
  for (int frame = 0; frame < 20; ++frame) {
    world.query<past::Position>().each([](past::Position& at) { at.x += 0.37F; });
    world.end_frame();
  }
  const TempFolder folder;
  saved_recording(probe, folder);
  const auto file = *recording::open_store(folder.file("game.vrec"));
  std::string bytes = read_file(folder.file("game.vrec")).substr(0, sizeof(recording::FileHeader));
  recording::RecordPacker packer;
  detail::BufferPool pool;
  for (std::size_t i = 0; i < file.store->size(); ++i) {
    const recording::Record packed = packer.pack(*recording::Record::make(
        pool, file.store->kind(i), file.store->head(i)->bytes, file.store->body(i)->bytes));
    bytes.append(reinterpret_cast<const char*>(packed.bytes().data()), packed.bytes().size());
  }
  EXPECT_LT(bytes.size(), read_file(folder.file("game.vrec")).size() / 5);
  const RecordingPointer recorded = *recording::Recording::open(folder.write("packed.vrec", bytes));
  EXPECT_TRUE(bytes_of(*recording::Player(recorded).frame(19)) == bytes_of(world.snapshot()));
}

}  // namespace
}  // namespace vitrine::test
