// The real window works on two games for FAULTS_SOAK_SECONDS. One keeps its link all along, and the
// other is dropped in each round and dials again. It prints what all three processes hold.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "console/ui/console_fixture.hpp"
#include "product/faults/players.hpp"

namespace vitrine::app {
namespace {

using SoakClock = std::chrono::steady_clock;

constexpr std::size_t soak_entities = 20'000;
constexpr std::size_t soak_parts = 10;
constexpr std::size_t warm_up_parts = 2;

class SlowSoak : public Console {
 protected:
  void show(const QString& name) {
    AWAIT(find_online(name));
    workspace().subjects.choose(find_online(name));
    AWAIT(rows("Entities") > soak_entities);
  }

  Subject* find_online(const QString& name) {
    for (const auto& subject : workspace().subjects.all()) {
      if (subject->name == name && subject->game->online()) return subject.get();
    }
    return nullptr;
  }

  void take_snapshot() {
    const auto frame = [&] { return workspace().subjects.view()->snapshot().frame; };
    const std::uint64_t before = frame();
    run("game.snapshot");
    AWAIT(frame() > before);
  }

  void edit_and_undo() {
    inspect(0);
    const std::string before = inspected("Stamp/value");
    edit("Stamp/value");
    enter(QString::number(++edits_));
    AWAIT(inspected("Stamp/value") != before && workspace().commands["edit.undo"]->isEnabled());
    run("edit.undo");
    AWAIT(inspected("Stamp/value") == before);
  }

  // The rows on screen are followed meanwhile.
  void record_a_file() {
    hub::TimeTravel& travel = workspace().subjects.game()->time_travel();
    if (!travel.state().following) run("time.record");
    ASSERT_TRUE(travel.start_file({folder_.file("run.vrec"), true, false, /*frames=*/45}));
    AWAIT(!travel.state().writing);
    ASSERT_EQ(travel.state().problem, "");
    ASSERT_TRUE(workspace().subjects.game()->rows());
  }

  void play_round() {
    for (const char* name : {"steady", "dropped"}) {
      ASSERT_NO_FATAL_FAILURE(show(name));
      take_snapshot();
      edit_and_undo();
      record_a_file();
    }
    run("file.close");
    AWAIT(find_online("dropped"));
  }

 private:
  int edits_ = 0;
};

test::Usage median_of(const std::vector<test::Usage>& samples) {
  test::Usage median;
  for (const auto member : {&test::Usage::memory, &test::Usage::descriptors}) {
    std::vector<std::size_t> values;
    values.reserve(samples.size());
    for (const test::Usage& sample : samples) values.push_back(sample.*member);
    std::sort(values.begin(), values.end());
    median.*member = values[values.size() / 2];
  }
  return median;
}

TEST_F(SlowSoak, MemoryAndDescriptorsStayFlatAtBothEnds) {
  const std::chrono::duration<double> part_time(
      test::number_in_variable("FAULTS_SOAK_SECONDS", 600) / double{soak_parts});
  test::Game steady(address(), {.name = "steady", .entities = soak_entities, .frame_ms = 33});
  test::Game dropped(address(), {.name = "dropped", .entities = soak_entities, .frame_ms = 33});
  const std::array pids{getpid(), steady.pid(), dropped.pid()};

  std::puts("seconds, rounds; MiB and descriptors of the window, the steady game, the dropped one");
  const SoakClock::time_point start = SoakClock::now();
  std::vector<std::array<test::Usage, 3>> parts(soak_parts);
  int rounds = 0;
  for (std::size_t part = 0; part < soak_parts; ++part) {
    std::array<std::vector<test::Usage>, 3> samples;
    do {
      ASSERT_NO_FATAL_FAILURE(play_round());
      ++rounds;
      for (std::size_t who = 0; who < 3; ++who) samples[who].push_back(test::usage_of(pids[who]));
    } while (SoakClock::now() - start < part_time * (part + 1));
    std::printf("%5.0f %5d", std::chrono::duration<double>(SoakClock::now() - start).count(),
                rounds);
    for (std::size_t who = 0; who < 3; ++who) {
      const test::Usage& usage = parts[part][who] = median_of(samples[who]);
      std::printf("  %7.1f %3zu", static_cast<double>(usage.memory) / test::mebibyte,
                  usage.descriptors);
    }
    std::puts("");
    std::fflush(stdout);
  }

  for (std::size_t who = 0; who < 3; ++who) {
    const test::Usage& warm = parts[warm_up_parts][who];
    const test::Usage& last = parts.back()[who];
    EXPECT_LE(last.memory, warm.memory + warm.memory / 10 + 2 * test::mebibyte) << who;
    EXPECT_LE(last.descriptors, warm.descriptors) << who;
  }
  EXPECT_EQ(steady.ask("check"), "");
  EXPECT_EQ(dropped.ask("check"), "");
}

}  // namespace
}  // namespace vitrine::app
