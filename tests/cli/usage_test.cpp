#include "cli/program.hpp"

namespace vitrine::cli {
namespace {

TEST(Usage, HelpAndVersionGoToStdout) {
  EXPECT_THAT(result_of(run({"--version"})), testing::MatchesRegex("vitrine [0-9.]+\n"));
  EXPECT_THAT(result_of(run({"query", "--help"})), HasSubstr("--format"));
  EXPECT_EQ(result_of(run({"help", "query"})), result_of(run({"query", "-h"})));
}

TEST(Usage, TheHelpAndTheManualHaveEveryCommand) {
  const std::string help = result_of(run({"--help"}));
  const std::string manual = test::read_file(test::source_file("docs/command-line.md"));
  for (const std::string command :
       {"console", "info",   "query",  "stats", "diff",  "export",  "capture", "watch", "systems",
        "set",     "add",    "remove", "spawn", "clone", "destroy", "record",  "break", "history",
        "find",    "doctor", "new",    "build", "run",   "package", "rewind"}) {
    EXPECT_THAT(help, HasSubstr("  " + command + " "));
    EXPECT_THAT(manual, HasSubstr("`vitrine " + command));
  }
}

TEST(Usage, AWrongCallExitsWith2) {
  const std::vector<std::pair<Words, const char*>> cases{
      {{"qeury", "a.vsnap", "x"}, "did you mean query?"},
      {{"--frobnicate"}, "--frobnicate"},
      {{"info"}, "FILE is required"},
      {{"info", "a", "b"}, "not expected"},
      {{"capture"}, "--output is required"},
      {{"capture", "-o", "a.vsnap", "--listen", "127.0.0.1:70000"}, "70000"},
      {{"capture", "-o", "a.vsnap", "--timeout", "soon"}, "soon is not a number"},
      {{"query", "a.vsnap", "x", "--limit", "-1"}, "-1 is not a whole number"},
      {{"query", "a.vsnap", "x", "--format", "xml"}, "xml"},
      {{"query", "a.vsnap", "x", "--descending"}, "--sort"},
      {{"diff", "a", "b", "--tolerance", "nan"}, "nan is not a number"},
      {{"export", "a.vsnap", "-o", "a.xml"}, ".vsnap, .json or .csv"}};
  for (const auto& [words, cause] : cases) expect_failure(run(words), 2, cause);
}

TEST(Usage, TheWindowSaysThatItNeedsADisplay) {
  expect_failure(run({"--listen", "127.0.0.1:0"}), 1, "display");
  expect_failure(run({"console", "--listen", "127.0.0.1:0", "a.vsnap"}), 1, "display");
}

}  // namespace
}  // namespace vitrine::cli
