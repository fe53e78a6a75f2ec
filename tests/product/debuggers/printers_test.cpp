#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/child_process.hpp"
#include "support/files.hpp"

namespace vitrine::test {
namespace {

using testing::HasSubstr;

class GdbPrinters : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::string_view(GDB).starts_with('/')) GTEST_SKIP() << "gdb is not installed";
  }

  static Outcome in_gdb(std::initializer_list<const char*> commands) {
    std::vector<std::string> call{
        GDB,   "-batch",          "-nx", "-x",  source_file("tools/debuggers/vitrine_gdb.py"),
        "-ex", "break look_here", "-ex", "run", "-ex",
        "up"};
    for (const char* command : commands) call.insert(call.end(), {"-ex", command});
    call.emplace_back(DEBUGGEE);
    return run_program(call, {.environment = {{"DEBUGINFOD_URLS", std::nullopt}}});
  }
};

TEST_F(GdbPrinters, ShowEntitiesAndWorlds) {
  const Outcome gdb = in_gdb({"p last", "p reused", "p nobody", "p old_home", "p world"});
  EXPECT_THAT(gdb.out, HasSubstr("$1 = #40001\n"
                                 "$2 = #0v1\n"
                                 "$3 = none\n"
                                 "$4 = World (moved from)\n"
                                 "$5 = World of 40002 entities at frame 1 = {"))
      << gdb.err;
  EXPECT_THAT(gdb.out, HasSubstr("[game::Position] = 40001"));
  EXPECT_THAT(gdb.out, HasSubstr("[game::Frozen, game::Position] = 1"));
}

TEST_F(GdbPrinters, InfoEntityShowsTableAndSparseComponents) {
  const Outcome gdb =
      in_gdb({"info entity world reused", "info entity &world last", "info entity world stale",
              "info entity world nobody", "info entity last world"});
  EXPECT_THAT(gdb.out, HasSubstr("#0v1 is alive\n"
                                 "  game::Frozen\n"
                                 "  game::Position = {x = 1, y = 2}\n"
                                 "#40001 is alive\n"
                                 "  game::Burning = {turns = 7}\n"
                                 "  game::Position = {x = 3, y = 4}\n"
                                 "#0 is not alive\n"
                                 "none is not alive\n"))
      << gdb.err;
  EXPECT_THAT(gdb.err, HasSubstr("last is not a vitrine::World"));
}

}  // namespace
}  // namespace vitrine::test
