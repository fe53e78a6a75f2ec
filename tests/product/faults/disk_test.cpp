// A full disk under the command line and under a game.
#include <csignal>

#include "game/recording/player.hpp"
#include "product/faults/full_disk.hpp"
#include "product/faults/players.hpp"

namespace vitrine::test {
namespace {

class Disk : public testing::Test {
 protected:
  Disk() { FullDisk::preload(); }
  ~Disk() override { unsetenv("LD_PRELOAD"); }

  static std::string complaint(const Outcome& outcome) {
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    return outcome.err;
  }

  Outcome run(std::vector<std::string> words) const {
    words.insert(words.begin(), VITRINE_PROGRAM);
    ChildProcess program(words, {{{"DISPLAY", std::nullopt},
                                  {"WAYLAND_DISPLAY", std::nullopt},
                                  {"SDL_AUDIODRIVER", "dummy"},
                                  {"VITRINE_CONSOLE", "off"}},
                                 folder.path()});
    const int status = program.wait(4 * patience);
    return {status, program.out(), program.err()};
  }

  // With a game of its own, which must play on.
  Outcome run_live(std::vector<std::string> words) const {
    words.insert(words.begin(), VITRINE_PROGRAM);
    words.insert(words.end(), {"--listen", "127.0.0.1:0"});
    Listening program(words, folder.path());
    Game game(program.address, {.entities = 1000});
    Outcome outcome = program.finish();
    EXPECT_TRUE(game.plays_on());
    return outcome;
  }

