#include <vitrine/engine/input.hpp>
#include <vitrine/engine/random.hpp>

#include <gmock/gmock.h>

#include <array>
#include <climits>

#include "engine/platform/controls.hpp"
#include "engine/platform/input_script.hpp"
#include "support/files.hpp"

namespace vitrine::runtime {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct InputTest : testing::Test {
  InputTest() {
    log.print_nothing();
    log.listen([this](const LogMessage& message) { said.push_back(to_string(message)); });
    EXPECT_TRUE(input.bind("jump", {"key:Space", "pad:a"}));
    EXPECT_TRUE(input.bind("move", {"key:D", "-key:A", "-key:Left", "pad:left_x"}));
  }

  void frame(const std::vector<std::pair<std::string, float>>& events = {}) {
    for (const auto& [name, value] : events) EXPECT_TRUE(input.inject(name, value)) << name;
    input.begin_frame();
  }

  std::string problem_in(const std::string& text) {
    return InputScript::parse(text, "play.input", input).error().message;
  }

  Log log;
  std::vector<std::string> said;
  Input input{log};
};

TEST_F(InputTest, APressLastsOneFrameAndASecondBindingDoesNotRepeatIt) {
  frame({{"key:Space", 1}});
  EXPECT_TRUE(input.pressed("jump") && input.held("jump") && input.pressed("KEY:space"));
  EXPECT_EQ(input.pressed_control(), "key:Space");
  frame({{"pad1:a", 1}, {"key:Space", 0}});
  EXPECT_TRUE(input.held("jump"));
  EXPECT_FALSE(input.pressed("jump") || input.released("jump"));
  frame({{"pad1:a", 0}});
  EXPECT_TRUE(input.released("jump") && !input.held("jump"));
}

TEST_F(InputTest, ATapWithinOneFrameIsNotLost) {
  frame({{"key:Space", 1}, {"key:Space", 0}});
  EXPECT_TRUE(input.pressed("jump") && input.released("jump") && !input.held("jump"));
}

TEST_F(InputTest, OppositeKeysCancelAndDiagonalsAreNoFaster) {
  frame({{"key:A", 1}, {"key:Left", 1}});
  EXPECT_EQ(input.value("move"), -1);
  frame({{"key:D", 1}});
  EXPECT_EQ(input.value("move"), 0);
  EXPECT_NEAR(glm::length(input.vector("key:A", "key:D")), 1, 1e-6);
}

TEST_F(InputTest, ASticksDeadZoneIsRoundAndItsTravelStillReachesOne) {
  frame({{"pad2:left_x", 0.12F}, {"pad2:left_y", 0.12F}});
  EXPECT_EQ(input.value("move"), 0);
  frame({{"pad2:left_x", 0.36F}, {"pad2:left_y", -0.48F}});
  EXPECT_NEAR(input.value("move"), 0.3, 1e-6);
  EXPECT_NEAR(input.value("pad:left_y-"), 0.4, 1e-6);
  EXPECT_EQ(input.value("pad1:left_x"), 0);
  frame({{"pad2:left_y", 0}, {"pad2:left_x-", 1}});
  EXPECT_EQ(input.value("move"), -1);
  EXPECT_EQ(input.pressed_control(), "pad:left_x-");
}

TEST_F(InputTest, EveryControlIsFoundByItsName) {
  for (Control control = 0; control < control_count; ++control) {
    if (control >= mouse_left || !control_name(control).empty()) {
      EXPECT_EQ(find_control(control_name(control)), control);
    }
  }
}

TEST_F(InputTest, MistakesAreNamedOnceAndChangeNothing) {
  EXPECT_EQ(input.bind("jump", {"key:J", "key:Spcae"}).error().message,
            R"(the action "jump": "key:Spcae" is not a control; did you mean "key:Space"?)");
  EXPECT_THAT(input.bind("jump", {"Space"}).error().message, HasSubstr("mean \"key:Space\""));
  EXPECT_THAT(input.bind("run", {"key:Shift"}).error().message, HasSubstr("key:LeftShift"));
  EXPECT_THAT(input.bindings("jump"), ElementsAre("key:Space", "pad:a"));
  EXPECT_FALSE(input.held("jumpp") || input.pressed("jumpp"));
  EXPECT_THAT(said,
              ElementsAre(R"([engine] warning: there is no action "jumpp"; did you mean "jump"?)"));
}

TEST_F(InputTest, TheSampleScriptPlaysAndPutsBackWhatWasHeldAfterAJump) {
  auto script =
      InputScript::read(test::source_file("tests/engine/platform/samples/version-1.input"), input);
  ASSERT_TRUE(script) << script.error().message;
  const auto at = [&](std::uint64_t number) { script->play(number, input), input.begin_frame(); };
  at(0);
  EXPECT_TRUE(input.pressed("move"));
  at(70);
  EXPECT_EQ(input.value("move"), -0.5F);
  at(30);
  EXPECT_EQ(input.value("move"), 1);
  EXPECT_FALSE(input.pressed("move"));
  at(100);
  EXPECT_TRUE(input.pressed("jump"));
  at(110);
  EXPECT_EQ(input.mouse(), Vec2(320, 200));
  EXPECT_TRUE(input.wheel() == -1 && input.pressed("mouse:wheel_down"));
  at(115);
  EXPECT_EQ(input.text(), "Zoë");
}

TEST_F(InputTest, AScriptsMistakesHaveTheirLine) {
  EXPECT_EQ(problem_in("\xEF\xBB\xBFvitrine input 1\r\n\r\n3\tjump\ttap\r\n"), "");
  EXPECT_THAT(problem_in(""), HasSubstr("starts with the line"));
  EXPECT_THAT(problem_in("vitrine input 2\n"), HasSubstr("play.input:1: this is version 2"));
  for (const char* line : {"-1 jump tap", "1.5 jump tap", "1 jum tap", "1 jump", "1 move 0,5",
                           "1 move nan", "1 move 2", "1 mouse 3", "1 jump tap tap", "1"}) {
    EXPECT_THAT(problem_in(std::string{"vitrine input 1\r\n\r\n"} + line),
                testing::StartsWith("play.input:3: "))
        << line;
  }
}

TEST(Log, ShowsSourcePlaceAndLevelAndLetsAListenerWrite) {
  Log log;
  int heard = 0;
  log.listen([&](const LogMessage&) { ++heard, log.debug("not heard, and not printed"); });
  testing::internal::CaptureStderr();
  log.write({LogLevel::error, LogSource::lua, "100%s wrong", "scripts/a b.lua", 12});
  log.info("hello");
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "[lua] scripts/a b.lua:12: error: 100%s wrong\n[game] hello\n");
  EXPECT_EQ(heard, 2);
}

TEST(Random, MatchesPcg32AndSpreadsEvenly) {
  Random random{42};  // The generator's published example: seed 42, stream 54.
  for (const std::uint32_t expected : {0xA15C02B7U, 0x7B47F409U, 0xBA1D3330U}) {
    EXPECT_EQ(random.bits(), expected);
  }
  std::array<int, 6> faces{};
  int inner = 0;
  for (int i = 0; i < 6000; ++i) {
    ++faces.at(random.integer(1, 6) - 1);
    inner += glm::length(random.in_circle()) < 0.5F;
    ASSERT_NEAR(glm::length(random.on_sphere()), 1, 1e-5);
  }
  for (const int count : faces) EXPECT_NEAR(count, 1000, 100);
  EXPECT_NEAR(inner, 1500, 120);
  EXPECT_NE(random.integer(INT_MIN, INT_MAX), random.integer(INT_MIN, INT_MAX));
}

}  // namespace
}  // namespace vitrine::runtime
