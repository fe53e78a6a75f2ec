#include "console/history/doctor.hpp"

#include "engine/loop/swarm.hpp"
#include "support/files.hpp"

namespace vitrine {
namespace {

void expect_no_findings(const Result<diagnosis::Report>& report) {
  ASSERT_TRUE(report) << report.error().message;
  for (const diagnosis::Finding& finding : report->findings) ADD_FAILURE() << finding.message;
}

void expect_healthy(Engine& game, const test::TempFolder& folder) {
  Probe probe{game.world(), {.address = "off", .recorder = {.detail = true, .lossless = true}}};
  ASSERT_TRUE(game.run());
  ASSERT_TRUE(probe.save_recording(folder.file("run.vrec")));
  expect_no_findings(diagnosis::examine(*recording::Recording::open(folder.file("run.vrec"))));
  expect_no_findings(diagnosis::examine(analysis::View{game.world().snapshot()}));
}

TEST(EngineDoctor, FindsNothingInAnEmptyGame) {
  Engine game{{.display = Display::headless, .frames = 130}};
  expect_healthy(game, {});
}

TEST(EngineDoctor, FindsNothingInAHealthyGame) {
  const test::TempFolder folder;
  Engine game{{.display = Display::headless,
               .input_script = folder.write("play.input", test::swarm_script),
               .frames = 130}};
  test::add_swarm(game, 100);
  expect_healthy(game, folder);
}

}  // namespace
}  // namespace vitrine
