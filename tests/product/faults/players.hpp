// The processes that these tests run, and what each of them holds of the machine.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "support/child_process.hpp"
#include "support/files.hpp"

namespace vitrine::test {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

struct Usage {
  std::size_t memory = 0;  // resident bytes, but for those of files
  std::size_t descriptors = 0;
  std::size_t threads = 0;
};

[[nodiscard]] Usage usage_of(int pid);
// The least of each over a moment, which leaves out a socket that is only being dialled.
[[nodiscard]] Usage resting_usage_of(int pid);
// Waits until the process is back at `before`, with this much more memory at most.
void expect_no_leak(int pid, const Usage& before, std::size_t more_memory);
// Returns once the process stands still.
void stop_process(ChildProcess& process);
// From the environment.
[[nodiscard]] int number_in_variable(const char* name, int otherwise);

struct GameOptions {
  std::string name = "game";
  std::size_t entities = 20'000;
  int frame_ms = 2;
  std::string token;
  std::string crash_file;
};

// A faults_game.
class Game : public ChildProcess {
 public:
  explicit Game(const std::string& console, const GameOptions& options = {});

  // Only a game that runs its frames answers.
  std::string ask(const std::string& order);
  // Whether its systems run for this many more frames.
  [[nodiscard]] bool plays_on(int frames = 3);

 private:
  int orders_ = 0;
};

// A program that listens for games.
class Listening : public ChildProcess {
 public:
  Listening(const std::vector<std::string>& command, const std::string& folder,
            const std::string& token = {});

  // "busy" or "done", of a faults_console.
  [[nodiscard]] testing::AssertionResult becomes(const std::string& state, const Game& game);
  [[nodiscard]] Outcome finish();

  const std::string address;
};

// A loopback port on which one console after another can listen, and which no other program is
// given in between.
class HeldPort {
 public:
  HeldPort();
  HeldPort(const HeldPort&) = delete;
  HeldPort& operator=(const HeldPort&) = delete;
  ~HeldPort();

  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  int socket_;
  std::string address_;
};

}  // namespace vitrine::test
