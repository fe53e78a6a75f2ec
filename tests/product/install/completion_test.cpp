// The installed completions in the real shells, and the man page.
#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "product/install/user.hpp"

namespace vitrine::test {
namespace {

using testing::IsSupersetOf;

// The commands, or a command's long flags, that --help lists.
Words listed_in_help(const Words& command) {
  std::istringstream help(run_program(Words{VITRINE_PROGRAM} + command + Words{"--help"}).out);
  Words names;
  for (std::string line; std::getline(help, line) && !line.starts_with("With no command");) {
    const std::size_t start = command.empty() ? 2 : line.find("--");
    const bool is_flag = line.find_first_not_of(' ') < 12 && words_of(line).at(0).starts_with('-');
    if (command.empty() ? line.find_first_not_of(' ') != 2 || is_flag : !is_flag) continue;
    names.push_back(words_of(line.substr(start)).at(0));
  }
  return names;
}

class Completion : public User, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!has_program(GetParam())) GTEST_SKIP() << "needs " << GetParam();
    share_ = install({"program"}) + "/share";
    machine.directory = file("work");
    fs::create_directories(file("work/old runs"));
    for (const char* name : {"a.vsnap", "b.vrec", "c.json", "d.csv", "e.txt", "old runs/f.vrec"}) {
      std::ofstream{file("work/") + name};
    }
  }

  // For each line, all that the shell offers for its last word. One shell takes them all.
  std::map<std::string, std::set<std::string>> offers(const Words& lines) const {
    const std::string driver = source_file("tests/product/install/shells/offers." + GetParam());
    std::istringstream answers(must(Words{GetParam(), driver, share_} + lines));
    std::map<std::string, std::set<std::string>> offered;
    for (const std::string& line : lines) {
      std::set<std::string>& words = offered[line];
      std::string word;
      while (std::getline(answers, word) && word != "END") {
        if (word.ends_with('/')) word.pop_back();
        words.insert(word);
      }
      EXPECT_EQ(word, "END") << line;
    }
    return offered;
  }

 private:
  std::string share_;
};

TEST_P(Completion, OffersValuesAndFiles) {
  const std::map<std::string, std::set<std::string>> expected{
      {"vitrine co", {"completion", "console"}},
      {"vitrine help hi", {"history"}},
      {"vitrine --v", {"--version"}},
      {"vitrine --li", {"--listen"}},
      {"vitrine a.", {"a.vsnap"}},
      {"vitrine --listen localhost:0 ", {"a.vsnap", "b.vrec", "c.json", "old runs"}},
      {"vitrine completion ", {"bash", "fish", "zsh"}},
      {"vitrine new x -t ", {"2d", "3d", "empty"}},
      {"vitrine query a.vsnap X --format ", {"csv", "json", "table", "tsv"}},
      {"vitrine query a.vsnap X --format=ts", {"--format=tsv"}},
      {"vitrine query a.vsnap X --limit ", {}},
      {"vitrine query a.vsnap a", {}},
      {"vitrine info ", {"a.vsnap", "b.vrec", "c.json", "old runs"}},
      {"vitrine history --json --frame 3 ", {"b.vrec", "old runs"}},
      {"vitrine history --frame=3 old\\ runs/", {"old runs/f.vrec"}},
      {"vitrine diff a.vsnap b", {"b.vrec"}},
      {"vitrine capture --listen localhost:0 -o ", {"a.vsnap", "c.json", "d.csv", "old runs"}},
      {"vitrine record --output=b", {"--output=b.vrec"}},
      {"vitrine run --input e", {"e.txt"}},
      {"vitrine run ", {"old runs"}}};
  Words lines;
  for (const auto& [line, words] : expected) lines.push_back(line);
  for (const auto& [line, words] : offers(lines)) EXPECT_EQ(words, expected.at(line)) << line;
}

TEST_P(Completion, OffersAllThatTheHelpLists) {
  const Words commands = listed_in_help({});
  ASSERT_THAT(commands, IsSupersetOf({"console", "query", "completion"}));
  Words lines{"vitrine help "};
  for (const std::string& command : commands) lines.push_back("vitrine " + command + " --");
  const auto offered = offers(lines);
  EXPECT_THAT(offered.at("vitrine help "), testing::UnorderedElementsAreArray(commands));
  for (const std::string& command : commands) {
    EXPECT_THAT(offered.at("vitrine " + command + " --"),
                testing::UnorderedElementsAreArray(listed_in_help({command})))
        << command;
  }
}

INSTANTIATE_TEST_SUITE_P(Shell, Completion, testing::Values("bash", "zsh", "fish"),
                         [](const auto& shell) { return shell.param; });

using ManPage = User;

TEST_F(ManPage, HasEveryCommandAndNoFault) {
  if (!has_program("groff")) GTEST_SKIP() << "needs groff";
  const std::string page = install({"program"}) + "/share/man/man1/vitrine.1";
  const Outcome shown = attempt({"groff", "-man", "-Tascii", "-ww", "-P-cbou", page});
  EXPECT_EQ(shown.err, "");
  for (const std::string& command : listed_in_help({})) {
    EXPECT_THAT(shown.out, HasSubstr("vitrine " + command));
  }
  EXPECT_THAT(shown.out, HasSubstr("vitrine stats FILE FIELD [EXPR]"));
  EXPECT_THAT(shown.out, HasSubstr("-o, --output FILE"));
  EXPECT_THAT(shown.out, HasSubstr("vitrine history run.vrec '#42' Health.hp"));
}

}  // namespace
}  // namespace vitrine::test
