// A child process, started from a list of arguments and never through a shell.
#pragma once

#include <vitrine/status.hpp>

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::project {

struct ProcessOptions {
  std::vector<std::string> command;  // A program with no folder is looked for on PATH.
  std::string folder;                // to start in; by default, this process's
  std::map<std::string, std::string> environment;  // added to this process's
};

struct OutputLine {
  std::string text;  // without its line break
  bool from_stderr = false;
};

struct ProcessEnd {
  int status = 0;
  int signal = 0;  // 0 unless a signal ended it

  [[nodiscard]] bool succeeded() const { return status == 0 && signal == 0; }
  // "exit status 1", "signal 11, Segmentation fault"
  [[nodiscard]] std::string text() const;
};

// For one thread at a time. Nothing happens in the background: call next_line() regularly, or the
// child waits once its pipe is full. Its stdin is empty.
class Process {
 public:
  static Result<Process> start(const ProcessOptions& options);
  Process(Process&& other) noexcept;
  Process& operator=(Process&& other) noexcept;
  ~Process();  // Kills it, if it still runs.

  [[nodiscard]] std::uint64_t id() const;
  // Nothing if no whole line comes in time. With a time of 0 it never blocks.
  std::optional<OutputLine> next_line(std::chrono::milliseconds patience = {});
  // Nothing until it has ended and next_line() has handed out all that it wrote.
  [[nodiscard]] std::optional<ProcessEnd> end() const;
  // With the processes that it has started. What it wrote can still be read.
  void kill();

 private:
  struct State;
  explicit Process(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

// The full path of a program on PATH, or empty.
[[nodiscard]] std::string find_program(std::string_view name);

}  // namespace vitrine::project
