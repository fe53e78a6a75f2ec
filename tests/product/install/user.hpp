// Someone new to Vitrine, in an empty folder outside the checkout.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/child_process.hpp"
#include "support/files.hpp"

namespace vitrine::test {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

[[nodiscard]] bool has_program(const std::string& name);
// Split as a shell would: at white space that no backslash stands before.
[[nodiscard]] Words words_of(const std::string& text);
[[nodiscard]] Words operator+(Words first, const Words& second);

// Has a copy of game/, in a folder with a space in its name.
class User : public testing::Test {
 protected:
  User();

  [[nodiscard]] std::string file(const std::string& name) const { return home + '/' + name; }
  [[nodiscard]] Outcome attempt(const Words& command) const;
  // Gives its stdout. A failure ends the test.
  std::string must(const Words& command) const;

  // Installs this build, or some components of it, and moves the prefix. Gives its new place.
  std::string install(const Words& components = {}) const;
  // Configures game/ in build/. With no `flags`, it takes those of this build.
  [[nodiscard]] Words configure_game(const Words& settings,
                                     const std::string& flags = BUILD_FLAGS) const;
  void build_game(const Words& targets) const;

  // Runs game.cpp or c_game.c, captures it with the program `vitrine`, and checks the snapshot.
  void expect_capture(const std::string& vitrine, const std::string& game) const;
  void expect_no_trace_of_the_build(const std::string& prefix) const;

  const TempFolder temporary;
  const std::string home = temporary.file("a home");
  ProcessOptions machine;
};

}  // namespace vitrine::test
