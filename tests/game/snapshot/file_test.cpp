#include <filesystem>
#include <functional>

#include "base/file_io.hpp"
#include "game/snapshot/encoder.hpp"
#include "game/snapshot/samples.hpp"
#include "support/files.hpp"

#if !defined(_WIN32)
#include <sys/resource.h>

#include <csignal>
#endif

#if defined(__linux__)
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {
std::function<void(const struct stat&)> on_sync;
}

// Stands in front of the C library's.
extern "C" int fsync(
    int descriptor) {  // NOLINT(readability-inconsistent-declaration-parameter-name)
  struct stat status {};
  if (on_sync && fstat(descriptor, &status) == 0) on_sync(status);
  return static_cast<int>(syscall(SYS_fsync, descriptor));
}
#endif

namespace vitrine::test {
namespace {

void expect_the_sample(const Snapshot& snapshot, std::uint32_t frame) {
  EXPECT_EQ(snapshot.name, "sample");
  EXPECT_EQ(snapshot.frame, frame);
  EXPECT_THAT(snapshot.notes, testing::ElementsAre("a note"));
  EXPECT_EQ(*load_column<sample::Unit>(snapshot),
            (std::vector{sample::unit(1), sample::unit(2), sample::unit(frame)}));
  EXPECT_EQ(load_column<sample::Position>(snapshot, 1)->back().x, static_cast<float>(frame));
  EXPECT_EQ(snapshot.schema->components.at(3).tag_number, 47U);
  EXPECT_EQ(snapshot.schema->components.at(4).target, Entity(0, 0));
  EXPECT_EQ(snapshot.pools.at(0).blocks.at(0).targets[1], Entity(1, 0));
  EXPECT_EQ(detail::load_bytes<double>(snapshot.pools.at(1).blocks.at(0).columns[0].records.data()),
            9.81);
  EXPECT_EQ(snapshot.attachments.at(0).bytes[20], static_cast<std::byte>(frame));
}

TEST(SnapshotFile, ReadsTheFrozenSamplesOfVersion1) {
  const std::string folder = source_file("tests/game/snapshot/samples/");
  const Snapshot first = *read_snapshot(folder + "version-1.vsnap");
  expect_the_sample(first, 7);
  expect_the_sample(
      *decode_delta(first, detail::read_whole_file(folder + "version-1.delta")->bytes), 8);
  if (detail::compression_available())
    expect_the_sample(*read_snapshot(folder + "version-1-zstd.vsnap"), 7);
}

TEST(SnapshotFile, ReplacesAFileWhoseNameIsNotAscii) {
  const TempFolder folder;
  const std::string path = folder.file("größe 世界.vsnap");
  ASSERT_TRUE(write_snapshot({}, path));
  ASSERT_TRUE(write_snapshot(sample_snapshot(), path, {.compress = true}));
  expect_the_sample(*read_snapshot(path), 7);
  EXPECT_EQ(folder.names().size(), 1U);
}

TEST(SnapshotFile, ErrorsNameTheFileAndTheCause) {
  const TempFolder folder;
  ASSERT_TRUE(write_snapshot(sample_snapshot(), folder.file("good")));
  const std::string good = read_file(folder.file("good"));
  const auto fault_of = [&](const std::string& bytes) {
    return message_of(read_snapshot(folder.write("bad", bytes)));
  };
  EXPECT_THAT(fault_of(""), HasSubstr("bad: empty"));
  EXPECT_THAT(fault_of("hello"), HasSubstr("bad: not a Vitrine snapshot"));
  EXPECT_THAT(fault_of(good.substr(0, good.size() - 1)), HasSubstr("bad: cut off"));
  EXPECT_THAT(fault_of(good + "x"), HasSubstr("bad: corrupt"));
  EXPECT_THAT(message_of(read_snapshot(folder.file("none"))),
              HasSubstr("none: cannot read: No such file"));
  EXPECT_THAT(message_of(read_snapshot(folder.path())), HasSubstr("directory"));
  EXPECT_THAT(message_of(write_snapshot({}, folder.file("no/such"))),
              HasSubstr("such: cannot write"));
}

TEST(SnapshotFile, AnInvalidSnapshotDoesNotReplaceAGoodFile) {
  const TempFolder folder;
  Snapshot invalid = sample_snapshot();
  invalid.tables.push_back(invalid.tables[0]);
  EXPECT_THAT(message_of(write_snapshot(invalid, folder.write("save", "old"))),
              HasSubstr("appears twice"));
  EXPECT_EQ(read_file(folder.file("save")), "old");
}

TEST(AtomicFile, LeavesNothingBehindWithoutACommit) {
  const TempFolder folder;
  detail::AtomicFile::create(folder.write("save", "old"))->write("new");
  EXPECT_EQ(read_file(folder.file("save")), "old");
  EXPECT_EQ(folder.names().size(), 1U);
}

TEST(AtomicFile, ReplacesAFileThatIsBeingRead) {
  const TempFolder folder;
  const std::string path = folder.write("save", "old");
  {
    detail::InputFile reader = *detail::InputFile::open(path);
    ASSERT_TRUE(detail::write_file_atomically(path, detail::text_bytes("new")));
    std::byte old[3];
    ASSERT_EQ(*reader.read(old), 3U);
    EXPECT_TRUE(detail::same_bytes(old, detail::text_bytes("old")));
  }
  EXPECT_EQ(read_file(path), "new");
  EXPECT_EQ(folder.names().size(), 1U);
}

TEST(SnapshotFile, ANameThatIsNotUtf8IsAnErrorLikeAnyOther) {
  const TempFolder folder;
  EXPECT_THAT(message_of(read_snapshot(folder.path() + "/caf\xE9")), HasSubstr("cannot read"));
}

TEST(ReadWholeFile, PadsTheBytesWithZeros) {
  const TempFolder folder;
  const detail::Buffer contents = *detail::read_whole_file(folder.write("text", "abc"));
  EXPECT_TRUE(detail::same_bytes(contents.bytes, detail::text_bytes("abc")));
  EXPECT_EQ(contents.bytes.data()[3 + detail::file_padding - 1], std::byte{0});
}

#if !defined(_WIN32)
TEST(AtomicFile, WritesThroughALinkAndKeepsPermissions) {
  const TempFolder folder;
  const auto private_file =
      std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::permissions(folder.write("real", "old"), private_file);
  std::filesystem::create_symlink("real", folder.file("link"));
  ASSERT_TRUE(detail::write_file_atomically(folder.file("link"), detail::text_bytes("new")));
  EXPECT_EQ(read_file(folder.file("real")), "new");
  EXPECT_EQ(std::filesystem::status(folder.file("real")).permissions(), private_file);
}

// A limit on the size of files fails a write as a full disk does.
TEST(SnapshotFile, AFullDiskIsAnErrorAndKeepsTheOldFile) {
  const TempFolder folder;
  const std::string path = folder.write("save", "old");
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlimit tiny{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tiny);
  const Status on_flush = write_snapshot(snapshot_of(std::vector{1}), path);
  const Status on_write = write_snapshot(snapshot_of(std::vector<int>(50'000)), path);
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(message_of(on_flush), HasSubstr("save: cannot write: "));
  EXPECT_THAT(message_of(on_write), HasSubstr("save: cannot write: "));
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(folder.names().size(), 1U);
}
#endif

#if defined(__linux__)
TEST(AtomicFile, SyncsItsBytesBeforeTheRenameAndItsFolderAfter) {
  const TempFolder folder;
  const std::string path = folder.write("save", "old");
  struct stat place {};
  ASSERT_EQ(stat(folder.path().c_str(), &place), 0);
  std::vector<std::string> synced;
  on_sync = [&](const struct stat& status) {
    synced.push_back((status.st_ino == place.st_ino ? "folder " : "file ") + read_file(path));
  };
  EXPECT_TRUE(detail::write_file_atomically(path, std::as_bytes(std::span{"new", 3})));
  on_sync = nullptr;
  EXPECT_THAT(synced, testing::ElementsAre("file old", "folder new"));
}
#endif

}  // namespace
}  // namespace vitrine::test
