// A project in a temporary folder, and the real programs run on it.
#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "support/child_process.hpp"
#include "support/files.hpp"

namespace vitrine::test {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

// With no display, no sound card, and no console unless one is named.
inline ProcessOptions bare_machine(const std::string& console = "off") {
  return {{{"DISPLAY", std::nullopt},
           {"WAYLAND_DISPLAY", std::nullopt},
           {"VITRINE_TOKEN", std::nullopt},
           {"VITRINE_CONSOLE", console},
           {"SDL_AUDIODRIVER", "dummy"}}};
}

// Compiling can take long on a loaded machine.
inline constexpr std::chrono::seconds build_patience{280};

inline Outcome run_to_end(const Words& command, const ProcessOptions& options = bare_machine()) {
  ChildProcess process(command, options);
  const int status = process.wait(build_patience);
  return {status, process.out(), process.err()};
}

inline Outcome run_vitrine(Words words, const ProcessOptions& options = bare_machine()) {
  words.insert(words.begin(), VITRINE_PROGRAM);
  return run_to_end(words, options);
}

inline nlohmann::json json_from(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

inline void expect_refusal(const Outcome& outcome, const std::string& cause, int status = 1) {
  EXPECT_EQ(outcome.status, status) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr(cause));
}

class Workshop {
 public:
  explicit Workshop(Words flags) {
    flags.insert(flags.begin(), {"new", folder});
    const Outcome made = run_vitrine(flags);
    EXPECT_EQ(made.status, 0) << made.err;
  }

  [[nodiscard]] std::string file(const std::string& name) const { return folder + '/' + name; }
  void write(const std::string& name, const std::string& text) const {
    std::ofstream(file(name), std::ios::binary) << text;
  }
  void replace(const std::string& name, const std::string& old, const std::string& text) const {
    std::string content = read_file(file(name));
    const std::size_t at = content.find(old);
    ASSERT_NE(at, std::string::npos) << old;
    write(name, content.replace(at, old.size(), text));
  }

  const TempFolder temporary;
  const std::string folder = temporary.file("Mon café (2)");
};

}  // namespace vitrine::test
