// Runs a real program beside a test.
#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace vitrine::test {

// Long enough for a loaded machine; a passing test never waits it out.
inline constexpr std::chrono::seconds patience{60};

struct ProcessOptions {
  // Added to the test's own variables; an empty optional removes one.
  std::map<std::string, std::optional<std::string>> environment;
  std::string directory;
};

// Its output is collected as it comes, so it never blocks on a full pipe. It is killed if it still
// runs when this object ends, and on Linux also when the thread that started it does.
class ChildProcess {
 public:
  explicit ChildProcess(const std::vector<std::string>& command,
                        const ProcessOptions& options = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  [[nodiscard]] int pid() const { return pid_; }
  [[nodiscard]] bool running();
#if !defined(_WIN32)
  void signal(int number);
#endif
  void kill();
  void write_input(std::string_view text);
  void close_input();

  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;
  // Waits for a whole line of stdout or stderr that holds `text`, and returns what follows `text`
  // on that line. Gives nothing if the program closes its output first, or time runs out.
  std::optional<std::string> wait_for_line(std::string_view text,
                                           std::chrono::milliseconds timeout = patience);
  // The exit status, or 128 + the signal that ended it. If time runs out, the program is killed.
  int wait(std::chrono::milliseconds timeout = patience);

 private:
  void collect(int out, int err);

  int pid_ = -1;
  int input_ = -1;
#if defined(_WIN32)
  std::shared_ptr<void> process_;
#endif
  std::optional<int> status_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::string out_;
  std::string err_;
  bool closed_ = false;
  std::thread collector_;
};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// Runs a program to its end, with nothing on stdin.
Outcome run_program(const std::vector<std::string>& command, const ProcessOptions& options = {});

// Polls until `condition()` holds; false if time runs out.
template <class Condition>
[[nodiscard]] bool eventually(Condition&& condition, std::chrono::milliseconds timeout = patience) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

}  // namespace vitrine::test
