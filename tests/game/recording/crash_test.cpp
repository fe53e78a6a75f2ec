#include "game/recording/recorded.hpp"
#include "support/child_process.hpp"

#include <csignal>

namespace vitrine::test {
namespace {

#if defined(_WIN32)
constexpr int abort_status = 3;
constexpr int access_status = static_cast<int>(0xC0000005);
constexpr int overflow_status = static_cast<int>(0xC00000FD);
#else
constexpr int abort_status = 128 + SIGABRT;
constexpr int access_status = 128 + SIGSEGV;
constexpr int overflow_status = access_status;
#endif

void expect_crash_recording(const std::string& how, int signal, int status,
                            const std::string& cause = "") {
  const TempFolder folder;
  const Outcome outcome = run_program({CRASHING_GAME, folder.file("größe 世界.vrec"), how});
  EXPECT_EQ(outcome.status, status);
  EXPECT_THAT(outcome.err, testing::HasSubstr("the last frames are in " + folder.path()));
  ASSERT_THAT(folder.names(), testing::ElementsAre("größe 世界.vrec"));

  const RecordingPointer recorded = *recording::Recording::open(folder.file("größe 世界.vrec"));
  EXPECT_FALSE(recorded->cut_off());
  ASSERT_TRUE(recorded->crash());
  EXPECT_EQ(recorded->crash()->signal, signal);
  EXPECT_THAT(recorded->crash()->cause, testing::StartsWith(cause));
  EXPECT_EQ(recorded->crash()->system, "explode");
  EXPECT_THAT(recorded->notes().back(), testing::HasSubstr("in \"explode\", after frame 5"));
  // Only a signal leaves no time for the sixth.
  ASSERT_EQ(recorded->frames().size(), recorded->crash()->cause.empty() ? 5U : 6U);
  EXPECT_EQ(recording::Player(recorded).frame(4)->entity_count(), 1U);
}

// The file has Linux's numbers for signals, on every system.
TEST(Crash, ABadAccess) { expect_crash_recording("access", 11, access_status); }
TEST(Crash, AnAbort) { expect_crash_recording("abort", 6, abort_status); }
TEST(Crash, AnUncaughtException) {
#if defined(__cpp_exceptions) && !defined(_WIN32)
  expect_crash_recording("throw", 6, abort_status, "an exception was not caught: vector");
#else
  expect_crash_recording("throw", 6, abort_status);
#endif
}
TEST(Crash, ATerminateHandlerThatRaisesNoSignal) {
  expect_crash_recording("terminate", 6, 43, "std::terminate");
}
TEST(Crash, AStackOverflow) { expect_crash_recording("overflow", 11, overflow_status); }
TEST(Crash, TheGamesOwnHandlerRunsAfterwards) { expect_crash_recording("handled", 11, 42); }

#if !defined(_WIN32)
TEST(Crash, AStackOverflowOnTheThreadThatRunsTheGame) {
  expect_crash_recording("overflow on a thread", 11, overflow_status);
}

TEST(Crash, AStackOverflowOnAWorker) {
  expect_crash_recording("overflow on a worker", 11, overflow_status);
}

TEST(Crash, EverySignalThatDumpsCore) {
  for (const auto& [signal, in_file] : {std::pair(SIGTRAP, 5),
                                        {SIGQUIT, 3},
                                        {SIGSYS, 31},
                                        {SIGXCPU, 24},
                                        {SIGXFSZ, 25},
                                        {SIGILL, 4}}) {
    SCOPED_TRACE(signal);
    expect_crash_recording("signal " + std::to_string(signal), in_file, 128 + signal);
  }
#if defined(__x86_64__)
  expect_crash_recording("int3", 5, 128 + SIGTRAP);
#endif
}

TEST(Crash, ASignalThatTheGameIgnoresIsNone) {
  const TempFolder folder;
  EXPECT_EQ(run_program({CRASHING_GAME, folder.file("crash.vrec"), "ignored"}).status, 0);
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}
#endif

TEST(Crash, AFileThatCannotBeWrittenIsReported) {
  const TempFolder folder;
  const Outcome outcome = run_program({CRASHING_GAME, folder.file("no/crash.vrec"), "abort"});
  EXPECT_EQ(outcome.status, abort_status);
  EXPECT_THAT(outcome.err, testing::HasSubstr("could not write"));
}

}  // namespace
}  // namespace vitrine::test
