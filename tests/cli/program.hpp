// Runs the real vitrine program, with no display.
#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "support/child_process.hpp"
#include "support/files.hpp"

namespace vitrine::cli {

using testing::HasSubstr;
using Words = std::vector<std::string>;

inline test::ProcessOptions without_display() {
  return {{{"DISPLAY", std::nullopt},
           {"WAYLAND_DISPLAY", std::nullopt},
           {"QT_QPA_PLATFORM", std::nullopt},
           {"VITRINE_TOKEN", std::nullopt}}};
}

inline Words call_of(Words words) {
  words.insert(words.begin(), VITRINE_PROGRAM);
  return words;
}

inline test::Outcome run(const Words& words) {
  return test::run_program(call_of(words), without_display());
}

inline std::string result_of(const test::Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

inline nlohmann::json json_of(const test::Outcome& outcome) {
  return nlohmann::json::parse(result_of(outcome));
}

inline void expect_failure(const test::Outcome& outcome, int status, const std::string& cause) {
  EXPECT_EQ(outcome.status, status) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr(cause));
}

// A command that is listening for a game.
class Listening {
 public:
  explicit Listening(Words words, const std::string& listen = "127.0.0.1:0")
      : process(with_address(std::move(words), listen), without_display()),
        address(process.wait_for_line("listening on ").value_or("off")) {}

  test::Outcome finish() {
    const int status = process.wait();
    return {status, process.out(), process.err()};
  }

  test::ChildProcess process;
  const std::string address;

 private:
  static Words with_address(Words words, const std::string& listen) {
    words.insert(words.end(), {"--listen", listen});
    return call_of(std::move(words));
  }
};

}  // namespace vitrine::cli
