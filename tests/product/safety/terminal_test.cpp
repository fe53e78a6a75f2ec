#include "support/child_process.hpp"
#include "support/files.hpp"

#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

namespace loud {

const std::string wipe = "\x1B[2J";

enum class Mode : std::uint16_t { odd = 1000 };
inline void vitrine_describe(vitrine::Description<Mode>& type) {
  type.enumerator("mode" + wipe, Mode::odd);
}
struct Odd {
  Mode mode = Mode::odd;
  double number = 0;
};
inline void vitrine_describe(vitrine::Description<Odd>& type) {
  type.name("Odd" + wipe).field("number" + wipe, &Odd::number, {.unit = wipe});
}
struct Plain {
  Odd odd;
  std::string text = wipe;
  int count = 0;
};

}  // namespace loud

namespace vitrine::test {
namespace {

using loud::wipe;

void record_loud_game(const std::string& path, int step) {
  World world;
  world.set_resource(loud::Odd{});
  const Entity first = world.spawn(loud::Odd{}, loud::Plain{}, EntityName{wipe});
  world.add(first, world.tag(wipe));
  Schedule schedule;
  schedule.add("system" + wipe, [step](loud::Odd& odd, loud::Plain& plain) {
    plain.count += step;
    plain.text += wipe;
    plain.odd.number = odd.number = plain.count > 2 ? std::nan("") : plain.count;
  });
  Probe probe{world,
              {.address = "off", .name = wipe, .recorder = {.detail = true, .lossless = true}}};
  for (int frame = 0; frame < 5; ++frame) {
    world.spawn(loud::Odd{}, EntityName{wipe});
    schedule.run(world, 0.01);
  }
  ASSERT_TRUE(probe.save_recording(path));
}

TEST(Terminal, NoCommandPassesOnAFilesControlCharacters) {
  setenv("VITRINE_CONSOLE", "off", 1);
  const TempFolder folder;
  record_loud_game(folder.file("a.vrec"), 1);
  record_loud_game(folder.file("b.vrec"), 2);
  const std::vector<std::vector<std::string>> calls{{"info", "a.vrec"},
                                                    {"info", "a.vrec", "--json"},
                                                    {"query", "a.vrec", "#0"},
                                                    {"query", "a.vrec", "#0", "--format", "json"},
                                                    {"query", "a.vrec", "Plain.odd.numbe > 1"},
                                                    {"stats", "a.vrec", "Plain.odd.mode"},
                                                    {"stats", "a.vrec", "Plain.text"},
                                                    {"doctor", "a.vrec"},
                                                    {"history", "a.vrec", "#0", "--values"},
                                                    {"history", "a.vrec", "#0", "Plain"},
                                                    {"find", "a.vrec", "Plain.count > 2"},
                                                    {"diff", "a.vrec", "--from", "1"},
                                                    {"diff", "a.vrec", "b.vrec"}};
  for (std::vector<std::string> call : calls) {
    SCOPED_TRACE(testing::PrintToString(call));
    call.insert(call.begin(), VITRINE_PROGRAM);
    const Outcome outcome = run_program(call, {.directory = folder.path()});
    EXPECT_THAT(
        outcome.out + outcome.err,
        testing::AllOf(testing::HasSubstr("[2J"), testing::Not(testing::HasSubstr("\x1B"))));
  }
}

}  // namespace
}  // namespace vitrine::test
