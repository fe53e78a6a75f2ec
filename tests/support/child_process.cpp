#include "support/child_process.hpp"

namespace vitrine::test {
namespace {

std::optional<std::string> rest_of_line(const std::string& output, std::string_view text) {
  const std::size_t found = output.find(text);
  if (found == std::string::npos) return std::nullopt;
  const std::size_t start = found + text.size();
  const std::size_t end = output.find('\n', start);
  if (end == std::string::npos) return std::nullopt;
  return output.substr(start, end - start);
}

}  // namespace

ChildProcess::~ChildProcess() {
  kill();
  wait();
  close_input();
}

std::string ChildProcess::out() const {
  const std::lock_guard lock(mutex_);
  return out_;
}

std::string ChildProcess::err() const {
  const std::lock_guard lock(mutex_);
  return err_;
}

std::optional<std::string> ChildProcess::wait_for_line(std::string_view text,
                                                       std::chrono::milliseconds timeout) {
  std::optional<std::string> rest;
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, timeout, [&] {
    rest = rest_of_line(out_, text);
    if (!rest) rest = rest_of_line(err_, text);
    return rest || closed_;
  });
  return rest;
}

int ChildProcess::wait(std::chrono::milliseconds timeout) {
  while (!eventually([this] { return !running(); }, timeout)) kill();
  if (collector_.joinable()) collector_.join();
  return *status_;
}

Outcome run_program(const std::vector<std::string>& command, const ProcessOptions& options) {
  ChildProcess process(command, options);
  process.close_input();
  const int status = process.wait();
  return {status, process.out(), process.err()};
}

}  // namespace vitrine::test