  const TempFolder folder;
};

TEST_F(Disk, CaptureAndBreak) {
  folder.write("old.vsnap", "old");
  expect_harmless_failure(folder.path(), [&] {
    return complaint(run_live({"capture", "-o", "old.vsnap"}));
  });
  expect_harmless_failure(folder.path(), [&] {
    return complaint(run_live({"break", "Loot", "--dies", "-o", "old.vsnap"}));
  });
}

TEST_F(Disk, Export) {
  ASSERT_EQ(run_live({"capture", "-o", "world.vsnap"}).status, 0);
  for (const char* name : {"old.vsnap", "old.json", "old.csv"}) {
    SCOPED_TRACE(name);
    folder.write(name, "old");
    expect_harmless_failure(folder.path(), [&] {
      return complaint(run({"export", "world.vsnap", "-o", name}));
    });
  }
}

TEST_F(Disk, ALimitOnTheSizeOfFilesIsAnErrorAndNoSignal) {
  ASSERT_EQ(run_live({"capture", "-o", "world.vsnap"}).status, 0);
  folder.write("old.json", "old");
  const auto before = files_below(folder.path());
  const Outcome outcome = run_program(
      {"sh", "-c", "ulimit -f 1 && exec \"$0\" export world.vsnap -o old.json", VITRINE_PROGRAM},
      {.directory = folder.path()});
  EXPECT_THAT(complaint(outcome), testing::HasSubstr("old.json: cannot write: File too large"));
  EXPECT_EQ(files_below(folder.path()), before);
}

TEST_F(Disk, RecordKeepsTheOldFileUntilItHasAFrame) {
  folder.write("old.vrec", "old");
  const auto record = [&] { return complaint(run_live({"record", "-o", "old.vrec"})); };
  expect_harmless_failure(folder.path(), record);
  const FullDisk room_for_the_header(folder.path(), "write", 200);
  EXPECT_THAT(record(), testing::HasSubstr("nothing was recorded"));
  EXPECT_EQ(read_file(folder.file("old.vrec")), "old");
}

TEST_F(Disk, RecordKeepsTheFramesThatFitted) {
  const FullDisk full(folder.path(), "write", 100'000);
  const std::string said = complaint(run_live({"record", "-o", "run.vrec"}));
  const auto frames = recording::Recording::open(folder.file("run.vrec"));
  ASSERT_TRUE(frames) << frames.error().message;
  const std::size_t count = (*frames)->frames().size();
  EXPECT_THAT(said,
              testing::HasSubstr(no_space_text + ("; it ends after " + std::to_string(count))));
  EXPECT_TRUE((*frames)->cut_off());
  EXPECT_TRUE(recording::Player(*frames).frame(count - 1));
  EXPECT_THAT(folder.names(), testing::ElementsAre("run.vrec"));
}

TEST_F(Disk, RecordFailsIfTheDiskTellsOnlyAtTheEnd) {
  for (const std::string call : {"fsync", "close"}) {
    Listening record({VITRINE_PROGRAM, "record", "-o", call + ".vrec", "--listen", "127.0.0.1:0"},
                     folder.path());
    const Game game(record.address, {.entities = 10});
    ASSERT_TRUE(eventually([&] { return !read_file(folder.file(call + ".vrec")).empty(); }));
    const FullDisk full(folder.path(), call);
    record.signal(SIGINT);
    EXPECT_THAT(complaint(record.finish()), testing::HasSubstr(no_space_text));
  }
}

TEST_F(Disk, AGamesSavesAndRecordings) {
  Game game("off", {.entities = 1000, .crash_file = folder.file("crash.vrec")});
  ASSERT_TRUE(game.plays_on());
  for (const std::string order : {"save ", "save-recording "}) {
    const std::string path = folder.write("old", "old");
    expect_harmless_failure(folder.path(), [&] { return game.ask(order + path); });
    EXPECT_EQ(game.ask(order + path), "");
    EXPECT_NE(read_file(path), "old");
  }
}

TEST_F(Disk, ACrashRecording) {
  const std::string path = folder.write("crash.vrec", "an earlier crash");
  expect_harmless_failure(folder.path(), [&] {
    Game game("off", {.entities = 1000, .crash_file = path});
    EXPECT_TRUE(game.plays_on());
    game.write_input("0 crash\n");
    EXPECT_EQ(game.wait(), 128 + SIGABRT);
    return game.err();
  });
}

#ifdef VITRINE_HOST

TEST_F(Disk, NewLeavesNothingInTheWayOfTheNextTry) {
  const auto make = [&] { return run({"new", "games/first", "--lua"}); };
  expect_harmless_failure(folder.path(), [&] { return complaint(make()); });
  {
    const FullDisk room_for_some_files(folder.path(), "write", 500);
    EXPECT_THAT(complaint(make()), testing::HasSubstr(no_space_text));
  }
  EXPECT_THAT(folder.names(), testing::IsEmpty());
  EXPECT_EQ(make().status, 0);
}

TEST_F(Disk, AScreenshot) {
  ASSERT_EQ(run({"new", "game", "--lua", "--template", "empty"}).status, 0);
  std::filesystem::create_directory(folder.file("pictures"));
  const auto shoot = [&] {
    return run({"run", "game", "--headless", "--frames", "1", "--size", "32x32", "--screenshot",
                folder.file("pictures/old.png")});
  };
  if (const Outcome first = shoot(); first.status != 0) GTEST_SKIP() << first.err;
  const auto before = files_below(folder.file("pictures"));
  const FullDisk full(folder.file("pictures"), "write");
  EXPECT_THAT(complaint(shoot()), testing::HasSubstr(no_space_text));
  EXPECT_EQ(files_below(folder.file("pictures")), before);
}

using SlowDisk = Disk;

TEST_F(SlowDisk, PackageKeepsTheEarlierFolderAndArchive) {
  ASSERT_EQ(run({"new", "game", "--lua", "--template", "empty"}).status, 0);
  ASSERT_EQ(run({"package", "game"}).status, 0);
  folder.write("game/assets/new.txt", "which the earlier package lacks");
  const std::string packages = folder.file("game/dist");
  const auto package = [&] { return complaint(run({"package", "game"})); };
  expect_harmless_failure(packages, package);

  const auto before = files_below(packages);
  const FullDisk for_the_archive_alone(packages, "write", 100'000, 0);
  EXPECT_THAT(package(),
              testing::HasSubstr(".tar.gz: cannot write: " + std::string(no_space_text)));
  EXPECT_EQ(files_below(packages), before);
}

#endif

}  // namespace
}  // namespace vitrine::test
