#include "base/checksum.hpp"
#include "game/recording/closing.hpp"
#include "game/recording/record.hpp"
#include "game/recording/record_store.hpp"
#include "game/recording/recorded.hpp"
#include "game/snapshot/encoder.hpp"

#include <random>

namespace vitrine::test {
namespace {

using testing::HasSubstr;

// Made once: a game of four frames in which "move" adds 1 to the x of entity 0, "reap" destroys
// entity 1 in frame 3, and a scope renames the bag of entity 0 in frame 2.
std::string sample_path() { return source_file("tests/game/recording/samples/unpacked.vrec"); }

std::vector<std::vector<std::byte>> all_frames(const RecordingPointer& recorded) {
  std::vector<std::vector<std::byte>> frames;
  recording::Player player(recorded);
  for (std::size_t position = 0; position < recorded->frames().size(); ++position) {
    const Result<Snapshot> frame = player.frame(position);
    if (!frame) break;
    frames.push_back(bytes_of(*frame));
  }
  return frames;
}

TEST(RecordingFile, ReadsRecordsThatAreNotPacked) {
  const RecordingPointer recorded = *recording::Recording::open(sample_path());
  ASSERT_EQ(recorded->frames().size(), 4U);
  EXPECT_FALSE(recorded->cut_off());
  EXPECT_THAT(authors_of(*recorded, 1), testing::ElementsAre("rename", "move"));
  EXPECT_THAT(authors_of(*recorded, 2), testing::ElementsAre("move", "reap"));
  EXPECT_EQ(recorded->detail(3)->systems->front().writes.front(), "past::Position");
  const Snapshot last = *recording::Player(recorded).frame(3);
  EXPECT_EQ(last.frame, 4U);
  EXPECT_EQ(last.entity_count(), 1U);
  EXPECT_EQ(component_in<past::Position>(last, Entity{0, 0}).x, 4);
  EXPECT_EQ(component_in<past::Bag>(last, Entity{0, 0}).owner, "the miller");
}

// Made once by `vitrine record`, which packs: four frames of 500 entities. Each has its number as
// y, and "move" sets every x to the frame's.
TEST(RecordingFile, ReadsVersion2) {
  if (!detail::compression_available()) GTEST_SKIP() << "this build has no zstd";
  const std::string path = source_file("tests/game/recording/samples/version-2.vrec");
  const RecordingPointer recorded = *recording::Recording::open(path);
  ASSERT_EQ(recorded->frames().size(), 4U);
  EXPECT_FALSE(recorded->cut_off());
  EXPECT_THAT(authors_of(*recorded, 2), testing::ElementsAre("move"));
  const Snapshot last = *recording::Player(recorded).frame(3);
  EXPECT_EQ(last.entity_count(), 500U);
  const auto position = component_in<past::Position>(last, Entity{499, 0});
  EXPECT_EQ(position.x, static_cast<float>(last.frame));
  EXPECT_EQ(position.y, 499);
}

TEST(RecordingFile, ReadsAllThatTheFirstReleaseWrote) {
  const RecordingPointer recorded =
      *recording::Recording::open(source_file("tests/release/1.0/files/arena.vrec"));
  ASSERT_EQ(all_frames(recorded).size(), 4U);
  for (std::size_t position = 0; position < 4; ++position)
    EXPECT_THAT(authors_of(*recorded, position), testing::Contains("poison"));
  EXPECT_THAT(recorded->notes(), testing::IsEmpty());
}

// Made once: frames 1, 2, 5 and 6 of a game that played 11, and then ended at a misuse.
TEST(RecordingFile, ReadsALossAndTheCauseOfACrash) {
  const std::string path = source_file("tests/game/recording/samples/version-2-loss.vrec");
  const RecordingPointer recorded = *recording::Recording::open(path);
  ASSERT_EQ(recorded->frames().size(), 4U);
  EXPECT_EQ(recorded->loss(), recording::Loss{5});
  EXPECT_THAT(
      recorded->notes(),
      testing::ElementsAre(HasSubstr("frame 6, its last whole one: 5 later frames were lost"),
                           HasSubstr("lacks 2 frames"),
                           HasSubstr("in \"heal\", after frame 11: get<Health>")));
}

// As release 1.0 wrote one when its recorder was behind.
TEST(RecordingFile, ACrashFileCountsTheFramesThatItLacks) {
  std::string bytes = read_file(sample_path());
  bytes.resize(bytes.size() - recording::RecordHeader::size);
  const recording::Closing closing{.crash = recording::Crash{6, "move", 100}};
  const recording::Record crash = closing.records().back();
  bytes.append(reinterpret_cast<const char*>(crash.bytes().data()), crash.bytes().size());
  const TempFolder folder;
  EXPECT_EQ((*recording::Recording::open(folder.write("crash.vrec", bytes)))->loss(),
            recording::Loss{96});
}

TEST(RecordingFile, CutOffAtAnyByteOpensUpToItsLastWholeFrame) {
  const std::string whole = read_file(sample_path());
  const auto frames = all_frames(*recording::Recording::open(sample_path()));
  std::vector<std::size_t> frame_ends;
  for (std::size_t at = sizeof(recording::FileHeader); at < whole.size();) {
    const auto header = *recording::RecordHeader::decode(detail::text_bytes(whole).subspan(at));
    at += header.record_size();
    if (header.kind == recording::RecordKind::frame) frame_ends.push_back(at);
  }
  const TempFolder folder;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const auto cut = recording::Recording::open(folder.write("cut.vrec", whole.substr(0, size)));
    ASSERT_TRUE(cut) << size << ": " << cut.error().message;
    const auto left =
        std::upper_bound(frame_ends.begin(), frame_ends.end(), size) - frame_ends.begin();
    ASSERT_TRUE(all_frames(*cut) == decltype(frames)(frames.begin(), frames.begin() + left))
        << size;
    ASSERT_TRUE((*cut)->cut_off());
    ASSERT_THAT((*cut)->notes().front(),
                HasSubstr(left == 0 ? "cut off before its first whole frame"
                                    : "cut off after frame " + std::to_string(left)));
  }
}

TEST(RecordingFile, ADamagedByteIsNoticedAndGivesNoWrongFrame) {
  const std::string whole = read_file(sample_path());
  const auto frames = all_frames(*recording::Recording::open(sample_path()));
  const TempFolder folder;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] ^= 0x10;
    const auto recorded = recording::Recording::open(folder.write("damaged.vrec", damaged));
    if (!recorded) continue;
    const auto read = all_frames(*recorded);
    ASSERT_TRUE(std::equal(read.begin(), read.end(), frames.begin())) << at;
    ASSERT_TRUE(read.size() < frames.size() || (*recorded)->cut_off()) << at;
  }
}

