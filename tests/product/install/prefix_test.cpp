// Games that are built against `cmake --install`'s prefix.
#include <algorithm>
#include <set>

#include "product/install/user.hpp"

namespace vitrine::test {
namespace {

using testing::IsSupersetOf;

using Prefix = User;

TEST_F(Prefix, ServesADebugGameThroughFindPackage) {
  const std::string prefix = install();
  expect_no_trace_of_the_build(prefix);
  // As on a machine that has zstd's library but not its development files.
  must(configure_game({"-DCMAKE_PREFIX_PATH=" + prefix, "-DCMAKE_BUILD_TYPE=Debug",
                       "-DPARTS=ecs;vecs;c", "-DCMAKE_DISABLE_FIND_PACKAGE_zstd=ON"}));
  build_game({"game", "ecs_game", "vecs_game", "c_game"});
  expect_capture(prefix + "/bin/vitrine", "build/game");
  expect_capture(prefix + "/bin/vitrine", "build/c_game");
  EXPECT_EQ(must({"build/ecs_game"}), "1000 entities\n");
  EXPECT_EQ(must({"build/vecs_game"}), "1000 entities\n");
}

TEST_F(Prefix, GivesTheSameFlagsThroughPkgConfig) {
  if (!has_program("pkg-config")) GTEST_SKIP() << "needs pkg-config";
  const std::string prefix = install({"library"});
  const std::string libraries = prefix + "/" LIBRARY_FOLDER;
  machine.environment["PKG_CONFIG_PATH"] = libraries + "/pkgconfig";
  const auto flags_of = [&](const char* package) {
    return words_of(must({"pkg-config", "--cflags", "--libs", package})) + words_of(BUILD_FLAGS);
  };
  EXPECT_EQ(must({"pkg-config", "--modversion", "vitrine"}), VERSION "\n");

  must(Words{COMPILER, "-std=c++20", "-DNDEBUG", "game/game.cpp", "-o", "cpp"} +
       flags_of("vitrine"));
  expect_capture(VITRINE_PROGRAM, "cpp");
  must(Words{COMPILER, "-x", "c", "game/c_game.c", "-o", "c", "-Wl,-rpath," + libraries} +
       flags_of("vitrine-c"));
  // What a player's machine has: the library under its SONAME alone.
  ASSERT_TRUE(fs::remove(libraries + "/" C_LIBRARY_LINK));
  expect_capture(VITRINE_PROGRAM, "c");

  must(configure_game({"-DCMAKE_PREFIX_PATH=" + prefix, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"}, ""));
  const std::string commands = read_file(file("build/compile_commands.json"));
  std::set<std::string> carried;
  for (const std::string& word : words_of(commands.substr(0, commands.find("\"file\"")))) {
    if (word.starts_with("-D") || word.starts_with("-f")) carried.insert(word);
  }
  EXPECT_FALSE(carried.empty());
  EXPECT_THAT(flags_of("vitrine"), IsSupersetOf(carried));
  EXPECT_THAT(flags_of("vitrine-vecs"), IsSupersetOf(carried));
  EXPECT_THAT(flags_of("vitrine"), testing::Contains("-fopenmp-simd"));
}

TEST_F(Prefix, RefusesFlagsThatCannotWork) {
  const std::string prefix = install({"library"});
  const Words read{COMPILER, "-E", "-o", "read.ii", "-I" + prefix + "/include", "game/game.cpp"};
  EXPECT_THAT(attempt(read + Words{"-std=c++17"}).err, HasSubstr("Vitrine needs C++20"));
#ifdef __GLIBCXX__
  // Its std::vector is larger, and the linker would not notice.
  must(configure_game({"-DCMAKE_PREFIX_PATH=" + prefix}, "-D_GLIBCXX_DEBUG -Wfatal-errors"));
  const Outcome built = attempt({CMAKE_PROGRAM, "--build", "build"});
  EXPECT_NE(built.status, 0);
  EXPECT_THAT(built.out + built.err, HasSubstr("This Vitrine was built with libstdc++"));
#endif
}

TEST_F(Prefix, NamesAComponentThatItLacks) {
  const std::string prefix = install({"library"});
  EXPECT_FALSE(fs::exists(prefix + "/bin"));
  const Outcome refused =
      attempt(configure_game({"-DCMAKE_PREFIX_PATH=" + prefix, "-DPARTS=engine"}));
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.err, HasSubstr("no component \"engine\""));
}

TEST_F(Prefix, HasNoFileOutsideItsComponents) {
  const auto files_in = [](const std::string& prefix) {
    std::set<std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(prefix)) {
      files.insert(entry.path().string().substr(prefix.size()));
    }
    fs::remove_all(prefix);
    return files;
  };
  const std::set<std::string> whole = files_in(install());
  EXPECT_EQ(files_in(install({"library", "program", "engine", "manual"})), whole);
  EXPECT_THAT(whole, IsSupersetOf({"/share/doc/vitrine/LICENSE", "/share/doc/vitrine/README.md",
                                   "/share/doc/vitrine/docs/installing.md"}));
}

using OtherCompiler = User;

TEST_F(OtherCompiler, LinksToTheSamePrefix) {
  const std::string other = COMPILER_IS_CLANG ? "g++" : "clang++-16";
  if (!has_program(other)) GTEST_SKIP() << "needs " << other;
  const std::string prefix = install();
  must(configure_game({"-DCMAKE_PREFIX_PATH=" + prefix, "-DCMAKE_CXX_COMPILER=" + other,
                       "-DCMAKE_BUILD_TYPE=Release"},
                      "-fno-exceptions -fno-rtti"));
  build_game({"game", "vecs_game"});
  expect_capture(prefix + "/bin/vitrine", "build/game");
  EXPECT_EQ(must({"build/vecs_game"}), "1000 entities\n");
}

}  // namespace
}  // namespace vitrine::test
