// The system really refuses the memory: each test caps the address space of this process.
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <fstream>

#include "console/hub/world_harness.hpp"
#include "game/recording/player.hpp"
#include "product/limits/by_hand.hpp"
#include "support/files.hpp"

#if defined(TEST_HAS_C_API)
#include <vitrine/vitrine.h>
#endif

namespace limited {
struct Crate {
  std::array<std::uint64_t, 512> load;
};
struct Moody {
  static inline bool throws = false;
  [[nodiscard]] std::string to_string() const {
    if (throws) throw std::runtime_error("no text today");
    return "fine";
  }

 private:
  [[maybe_unused]] int mood_ = 0;
};
}  // namespace limited

namespace vitrine::test {
namespace {

using testing::HasSubstr;

// Well over what the C library may have in reserve.
constexpr std::size_t large_bytes = std::size_t{96} << 20;
constexpr std::size_t crates = large_bytes / sizeof(limited::Crate);

class MemoryCap {
 public:
  MemoryCap() {
    constexpr std::size_t spare = std::size_t{24} << 20;
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    getrlimit(RLIMIT_AS, &before_);
    const rlimit cap{pages * static_cast<std::size_t>(getpagesize()) + spare, before_.rlim_max};
    EXPECT_EQ(setrlimit(RLIMIT_AS, &cap), 0);
  }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

template <class Job>
auto short_of_memory(Job job) {
  const MemoryCap cap;
  return job();
}

struct OutOfMemory : WorldLinkTest {
  void SetUp() override {
    if (!can_cap_memory) GTEST_SKIP() << "a sanitizer cannot run under a cap";
  }

  static void fill(World& world) { world.spawn_n(crates, limited::Crate{{7}}); }

  TempFolder folder;
  const std::string path = folder.file("game.vsnap");
};

TEST_F(OutOfMemory, ASaveFailsAndKeepsTheOldFile) {
  World world;
  folder.write("game.vsnap", "the old save");
  fill(world);
  EXPECT_THAT(error_of(short_of_memory([&] { return world.save(path); })),
              HasSubstr("not enough memory"));
  EXPECT_EQ(read_file(path), "the old save");
  EXPECT_THROW(short_of_memory([&] { return world.snapshot(); }), std::bad_alloc);
  const Snapshot later = *world.save();
  EXPECT_TRUE(validate_snapshot(later));
  EXPECT_EQ(later.entity_count(), crates);
}

TEST_F(OutOfMemory, TextThatDoesNotFitIsNotSavedAsEmpty) {
  World world;
  world.spawn(game::Bag{{std::string(large_bytes, 'x')}});
  EXPECT_THAT(error_of(short_of_memory([&] { return world.save(); })),
              HasSubstr("not enough memory"));
  const Snapshot later = *world.save();
  EXPECT_GT(later.byte_count(), large_bytes);
  EXPECT_TRUE(later.notes.empty());
}

TEST_F(OutOfMemory, ALoadFailsAndKeepsTheWorld) {
  World large;
  fill(large);
  const Snapshot saved = *large.save();
  ASSERT_TRUE(write_snapshot(saved, path));
  World world;
  world.spawn(game::Health{5});
  const std::uint64_t before = world.state_hash();
  const MemoryCap cap;
  EXPECT_THAT(error_of(world.load(path)), HasSubstr("not enough memory"));
  EXPECT_THAT(error_of(world.restore(saved)), HasSubstr("not enough memory"));
  EXPECT_THAT(error_of(world.merge(saved)), HasSubstr("not enough memory"));
  EXPECT_EQ(world.state_hash(), before);
}

TEST_F(OutOfMemory, TheConsoleIsToldAndTheGameGoesOn) {
  start(fill);
  ASSERT_TRUE(running->thread->keeps_running());
  EXPECT_THAT(error_of(short_of_memory([&] { return link->take_snapshot(patience); })),
              HasSubstr("not enough memory for the snapshot"));
  EXPECT_TRUE(running->thread->keeps_running());
  EXPECT_EQ(capture_of(*link).snapshot.entity_count(), crates);
}

TEST_F(OutOfMemory, TheRecorderSaysSoAndGoesOn) {
  World world;
  Probe probe{world,
              {.address = "off", .recorder = {.on = true, .detail = true, .lossless = true}}};
  world.end_frame();
  ASSERT_TRUE(probe.save_recording(path));
  fill(world);
  short_of_memory([&] { world.end_frame(); });
  world.clear();
  world.spawn(game::Health{});
  world.end_frame();
  ASSERT_TRUE(probe.save_recording(path));
  recording::Player player(*recording::Recording::open(path));
  EXPECT_THAT(player.frame(1)->notes, testing::Contains(HasSubstr("not enough memory")));
  EXPECT_EQ(player.frame(2)->entity_count(), 1U);
}

#if defined(TEST_HAS_C_API)
TEST_F(OutOfMemory, TheCApiReturnsItsStatus) {
  World large;
  fill(large);
  ASSERT_TRUE(large.save(path));
  vitrine_world* world = nullptr;
  vitrine_snapshot* snapshot = nullptr;
  ASSERT_EQ(vitrine_world_create(&world), VITRINE_OK);
  ASSERT_EQ(vitrine_load(world, path.c_str()), VITRINE_OK);
  EXPECT_EQ(short_of_memory([&] { return vitrine_snapshot_take(world, &snapshot); }),
            VITRINE_NO_MEMORY);
  EXPECT_EQ(vitrine_snapshot_take(world, &snapshot), VITRINE_OK);
  vitrine_snapshot_destroy(snapshot);
  vitrine_world_destroy(world);
}
#endif

TEST(InterruptedSnapshot, LeavesNothingInTheNext) {
  World world;
  world.spawn(game::Health{});
  world.spawn(limited::Moody{});
  const std::vector<std::byte> before = encode_snapshot(world.snapshot());
  limited::Moody::throws = true;
  EXPECT_THROW(static_cast<void>(world.snapshot()), std::runtime_error);
  limited::Moody::throws = false;
  EXPECT_TRUE(encode_snapshot(world.snapshot()) == before);
}

}  // namespace
}  // namespace vitrine::test
