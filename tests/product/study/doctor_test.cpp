#include "console/history/game.hpp"
#include "scenes.hpp"

namespace vitrine::diagnosis {
namespace {

std::vector<Finding> explosions_in(std::string_view design) {
  const study::ArenaOptions arena{.bodies = 250, .area_per_body = 1500};
  const auto simulation = study::find_design(design)->make({.view = arena_size(arena)}, 1);
  fill_arena(*simulation, arena);
  Probe probe{*simulation->world(),
              {.address = "off", .recorder = {.detail = true, .lossless = true}}};
  for (int frame = 0; frame < 4; ++frame) study::FrameMeter{}.run_frame(*simulation);

  const test::TempFolder folder;
  EXPECT_TRUE(probe.save_recording(folder.file("study.vrec")));
  std::vector<Finding> findings =
      examine(*recording::Recording::open(folder.file("study.vrec")))->findings;
  std::erase_if(findings, [](const Finding& finding) {
    return finding.kind != FindingKind::archetype_explosion;
  });
  return findings;
}

TEST(Study, TheDoctorFlagsTheArchetypesOfI1ThoughNoFrameEndsWithThem) {
  const std::vector<Finding> findings = explosions_in("I1");
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].system, "detect");
  EXPECT_THAT(findings[0].cure, HasSubstr("Take .grouped off GroupedCollidedWith"));
  EXPECT_THAT(explosions_in("I2"), IsEmpty());
}

}  // namespace
}  // namespace vitrine::diagnosis
