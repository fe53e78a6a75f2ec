#include "recording/recorded.hpp"
#include "support/child_process.hpp"

#include <csignal>

namespace vitrine::test {
namespace {

void expect_crash_recording(const std::string& how, int signal, int status) {
  const TempFolder folder;
  const Outcome outcome = run_program({CRASHING_GAME, folder.file("crash.vrec"), how});
  EXPECT_EQ(outcome.status, status);
  EXPECT_THAT(outcome.err, testing::HasSubstr("the last frames are in " + folder.path()));
  ASSERT_THAT(folder.names(), testing::ElementsAre("crash.vrec"));

  const RecordingPointer recorded = *recording::Recording::open(folder.file("crash.vrec"));
  EXPECT_FALSE(recorded->cut_off());
  ASSERT_TRUE(recorded->crash());
  EXPECT_EQ(recorded->crash()->signal, signal);
  EXPECT_EQ(recorded->crash()->system, "explode");
  EXPECT_THAT(recorded->notes().back(), testing::HasSubstr("in \"explode\", after frame 5"));
  ASSERT_EQ(recorded->frames().size(), 5U);
  EXPECT_EQ(recording::Player(recorded).frame(4)->entity_count(), 1U);
}

TEST(Crash, ABadAccess) { expect_crash_recording("access", SIGSEGV, 128 + SIGSEGV); }
TEST(Crash, AnAbort) { expect_crash_recording("abort", SIGABRT, 128 + SIGABRT); }
TEST(Crash, AStackOverflow) { expect_crash_recording("overflow", SIGSEGV, 128 + SIGSEGV); }
TEST(Crash, TheGamesOwnHandlerRunsAfterwards) { expect_crash_recording("handled", SIGSEGV, 42); }

TEST(Crash, AFileThatCannotBeWrittenIsReported) {
  const TempFolder folder;
  const Outcome outcome = run_program({CRASHING_GAME, folder.file("no/crash.vrec"), "abort"});
  EXPECT_EQ(outcome.status, 128 + SIGABRT);
  EXPECT_THAT(outcome.err, testing::HasSubstr("could not write"));
}

}  // namespace
}  // namespace vitrine::test
