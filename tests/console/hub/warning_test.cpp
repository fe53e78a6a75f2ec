#include "console/hub/world_harness.hpp"

namespace vitrine::test {
namespace {

using Warnings = WorldLinkTest;

TEST_F(Warnings, OfTheWorldReachTheConsolesLogOnce) {
  start([](World&) {});
  in_game([](World& world) {
    world.relate(world.spawn(), world.spawn(), game::Likes{});
    world.on_add<game::Likes>([](Entity, const game::Likes&) {});
    log("the end");
  });
  const auto count = [&](std::string_view text) {
    return std::ranges::count_if(
        link->log().lines, [&](const wire::LogLine& line) { return line.text.starts_with(text); });
  };
  ASSERT_TRUE(eventually([&] { return count("the end") != 0; }));
  EXPECT_EQ(count("game::Likes is a relation"), 1);
}

}  // namespace
}  // namespace vitrine::test
