#include "project/build/process.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <deque>

#include "game/wire/process.hpp"
#include "project/build/files.hpp"
#include "project/build/native_process.hpp"

namespace vitrine::project {

struct Process::State {
  // Output with no line breaks is handed out in pieces of about this size.
  static constexpr std::size_t longest_line = std::size_t{1} << 20;

  void split_lines(bool to_the_end) {
    for (std::size_t stream = 0; stream < unsplit.size(); ++stream) {
      std::string_view rest = unsplit[stream];
      while (!rest.empty()) {
        const std::size_t size = rest.find('\n');
        if (size == std::string_view::npos && !to_the_end && rest.size() < longest_line) break;
        std::string_view line = rest.substr(0, size);
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        if (line.ends_with('\r')) line.remove_suffix(1);
        lines.push_back({std::string(line), stream == 1});
      }
      unsplit[stream].erase(0, unsplit[stream].size() - rest.size());
    }
  }

  // The end of its pipes says nothing: a process that it started may hold them for ever.
  void collect(std::chrono::milliseconds patience) {
    const std::optional<ProcessEnd> ended = native->end();
    if (!ended) {
      native->read(unsplit, patience);
    } else {
      for (int reads = 0; reads < 64 && native->read(unsplit, {});) ++reads;
    }
    split_lines(ended.has_value());
    end = ended;
  }

  std::unique_ptr<NativeProcess> native;
  NativeProcess::Output unsplit;
  std::deque<OutputLine> lines;
  std::optional<ProcessEnd> end;
};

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
  auto state = std::make_unique<State>();
  state->native = std::move(*native);
  return Process(std::move(state));
}

Process::Process(std::unique_ptr<State> state) : state_(std::move(state)) {}
Process::Process(Process&& other) noexcept = default;
Process& Process::operator=(Process&& other) noexcept = default;
Process::~Process() = default;

std::uint64_t Process::id() const { return state_->native->id(); }

std::optional<OutputLine> Process::next_line(std::chrono::milliseconds patience) {
  using std::chrono::milliseconds;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (state_->lines.empty() && !state_->end) {
    const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
    state_->collect(std::clamp(left, milliseconds(0), milliseconds(10)));
    if (left.count() <= 0) break;
  }
  if (state_->lines.empty()) return std::nullopt;
  OutputLine line = std::move(state_->lines.front());
  state_->lines.pop_front();
  return line;
}

std::optional<ProcessEnd> Process::end() const {
  return state_->lines.empty() ? state_->end : std::nullopt;
}

void Process::kill() {
  state_->native->kill();
  if (!state_->end) state_->collect({});
}

std::string find_program(std::string_view name) {
#ifdef _WIN32
  constexpr char separator = ';';
  const std::string file = std::string(name) + ".exe";
#else
  constexpr char separator = ':';
  const std::string file(name);
#endif
  const std::string path = wire::environment_variable("PATH");
  for (std::size_t start = 0; start < path.size();) {
    const std::size_t end = std::min(path.find(separator, start), path.size());
    const fs::path candidate = native_path(path.substr(start, end - start)) / native_path(file);
    if (candidate.is_absolute() && is_file(candidate)) return utf8_path(candidate);
    start = end + 1;
  }
  return {};
}

}  // namespace vitrine::project
