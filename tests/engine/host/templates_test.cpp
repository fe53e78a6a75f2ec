// Plays each template, in both languages.
#include "console/hub/hub.hpp"
#include "engine/host/workshop.hpp"

namespace vitrine::test {
namespace {

struct TemplateCase {
  std::string name;
  bool lua;
  std::string scored;  // a query that matches only once the player has scored
};

class Templates : public testing::TestWithParam<TemplateCase> {
 protected:
  [[nodiscard]] Words host_command(const Words& flags) const {
    Words command{VITRINE_HOST, shop.folder, "--headless"};
    if (!GetParam().lua) {
      command.insert(command.end(), {"--library", TEMPLATE_GAMES "/" + GetParam().name + ".so"});
    }
    command.insert(command.end(), flags.begin(), flags.end());
    return command;
  }

  const Workshop shop{
      {"--template", GetParam().name, "--language", GetParam().lua ? "lua" : "cpp"}};
};

TEST_P(Templates, PlayTheSameEveryTimeAndTheDoctorFindsNothing) {
  shop.write("input.txt", GetParam().name == "2d" ? "vitrine input 1\n2 serve tap\n"
                                                  : "vitrine input 1\n2 move_x 1\n30 move_x 0\n");
  const Words flags{"--frames", "90", "--json", "--input", shop.file("input.txt")};
  const Outcome first = run_to_end(host_command(flags));
  EXPECT_EQ(first.err, "");
  EXPECT_EQ(json_from(first).at("frames"), 90);
  EXPECT_EQ(json_from(first).at("state_hash"),
            json_from(run_to_end(host_command(flags))).at("state_hash"));

  hub::Hub console;
  ASSERT_TRUE(console.listen("127.0.0.1:0"));
  const ChildProcess game(
      host_command({"--input", shop.file("input.txt"), "--frames", "1000000000"}),
      bare_machine(to_string(console.address().value())));
  const auto connection = console.wait_for_game(patience);
  ASSERT_TRUE(connection) << game.err();
  Snapshot snapshot;
  ASSERT_TRUE(eventually([&] {
    snapshot = connection->take_snapshot(patience)->snapshot;
    return snapshot.frame > 90;
  }));
  connection->run(wire::RunCommand::pause);
  const std::string file = shop.file("world.vsnap");
  ASSERT_TRUE(write_snapshot(snapshot, file));
  EXPECT_EQ(run_vitrine({"query", file, GetParam().scored, "--count"}).out, "1\n");
  const Outcome doctor = run_vitrine({"doctor", file, "--strict"});
  EXPECT_EQ(doctor.status, 0) << doctor.out;
}

constexpr const char* turned = "Spin, Transform.rotation.y > 45";
constexpr const char* broke_a_brick = R"(EntityName.text == "Points", Label.text != "0")";
constexpr const char* took_a_gem = R"(EntityName.text == "Score", Label.text == "1 / 10")";

INSTANTIATE_TEST_SUITE_P(
    All, Templates,
    testing::Values(TemplateCase{"empty", false, turned}, TemplateCase{"empty", true, turned},
                    TemplateCase{"2d", false, broke_a_brick},
                    TemplateCase{"2d", true, broke_a_brick}, TemplateCase{"3d", false, took_a_gem},
                    TemplateCase{"3d", true, took_a_gem}),
    [](const auto& test) { return test.param.name + (test.param.lua ? "_lua" : "_cpp"); });

}  // namespace
}  // namespace vitrine::test
