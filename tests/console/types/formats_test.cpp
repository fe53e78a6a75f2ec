#include "console/types/camp.hpp"
#include "support/nested_types.hpp"

namespace vitrine::diagnosis {
namespace {

using test::nested::Nested;

template <class T>
struct AnyNestingInAFile : testing::Test, Game {
  AnyNestingInAFile() {
    for (int count = 0; count < 12; ++count) entities.push_back(world.spawn());
    fill(1);
  }

  void fill(unsigned seed) {
    test::nested::Values values(seed, entities);
    for (const Entity entity : entities) world.set(entity, values.make<T>());
  }

  void expect_to_load(const Result<Snapshot>& snapshot, unsigned seed) {
    ASSERT_TRUE(snapshot) << snapshot.error().message;
    World other;
    other.destroy(other.spawn(T{}));
    const Status loaded = other.restore(*snapshot);
    ASSERT_TRUE(loaded) << loaded.error().message;
    test::nested::Values values(seed, entities);
    for (const Entity entity : entities)
      EXPECT_TRUE(test::nested::same(other.get<T>(entity), values.make<T>()));
  }

  std::vector<Entity> entities;
};

// An unordered map, a variant and a shared pointer are the outermost.
using FileNestings = testing::Types<Nested<2>, Nested<8>, Nested<9>>;
TYPED_TEST_SUITE(AnyNestingInAFile, FileNestings, testing::internal::DefaultNameGenerator);

TYPED_TEST(AnyNestingInAFile, ComesBackFromJsonAndFromARecording) {
  const Snapshot save = *this->world.save();
  const Result<Snapshot> read = formats::read_json_snapshot(json_of(save));
  this->expect_to_load(read, 1);
  EXPECT_TRUE(read && encode_snapshot(*read) == encode_snapshot(save));

  this->at_frame(3, "refill", [&] { this->fill(2); });
  const SharedRecording frames = this->record(4);
  this->expect_to_load(last_state(frames, {.last = 1}), 1);
  this->expect_to_load(last_state(frames), 2);
}

TEST(JsonOfForms, KeepsWhatIsSharedAndOnlyThenNeedsVersionTwo) {
  World world;
  world.set_resource(std::map<int, int>{{1, 2}});
  EXPECT_THAT(json_of(*world.save()), HasSubstr("\"version\": 1"));

  const auto terrain = camp::large_terrain();
  const Entity home = world.spawn(camp::Home{terrain});
  const Entity atlas = world.spawn(camp::Atlas{{terrain, nullptr, camp::large_terrain()}});
  std::string json = json_of(world.snapshot());
  EXPECT_THAT(json, HasSubstr("\"version\": 2"));
  World other;
  other.destroy(other.spawn(camp::Home{}, camp::Atlas{}));
  ASSERT_TRUE(other.restore(*formats::read_json_snapshot(json)));
  const auto& pages = other.get<camp::Atlas>(atlas).pages;
  EXPECT_EQ(pages[0], other.get<camp::Home>(home).terrain);
  EXPECT_TRUE(pages[0] != terrain && pages[1] == nullptr && pages[2] != pages[0]);
  EXPECT_EQ(pages[0]->heights, terrain->heights);

  json.replace(json.find("$shared"), 7, "$shaded");
  EXPECT_THAT(formats::read_json_snapshot(json).error().message,
              HasSubstr("\"$shared\" is missing"));
}

}  // namespace
}  // namespace vitrine::diagnosis