// As from a game with a bug: the checksums are right, and the contents are not.
TEST(RecordingFile, MalformedRecordsGiveAnErrorOrAValidSnapshot) {
  const auto file = *recording::open_store(sample_path());
  detail::BufferPool pool;
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 600; ++round) {
    std::vector<recording::Record> records;
    const std::size_t victim = random() % (file.store->size() - 1);
    for (std::size_t index = 0; index < file.store->size(); ++index) {
      const detail::Buffer head = *file.store->head(index);
      const detail::Buffer body = *file.store->body(index);
      const auto bytes = body.bytes.empty() || random() % 4 == 0 ? head.bytes : body.bytes;
      if (index == victim) bytes[random() % bytes.size()] = static_cast<std::byte>(random());
      records.push_back(
          *recording::Record::make(pool, file.store->kind(index), head.bytes, body.bytes));
    }
    const auto recorded = std::make_shared<const recording::Recording>(
        recording::store_in_memory(records), recording::Recording::Ending::required);
    recording::Player player(recorded);
    for (std::size_t position = 0; position < recorded->frames().size(); ++position) {
      for (const auto& state : {player.after_step(position, 0), player.frame(position)}) {
        ASSERT_TRUE(!state || validate_snapshot(*state));
        refused += state ? 0 : 1;
      }
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(RecordingFile, RefusesOtherFormatsAndVersions) {
  const TempFolder folder;
  const auto problem = [&](const std::string& bytes) {
    return recording::Recording::open(folder.write("odd.vrec", bytes)).error().message;
  };
  EXPECT_THAT(problem("{\"entities\": []}"), HasSubstr("odd.vrec: it is not a Vitrine recording"));
  const auto of_version = [](char version) {
    std::string bytes = read_file(sample_path());
    bytes[8] = version;
    detail::store_bytes(&bytes[12], static_cast<std::uint32_t>(
                                        detail::hash_bytes(detail::text_bytes(bytes).first(12))));
    return bytes;
  };
  EXPECT_THAT(problem(of_version(3)), testing::AllOf(HasSubstr("version 3"), HasSubstr("newer")));
  EXPECT_THAT(problem(of_version(1)),
              testing::AllOf(HasSubstr("version 1"), HasSubstr("record it again")));
  EXPECT_THAT(recording::Recording::open(folder.file("none.vrec")).error().message,
              HasSubstr("none.vrec: cannot read"));
}

}  // namespace
}  // namespace vitrine::test
