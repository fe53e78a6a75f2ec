#include "game/probe/stepper.hpp"

#include <gtest/gtest.h>

#include <string>

namespace vitrine::probing {
namespace {

using wire::RunCommand;

// A game whose systems are named by letters. It stands at the end of a frame at first.
class SteppedGame {
 public:
  explicit SteppedGame(std::string systems)
      : systems_(std::move(systems)), place_(systems_.size()) {
    stepper_.command(RunCommand::pause);
  }

  // What runs until it stands again; "|" is the end of a frame.
  std::string after(std::initializer_list<RunCommand> commands) {
    for (const RunCommand command : commands) stepper_.command(command);
    std::string ran;
    while (ran.size() < 12) {
      const bool at_end = place_ == systems_.size();
      if ((at_end || stepper_.stops_at_systems()) && stepper_.must_stand()) break;
      if (at_end) {
        stepper_.leave_frame_end();
        place_ = 0;
      } else {
        if (stepper_.stops_at_systems()) stepper_.start_system();
        ran += systems_[place_++];
      }
      if (place_ == systems_.size()) {
        stepper_.reach_frame_end();
        ran += '|';
      }
    }
    return ran;
  }

 private:
  Stepper stepper_;
  std::string systems_;
  std::size_t place_;
};

TEST(Stepper, StepsAddUpAndMix) {
  SteppedGame game("abc");
  EXPECT_EQ(game.after({}), "");
  EXPECT_EQ(game.after({RunCommand::step_frame, RunCommand::step_frame}), "abc|abc|");
  EXPECT_EQ(game.after({RunCommand::step_system}), "a");
  EXPECT_EQ(game.after({RunCommand::step_system, RunCommand::step_system}), "bc|");
  EXPECT_EQ(game.after({RunCommand::step_system}), "a");
  EXPECT_EQ(game.after({RunCommand::step_frame}), "bc|");
  EXPECT_EQ(game.after({RunCommand::resume}), "abc|abc|abc|");
}

TEST(Stepper, AStepByOneSystemEndsInAFrameThatHasNone) {
  SteppedGame game("");
  EXPECT_EQ(game.after({RunCommand::step_system}), "|");
}

}  // namespace
}  // namespace vitrine::probing
