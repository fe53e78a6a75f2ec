// The vitrine program, with 1 GiB of address space.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "base/checksum.hpp"
#include "game/snapshot/encoder.hpp"
#include "game/snapshot/stream_format.hpp"
#include "product/limits/by_hand.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"
#include "support/sample_snapshots.hpp"

namespace vitrine::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

struct CappedCommands : testing::Test {
  void SetUp() override {
    if (!can_cap_memory) GTEST_SKIP() << "a sanitizer cannot run under a cap";
  }

  static Outcome run(Words words) {
    words.insert(words.begin(),
                 {"/bin/sh", "-c", R"(ulimit -v 1048576 && exec "$0" "$@")", VITRINE_PROGRAM});
    return run_program(words);
  }

  std::vector<Words> commands_on(const std::string& file) const {
    std::vector<Words> commands{{"info", file},
                                {"query", file, "Position"},
                                {"export", file, "-o", folder.file("out.json")},
                                {"diff", file, file},
                                {"doctor", file}};
    if (file.ends_with(".vrec")) commands.push_back({"history", file, "#0", "Position.x"});
    return commands;
  }

  void expect_refusal(const std::string& file, const std::string& cause) const {
    for (const Words& command : commands_on(file)) {
      const Outcome outcome = run(command);
      EXPECT_EQ(outcome.status, 1) << command[0] << ": " << outcome.err;
      EXPECT_THAT(outcome.err, HasSubstr(cause)) << command[0];
      EXPECT_THAT(outcome.err, HasSubstr(file)) << command[0];
    }
    EXPECT_EQ(folder.names().size(), 1U);
  }

  // The zeros take no room on the disk.
  std::string write_with_zeros(const std::string& name, const std::string& start,
                               std::uint64_t zeros, const std::string& end = {}) const {
    std::string path = folder.write(name, start);
    std::filesystem::resize_file(path, start.size() + zeros);
    std::ofstream(path, std::ios::binary | std::ios::app) << end;
    return path;
  }

  static constexpr std::uint64_t too_large = std::uint64_t{2} << 30;
  TempFolder folder;
};

TEST_F(CappedCommands, WorkOnNormalFiles) {
  for (const std::string& file :
       {folder.write("a.vsnap", as_string(encode_snapshot(village_snapshot()))),
        source_file("tests/game/recording/samples/unpacked.vrec")}) {
    for (const Words& command : commands_on(file)) {
      const Outcome outcome = run(command);
      const bool has_findings = command[0] == "doctor" && !outcome.out.empty();
      EXPECT_TRUE(outcome.status == 0 || (outcome.status == 1 && has_findings))
          << command[0] << ": " << outcome.err;
    }
  }
}

TEST_F(CappedCommands, RefuseASnapshotOverALimit) {
  const Snapshot wide = one_entity_with({empty_struct}, 5000);
  expect_refusal(folder.write("wide.vsnap", as_string(detail::encode_whole(wide, {}))),
                 "limit of 4,096 components in one table");
}

TEST_F(CappedCommands, RefuseARecordingOverALimit) {
  RecordingByHand wide;
  wide.add_key(one_entity_with({empty_struct}, 5000));
  wide.add_frame();
  expect_refusal(folder.write("wide.vrec", wide.bytes), "limit of 4,096 components in one table");
}

TEST_F(CappedCommands, RefuseASnapshotLargerThanMemory) {
  std::string start = as_string(encode_snapshot({.attachments = {{.name = "large"}}}));
  start.resize(start.size() - sizeof(detail::HeaderBytes));
  start += as_string(detail::encode_chunk_header(
      {.kind = detail::ChunkKind::attachment, .stored_size = too_large, .size = too_large}, 2));
  expect_refusal(write_with_zeros("large.vsnap", start, too_large), "not enough memory");
}

TEST_F(CappedCommands, RefuseARecordingLargerThanMemory) {
  RecordingByHand large;
  const std::size_t key = large.bytes.size();
  large.add_key(detail::Bytes());
  const std::size_t frame = large.bytes.size();
  large.add_frame();
  detail::store_bytes(&large.bytes[key + 8], too_large);
  const auto hash = detail::hash_bytes(detail::text_bytes(large.bytes).subspan(key, 28));
  detail::store_bytes(&large.bytes[key + 28], static_cast<std::uint32_t>(hash));
  expect_refusal(write_with_zeros("large.vrec", large.bytes.substr(0, frame), too_large,
                                  large.bytes.substr(frame)),
                 "not enough memory");
}

TEST_F(CappedCommands, RefuseAChunkThatExpandsTooFar) {
  const std::string bomb = as_string(detail::encode_stream_header({})) +
                           as_string(detail::encode_chunk_header(
                               {.compressed = true, .stored_size = 36, .size = too_large}, 0));
  expect_refusal(write_with_zeros("bomb.vsnap", bomb, 36), "limit of 256 times");
}

TEST_F(CappedCommands, RefuseJsonOverALimitOrLargerThanMemory) {
  // Each command opens a file in the same way, and these take long to read.
  const auto expect_no_info = [](const std::string& file, const std::string& cause) {
    const Outcome outcome = run({"info", file});
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(file), HasSubstr(cause)));
  };
  expect_no_info(write_with_zeros("a.json", "{", 2 * too_large), "must be smaller than 4 GiB");
  expect_no_info(write_with_zeros("a.json", "{", too_large), "memory");
  expect_no_info(write_with_zeros("a.json", "{", too_large / 16), "not enough memory");
  expect_no_info(
      write_with_zeros("a.json", R"({"archetypes":[{"archetype":{"types":[],"maps":[{"name":")",
                       too_large / 4, R"(","id":1}],"entities":[]}}]})"),
      "not enough memory");
  expect_no_info(folder.write("a.json", "{\"tables\":" + std::string(100'000, '[') + "}"),
                 "nests at most 1,024 deep");
}

#if defined(TEST_HAS_HOST)
TEST_F(CappedCommands, RefuseASceneOverALimitOrLargerThanMemory) {
  const auto expect_no_game = [&](const std::string& cause) {
    const Outcome outcome = run({"run", folder.path(), "--headless", "--frames", "1"});
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  };
  const auto instances = [](int level, int count, const std::string& parent) {
    std::string lines;
    for (int i = 0; i < count; ++i)
      lines += "object 'x'\nprefab '" + std::to_string(level) + "'\n" + parent;
    return lines;
  };
  folder.write("project.vitrine", "vitrine project 1\nstart_scene = 'a.scene'");
  for (int level = 0; level <= 6; ++level) {
    folder.write(
        std::to_string(level),
        "vitrine prefab 1\nobject r\n" + instances(level - 1, level == 0 ? 0 : 10, "parent r\n"));
  }
  folder.write("a.scene", "vitrine scene 1\n" + instances(6, 1, ""));
  expect_no_game("over 250,000 objects");
  folder.write("a.scene", "vitrine scene 1\n" + instances(5, 37, ""));
  expect_no_game("over 4,000,000 objects");
  folder.write("a.scene", "vitrine scene 1\n" + instances(5, 35, ""));
  expect_no_game("not enough memory");
  write_with_zeros("a.scene", "vitrine scene 1\n", too_large);
  expect_no_game("larger than 512.0 MB");
}
#endif

}  // namespace
}  // namespace vitrine::test
