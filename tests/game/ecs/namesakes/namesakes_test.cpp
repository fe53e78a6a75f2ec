// Saves pass between runs and releases of a game whose types share a name.
#include "support/child_process.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

namespace vitrine::test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class Namesakes : public ::testing::Test {
 protected:
  // See game.cpp for the steps.
  std::string play(const char* release, const std::string& steps) {
    std::vector<std::string> command{release};
    std::istringstream words{steps};
    for (std::string word; words >> word;) {
      command.push_back(word);
      if (word.starts_with("save") || word == "load") command.push_back(folder.file("a.vsnap"));
    }
    const Outcome outcome = run_program(command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  TempFolder folder;
};

TEST_F(Namesakes, EachGetsItsOwnValuesWhateverTheOrderOfUseOrOfLinking) {
  for (const char* steps : {"door=1 lamp=2 save", "lamp=2 door=1 save"}) {
    play(RELEASE_FIRST, steps);
    for (const char* release : {RELEASE_FIRST, RELEASE_RELINKED, RELEASE_GROWN}) {
      EXPECT_EQ(play(release, "load door lamp"), "11 22 ");
      EXPECT_EQ(play(release, "load lamp door"), "22 11 ");
      EXPECT_EQ(play(release, "door=8 lamp=9 load door lamp"), "11 22 ");
      EXPECT_EQ(play(release, "lamp=9 door=8 load door lamp"), "11 22 ");
    }
    EXPECT_EQ(play(RELEASE_GROWN, "load chest sign lamp door"), "-- -- 22 11 ");
  }
}

TEST_F(Namesakes, OneThatWasNotSavedGetsNothingAndKeepsItsResource) {
  play(RELEASE_FIRST, "door=1 save");
  EXPECT_EQ(play(RELEASE_FIRST, "load lamp door"), "-- 11 ");
  EXPECT_EQ(play(RELEASE_FIRST, "lamp=2 load lamp door"), "-2 11 ");
}

TEST_F(Namesakes, FilesOfOneNameAreToldApartByTheirFolders) {
  play(RELEASE_FOLDERS, "door=1 other=2 save");
  EXPECT_EQ(play(RELEASE_FOLDERS, "other=9 load door other"), "11 22 ");
}

TEST_F(Namesakes, TheHashTellsThemApartButNotTheOrderOfUse) {
  const std::string hash = play(RELEASE_FIRST, "door=1 lamp=2 hash save");
  EXPECT_EQ(play(RELEASE_FIRST, "lamp=2 door=1 hash"), hash);
  EXPECT_EQ(play(RELEASE_GROWN, "lamp=2 door=1 hash"), hash);
  EXPECT_EQ(play(RELEASE_RELINKED, "lamp=5 load hash"), hash);
  EXPECT_NE(play(RELEASE_FIRST, "lamp=1 door=2 hash"), hash);
  EXPECT_NE(play(RELEASE_FIRST, "lamp=1 hash"), play(RELEASE_FIRST, "door=1 hash"));
  EXPECT_EQ(play(RELEASE_FIRST, "castor=1 pollux=2 hash"),
            play(RELEASE_FIRST, "pollux=2 castor=1 hash"));
}

TEST_F(Namesakes, TheValuesOfOneThatHasGoneAreKeptAside) {
  play(RELEASE_FIRST, "door=1 lamp=2 save");
  EXPECT_EQ(play(RELEASE_SHRUNK, "load lamp count load count save"), "22 4 4 ");
  EXPECT_EQ(play(RELEASE_SHRUNK, "lamp=3 load lamp count load count save"), "22 4 4 ");
  EXPECT_EQ(play(RELEASE_FIRST, "load lamp door"), "22 11 ");
}

TEST_F(Namesakes, OneThatMayHaveMovedIsRefusedUntilItClaimsItsOldName) {
  play(RELEASE_FIRST, "door=1 save");
  EXPECT_THAT(play(RELEASE_SHRUNK, "load lamp"),
              AllOf(HasSubstr("the saved one, from door.cpp, is the one in lamp.cpp"),
                    HasSubstr("renamed_from to \"(anonymous)::State\""), EndsWith("] -- ")));
  play(RELEASE_FIRST, "lamp=2 door=1 save");
  EXPECT_EQ(play(RELEASE_RENAMED, "load lamp door"), "22 11 ");
}

TEST_F(Namesakes, TwinsInOneFunctionLoadOnlyIntoTheBuildThatSavedThem) {
  play(RELEASE_FIRST, "pollux=2 castor=1 save");
  EXPECT_EQ(play(RELEASE_FIRST, "castor=9 load castor pollux"), "11 22 ");
  EXPECT_THAT(play(RELEASE_RELINKED, "load castor pollux"),
              AllOf(HasSubstr("Give each a name of its own"), EndsWith("] -- -- ")));
}

TEST_F(Namesakes, ThoseOfReleaseOneAreToldApartByTheirFields) {
  for (const char* steps : {"door=1 sign=2 save-1.0", "sign=2 door=1 save-1.0"}) {
    play(RELEASE_DISTINCT, steps);
    EXPECT_EQ(play(RELEASE_DISTINCT, "load door sign"), "11 22 ");
    EXPECT_EQ(play(RELEASE_DISTINCT, "sign=9 load sign door"), "22 11 ");
  }
  play(RELEASE_DISTINCT, "door=1 save-1.0");
  EXPECT_EQ(play(RELEASE_DISTINCT, "load sign door"), "-- 11 ");
}

TEST_F(Namesakes, ThoseOfReleaseOneWithTheSameFieldsNeedTheirOldNames) {
  play(RELEASE_FIRST, "door=1 lamp=2 save-1.0");
  EXPECT_THAT(play(RELEASE_FIRST, "load door lamp"),
              AllOf(HasSubstr("renamed_from to \"(anonymous)::State"), EndsWith("] -- -- ")));
  EXPECT_EQ(play(RELEASE_RENAMED, "load lamp door"), "22 11 ");
}

}  // namespace
}  // namespace vitrine::test
