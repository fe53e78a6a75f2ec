#include "project/build/process.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "game/wire/process.hpp"
#include "project/build/files.hpp"

namespace vitrine::project {

std::string ProcessEnd::text() const {
#ifdef _WIN32
  if (status < 0) {
    std::array<char, 32> code{};
    std::snprintf(code.data(), code.size(), "exception 0x%08X", static_cast<unsigned>(status));
    return code.data();
  }
#else
  if (signal != 0) return "signal " + std::to_string(signal) + ", " + strsignal(signal);
#endif
  return "exit status " + std::to_string(status);
}

Result<Process> Process::start(const ProcessOptions& options) {
  if (options.command.empty()) return Error{"no program was named"};
  Result<std::unique_ptr<NativeProcess>> native = NativeProcess::start(options);
  if (!native) return Error{"cannot start " + options.command[0] + ": " + native.error().message};
  return Process(std::move(*native));
}

void Process::split_lines() {
  // Output with no line breaks is handed out in pieces of about this size.
  constexpr std::size_t longest_line = std::size_t{1} << 20;
  for (std::size_t stream = 0; stream < unsplit_.size(); ++stream) {
    std::string_view rest = unsplit_[stream];
    while (!rest.empty()) {
      const std::size_t size = rest.find('\n');
      if (size == std::string_view::npos && !end_ && rest.size() < longest_line) break;
      std::string_view line = rest.substr(0, size);
      rest.remove_prefix(std::min(rest.size(), line.size() + 1));
      if (line.ends_with('\r')) line.remove_suffix(1);
      lines_.push_back({std::string(line), stream == 1});
    }
    unsplit_[stream].erase(0, unsplit_[stream].size() - rest.size());
  }
}

// The end of its pipes says nothing: a process that it started may hold them for ever.
void Process::collect(std::chrono::milliseconds patience) {
  end_ = native_->end();
  if (!end_) {
    native_->read(unsplit_, patience);
  } else {
    for (int reads = 0; reads < 64 && native_->read(unsplit_, {});) ++reads;
  }
  split_lines();
}

std::optional<OutputLine> Process::next_line(std::chrono::milliseconds patience) {
  using std::chrono::milliseconds;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (lines_.empty() && !end_) {
    const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
    collect(std::clamp(left, milliseconds(0), milliseconds(10)));
    if (left.count() <= 0) break;
  }
  if (lines_.empty()) return std::nullopt;
  OutputLine line = std::move(lines_.front());
  lines_.pop_front();
  return line;
}

Status run_tool(const ProcessOptions& options, const Reporter& reporter,
                const std::function<void(const std::string& line)>& on_line) {
  Result<Process> process = Process::start(options);
  if (!process) return process.error();
  for (;;) {
    if (Status wanted = reporter.go_on(); !wanted) return wanted;
    if (const auto line = process->next_line(std::chrono::milliseconds(20))) on_line(line->text);
    if (const std::optional<ProcessEnd> end = process->end()) {
      if (end->succeeded()) return {};
      return Error{options.command[0] + " ended with " + end->text()};
    }
  }
}

std::string find_program(std::string_view name) {
#ifdef _WIN32
  constexpr char separator = ';';
  const std::string file = std::string(name) + ".exe";
#else
  constexpr char separator = ':';
  const std::string file(name);
#endif
  for (const std::string& folder : split(wire::environment_variable("PATH"), separator)) {
    const fs::path candidate = native_path(folder) / native_path(file);
    if (candidate.is_absolute() && is_file(candidate)) return utf8_path(candidate);
  }
  return {};
}

}  // namespace vitrine::project
