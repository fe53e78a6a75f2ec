// No command answers "never" or "the same" about a value that no file holds.
#include <vitrine/vitrine.hpp>

#include <functional>

#include "cli/program.hpp"

namespace belfry {

struct Bell {
  std::function<void()> on_ring;
  int rings = 0;
};

}  // namespace belfry

namespace vitrine::cli {
namespace {

struct UnrecordedValue : testing::Test {
  UnrecordedValue() {
    World world;
    Schedule schedule;
    world.spawn(belfry::Bell{});
    schedule.add("rewire", [](belfry::Bell& bell) { bell.on_ring = [] {}; });
    Probe probe{world, {.address = "off", .recorder = {.on = true, .lossless = true}}};
    for (int frame = 0; frame < 3; ++frame) schedule.run(world, 0.01);
    EXPECT_TRUE(probe.save_recording(file));
  }

  test::TempFolder folder;
  const std::string file = folder.file("run.vrec");
  const std::string lack = "Bell.on_ring is not recorded";
};

TEST_F(UnrecordedValue, IsNamedInPlaceOfAnAnswer) {
  EXPECT_THAT(run({"history", file, "#0", "Bell"}).err,
              HasSubstr("cannot tell whether it changed: " + lack));
  EXPECT_THAT(run({"history", file, "#0", "Bell.rings"}).err, HasSubstr("it never changed"));
  EXPECT_EQ(json_of(run({"history", file, "#0", "--values", "--json"}))[0]["change"], "unrecorded");
  EXPECT_THAT(run({"find", file, "\"dong\""}).err,
              testing::AllOf(HasSubstr("cannot tell"), HasSubstr(lack)));
  EXPECT_THAT(run({"query", file, "\"dong\""}).err, HasSubstr(lack));
  EXPECT_THAT(run({"query", file, "Bell", "--sort", "Bell.on_ring"}).err, HasSubstr(lack));
  EXPECT_THAT(run({"stats", file, "Bell.on_ring"}).err, HasSubstr(lack));
  EXPECT_THAT(run({"doctor", file}).err, HasSubstr(lack));
  EXPECT_THAT(result_of(run({"diff", file, "--from", "1"})), HasSubstr(lack));
  EXPECT_THAT(result_of(run({"diff", file, file})), testing::StartsWith("cannot tell whether"));
  EXPECT_EQ(json_of(run({"diff", file, file, "--json"}))["complete"], false);
}

TEST_F(UnrecordedValue, IsMarkedByInfoWithWhatToWrite) {
  EXPECT_THAT(result_of(run({"info", file})),
              testing::AllOf(HasSubstr("belfry::Bell is not saved or recorded"),
                             HasSubstr("vitrine_describe")));
  EXPECT_EQ(json_of(run({"info", file, "--json"}))["type_details"][0]["unrecorded"][0],
            "Bell.on_ring");
}

}  // namespace
}  // namespace vitrine::cli
