#include "console/hub/harness.hpp"

namespace vitrine::test {
namespace {

using testing::HasSubstr;

ProcessOptions dialling(const Console& console) {
  return {.environment = {{"VITRINE_CONSOLE", console.address()}}};
}

TEST(Attaching, ADebugBuildsWorldAttachesItself) {
  const Console console;
  const ChildProcess game({DEBUG_GAME}, dialling(console));
  EXPECT_EQ(capture_of(*console.game()).snapshot.entity_count(), 1U);
  EXPECT_EQ(console.game()->info().world, "World");
}

TEST(Attaching, AnExplicitProbeReplacesTheAutomaticOne) {
  const Console console;
  const ChildProcess game({DEBUG_GAME, "explicit"}, dialling(console));
  ASSERT_TRUE(eventually([&] { return console.game()->info().name == "explicit"; }));
  EXPECT_EQ(capture_of(*console.game()).snapshot.name, "explicit");
}

TEST(Attaching, AReleaseBuildAttachesOnlyThroughAProbeAndOffStopsBoth) {
  const Console console;
  const ProcessOptions off{.environment = {{"VITRINE_CONSOLE", "off"}}};
  EXPECT_EQ(ChildProcess({RELEASE_GAME}, dialling(console)).wait_for_line("attached: "), "no");
  EXPECT_EQ(ChildProcess({RELEASE_GAME, "explicit"}, dialling(console)).wait_for_line("attached: "),
            "yes");
  EXPECT_EQ(ChildProcess({DEBUG_GAME}, off).wait_for_line("attached: "), "no");
  EXPECT_EQ(ChildProcess({DEBUG_GAME, "explicit"}, off).wait_for_line("attached: "), "no");
}

#ifdef STRESS

TEST(Quickstart, ShowsAMillionEntities) {
  const Console console;
  const ChildProcess game({QUICKSTART}, dialling(console));
  EXPECT_EQ(capture_of(*console.game()).snapshot.entity_count(), 1'000'000U);
}

TEST(Stress, ItsKeysAddDestroyAndQuit) {
  const Console console;
  ChildProcess game({STRESS, "-h", console.address(), "-n", "5"});
  const auto link = console.game();
  const auto reaches = [&](std::size_t count) {
    return eventually([&] { return capture_of(*link).snapshot.entity_count() == count; });
  };
  EXPECT_EQ(capture_of(*link).snapshot.component_count(), 5U * 6);
  game.write_input("a");
  EXPECT_TRUE(reaches(100'005));
  game.write_input("d\nd");
  EXPECT_TRUE(reaches(0));
  game.write_input("x");
  EXPECT_EQ(game.wait(), 0);
}

TEST(Stress, HasTheBenchmarksEntitiesAndRunsWithoutInput) {
  const Console console;
  const std::string port = std::to_string(console.hub->address()->port);
  ChildProcess game({"sh", "-c", "exec \"$0\" -c -s -n 1001 -p $1 <&-", STRESS, port});
  const Snapshot snapshot = capture_of(*console.game()).snapshot;
  EXPECT_EQ(snapshot.entity_count(), 1001U);
  EXPECT_EQ(snapshot.tables.size(), 4U);
  EXPECT_EQ(snapshot.component_count(), 251U * 4 + 250 * (5 + 5 + 8));
  EXPECT_GT(capture_of(*console.game()).snapshot.frame, snapshot.frame);
}

TEST(Stress, AWrongCallIsNamed) {
  for (const auto& [arguments, cause] :
       std::vector<std::pair<std::vector<std::string>, const char*>>{
           {{STRESS, "-n", "-1"}, "the count must be"},
           {{STRESS, "-p", "70000"}, "the port must be"},
           {{STRESS, "-h"}, "-h needs a value"},
           {{STRESS, "-z"}, "unknown option '-z'"}}) {
    const Outcome outcome = run_program(arguments, {.environment = {{"VITRINE_CONSOLE", "off"}}});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

#endif

}  // namespace
}  // namespace vitrine::test
