// Input, Buttons and debug lines in fixed phases that a game adds.
#include "engine/render/canvas/stage.hpp"

#include <map>
#include <string>

#include "engine/platform/input_steps.hpp"
#include "engine/platform/phases.hpp"

namespace vitrine::canvas {
namespace {

class AddedPhases : public Stage {
 protected:
  // Presses, releases, motion, wheel, text and presses of the Button.
  using Counts = std::vector<float>;

  AddedPhases() {
    runtime::add_phases(schedule);
    detail::watch_steps(schedule, std::make_unique<runtime::InputSteps>());
    const auto read = [](Res<Input> input, Time time) {
      input->begin_frame();
      if (time.delta == 0) input->skip_steps();
    };
    schedule.add("read", read).in("input");

    for (const std::string place : {"startup", "input", "pre_update", "physics", "update"}) {
      add_fixed("slow after " + place, {.after = place.c_str(), .step = 0.1});
      add_fixed("fast after " + place,
                {.after = place.c_str(), .step = 1.0 / 240, .max_steps = 100});
    }
    add_fixed("in step", {.before = "fixed_update", .step = 1.0 / 60});
    schedule.add_phase("late", {.before = "update"});
    for (const char* phase : {"fixed_update", "physics"}) watch(phase, in_steps);
    for (const char* phase : {"pre_update", "late", "update", "render"}) watch(phase, in_frames);
  }

  void add_fixed(const std::string& phase, const PhaseOptions& options) {
    schedule.add_phase(phase, options);
    watch(phase, in_steps);
  }

  void watch(const std::string& phase, std::map<std::string, Counts>& seen) {
    const auto look = [this, &counts = seen[phase] = Counts(6)](World& live) {
      const Input& input = live.resource<Input>();
      counts[0] += input.pressed("key:Space") ? 1.0F : 0.0F;
      counts[1] += input.released("key:Space") ? 1.0F : 0.0F;
      counts[2] += input.mouse_motion().x;
      counts[3] += input.wheel();
      counts[4] += static_cast<float>(input.text().size());
      counts[5] += live.get<const Button>(button).pressed ? 1.0F : 0.0F;
      live.resource<DebugDraw>().line({0, 0, 0}, {1, 0, 0});
      live.resource<DebugDraw>().text({0, 0, 0}, "I");
    };
    schedule.add("look in " + phase, look).in(phase);
  }

  void tap() {
    Input& input = world.resource<Input>();
    EXPECT_TRUE(input.inject("key:Space", 1));
    EXPECT_TRUE(input.inject("key:Space", 0));
    input.inject_motion({1, 0});
    input.inject_wheel(1);
    input.inject_text("a");
  }

  void play(double seconds, double rate) {
    for (int frame = 0; frame < seconds * rate; ++frame) schedule.run(world, 1 / rate);
  }

  static void expect_each(const std::map<std::string, Counts>& seen, float times) {
    for (const auto& [phase, counts] : seen) EXPECT_EQ(counts, Counts(6, times)) << phase;
  }

  Entity button = world.spawn(Button{.shortcut = "key:Space"});
  std::map<std::string, Counts> in_steps, in_frames;
};

TEST_F(AddedPhases, EachSeesAPressOnceAtAnyFrameRate) {
  float taps = 0;
  for (const double rate : {1000.0, 144.0, 60.0, 25.0, 4.0}) {
    SCOPED_TRACE(rate);
    for (int round = 0; round < 3; ++round, ++taps) {
      tap();
      play(0.33, rate);
    }
    expect_each(in_steps, taps);
    expect_each(in_frames, taps);
    EXPECT_FALSE(world.get<const Button>(button).pressed);
  }
}

TEST_F(AddedPhases, NoStepSeesAPressThatWasMadeInAPause) {
  play(0.25, 60);
  tap();
  schedule.run(world, 0);
  play(0.25, 60);
  expect_each(in_steps, 0);
  expect_each(in_frames, 1);
}

TEST_F(AddedPhases, APressOfAButtonThatAwaitsASlowStepIsRewound) {
  tap();
  play(0.05, 60);
  const Result<Snapshot> waiting = world.save();
  ASSERT_TRUE(waiting);
  play(0.25, 60);
  ASSERT_TRUE(world.restore(*waiting));
  play(0.25, 60);
  EXPECT_EQ(in_steps["slow after update"][5], 2);
  EXPECT_EQ(in_steps["fast after update"][5], 1);
}

TEST_F(AddedPhases, StepsThatAreRunByHandDoNotSeeAPressAgain) {
  tap();
  schedule.run(world, 0.001);
  for (int step = 0; step < 3; ++step) schedule.run_phase(world, "fixed_update", 1.0 / 60);
  EXPECT_EQ(in_steps["fixed_update"], Counts(6, 1));
}

TEST_F(AddedPhases, DebugLinesLastUntilTheNextStepOfTheirPhase) {
  play(0.25, 60);
  const std::size_t phases = in_steps.size() + in_frames.size();
  for (const double delta : {1 / 1000.0, 0.0, 1 / 60.0, 0.25}) {
    for (int frame = 0; frame < 9; ++frame) {
      schedule.run(world, delta);
      EXPECT_EQ(world.resource<DebugDraw>().lines.size(), phases) << delta;
      EXPECT_EQ(world.resource<DebugDraw>().notes.size(), phases) << delta;
    }
  }
  for (const auto& [phase, counts] : in_steps) schedule.remove("look in " + phase);
  play(0.25, 60);
  EXPECT_EQ(world.resource<DebugDraw>().lines.size(), in_frames.size());
}

}  // namespace
}  // namespace vitrine::canvas
