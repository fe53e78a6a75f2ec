// Games that build Vitrine as a part of themselves.
#include "product/install/user.hpp"

namespace vitrine::test {
namespace {

class FromSource : public User {
 protected:
  // Searches see only an empty folder, as on a machine that has nothing but a compiler.
  void configure_with_no_packages(const std::string& source) const {
    must(configure_game(
        {source, "-DVITRINE_WERROR=ON", "-DCMAKE_FIND_ROOT_PATH=" + file("nothing"),
         "-DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY", "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY",
         "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY", "-DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER"},
        "-fno-exceptions -fno-rtti"));
  }

  void expect_that_nothing_is_installed() const {
    must({CMAKE_PROGRAM, "--install", "build", "--prefix", file("prefix")});
    EXPECT_FALSE(fs::exists(file("prefix")));
  }
};

TEST_F(FromSource, AsASubdirectory) {
  configure_with_no_packages("-DCHECKOUT=" CHECKOUT);
  build_game({"all"});
  expect_capture(VITRINE_PROGRAM, "build/game");
  expect_that_nothing_is_installed();
}

TEST_F(FromSource, ThroughFetchContent) {
  if (!has_program("git") || !fs::exists(CHECKOUT "/.git")) GTEST_SKIP() << "needs git and a clone";
  // The checkout as it is now, with what is not yet committed.
  const std::string repository = temporary.file("vitrine.git");
  must({"git", "init", "--quiet", "--bare", "--initial-branch=main", repository});
  const Words git{"git",        "--git-dir=" + repository, "--work-tree=" CHECKOUT,
                  "-c",         "user.name=test",          "-c",
                  "user.email="};
  must(git + Words{"add", "--all"});
  must(git + Words{"commit", "--quiet", "--message", "The checkout"});

  configure_with_no_packages("-DREPOSITORY=file://" + repository);
  fs::remove_all(repository);
  build_game({"all", "c_game"});
  expect_that_nothing_is_installed();
  fs::remove_all(file("build/_deps/vitrine-src"));
  expect_capture(VITRINE_PROGRAM, "build/game");
  expect_capture(VITRINE_PROGRAM, "build/c_game");

  std::size_t libraries = 0;
  for (const auto& entry : fs::recursive_directory_iterator(file("build/_deps/vitrine-build"))) {
    if (entry.path().extension() != ".a") continue;
    ++libraries;
    EXPECT_THAT(words_of(GAME_SIDE), testing::Contains(entry.path().stem().string().substr(3)));
  }
  EXPECT_GT(libraries, 0U);
}

}  // namespace
}  // namespace vitrine::test
