#include "game/wire/loopback.hpp"
#include "support/child_process.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

namespace vitrine::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

// VITRINE_CONSOLE names a console that is there, in every run.
struct Defaults : testing::Test {
  std::vector<std::string> lines_of(const std::string& game, bool asks) {
    std::vector<std::string> command{game};
    if (asks) command.push_back(std::to_string(console.local().address().port));
    outcome = run_program(
        command, {.environment = {{"VITRINE_CONSOLE", to_string(console.local().address())}}});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::vector<std::string> lines;
    std::istringstream text(outcome.out);
    for (std::string line; std::getline(text, line);) lines.push_back(line);
    EXPECT_GE(lines.size(), 2U);
    return lines;
  }

  wire::Socket console = listen_on_free_port();
  Outcome outcome;
};

TEST_F(Defaults, AReleaseBuildOpensNoSocketAndStartsNoThread) {
  EXPECT_THAT(lines_of(RELEASE_GAME, false), Each(EndsWith(": no socket, no thread")));
  EXPECT_FALSE(*console.accept());
}

TEST_F(Defaults, UnlessItAsksForAProbe) {
  EXPECT_THAT(lines_of(RELEASE_GAME, true), Each(EndsWith(": sockets, threads")));
}

TEST_F(Defaults, WithTheProbeCompiledOutEvenADebugBuildThatAsksStaysQuiet) {
  EXPECT_THAT(lines_of(GAME_WITHOUT_PROBE, true), Each(EndsWith(": no socket, no thread")));
  EXPECT_THAT(outcome.err, HasSubstr("never.vrec: the Probe is compiled out"));
  EXPECT_FALSE(*console.accept());
}

TEST_F(Defaults, WithTheProbeCompiledOutTheProgramHoldsNoSocketCode) {
  const auto symbols = [](const char* game) { return run_program({NM, "-C", game}).out; };
  EXPECT_THAT(symbols(RELEASE_GAME), HasSubstr("vitrine::wire::Socket"));
  EXPECT_THAT(symbols(GAME_WITHOUT_PROBE),
              AllOf(HasSubstr("vitrine::Probe::Probe"), Not(HasSubstr("vitrine::wire::Socket")),
                    Not(HasSubstr(" U socket")), Not(HasSubstr(" U connect"))));
}

}  // namespace
}  // namespace vitrine::test
