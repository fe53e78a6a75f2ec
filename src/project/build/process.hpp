// A child process, started from a list of arguments and never through a shell.
#pragma once

#include <vitrine/status.hpp>

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "project/build/report.hpp"

namespace vitrine::project {

struct ProcessOptions {
  std::vector<std::string> command;  // A program with no folder is looked for on PATH.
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

// What Process needs from the system: process_posix.cpp and process_windows.cpp.
class NativeProcess {
 public:
  using Output = std::array<std::string, 2>;  // stdout and stderr

  static Result<std::unique_ptr<NativeProcess>> start(const ProcessOptions& options);
  virtual ~NativeProcess() = default;

  [[nodiscard]] virtual std::uint64_t id() const = 0;
  // Appends what has come. False if nothing did in time.
  virtual bool read(Output& output, std::chrono::milliseconds patience) = 0;
  virtual std::optional<ProcessEnd> end() = 0;
};

// For one thread at a time. Nothing happens in the background: call next_line() regularly, or the
// child waits once its pipe is full. Its stdin is empty. Destroying it kills the child, with the
// processes that it has started.
class Process {
 public:
  static Result<Process> start(const ProcessOptions& options);

  [[nodiscard]] std::uint64_t id() const { return native_->id(); }
  // Nothing if no whole line comes in time. With a time of 0 it never blocks.
  std::optional<OutputLine> next_line(std::chrono::milliseconds patience = {});
  // Nothing until it has ended and next_line() has handed out all that it wrote.
  [[nodiscard]] std::optional<ProcessEnd> end() const {
    return lines_.empty() ? end_ : std::nullopt;
  }

 private:
  explicit Process(std::unique_ptr<NativeProcess> native) : native_(std::move(native)) {}
  void collect(std::chrono::milliseconds patience);
  void split_lines();

  std::unique_ptr<NativeProcess> native_;
  NativeProcess::Output unsplit_;
  std::deque<OutputLine> lines_;
  std::optional<ProcessEnd> end_;
};

// Runs a program to its end, or until the job is cancelled. Fails unless the program succeeds.
Status run_tool(const ProcessOptions& options, const Reporter& reporter,
                const std::function<void(const std::string& line)>& on_line);

// The full path of a program on PATH, or empty.
[[nodiscard]] std::string find_program(std::string_view name);

}  // namespace vitrine::project
