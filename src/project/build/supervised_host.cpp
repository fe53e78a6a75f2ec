#include "project/build/supervised_host.hpp"

#include "game/wire/host_words.hpp"

namespace vitrine::project {

void SupervisedHost::order(std::string_view word, std::string_view rest) {
  process_.write_line(wire::host_words::line(word, rest));
}

void SupervisedHost::listen(std::chrono::milliseconds patience) {
  // A game that prints without end must not keep its supervisor from everything else.
  constexpr int most_lines = 2000;
  for (int count = 0; count < most_lines; ++count) {
    std::optional<OutputLine> line = process_.next_line(std::exchange(patience, {}));
    if (!line) return;
    const std::size_t mark = line->text.find(wire::host_words::report_mark);
    if (mark != std::string::npos) {
      auto [word, rest] = wire::host_words::split(
          std::string_view(line->text).substr(mark + wire::host_words::report_mark.size()));
      if (word == wire::host_words::recovered) take(wire::host_words::hung);
      reports_[word] = std::move(rest);
      line->text.erase(mark);
    }
    if (mark != 0 && on_output_) on_output_(*line);
  }
}

std::optional<std::string> SupervisedHost::take(std::string_view word) {
  const auto found = reports_.find(word);
  if (found == reports_.end()) return std::nullopt;
  return std::move(reports_.extract(found).mapped());
}

void SupervisedHost::dismiss(std::string_view word, std::chrono::milliseconds patience) {
  order(word);
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!end()) {
    if (std::chrono::steady_clock::now() > deadline) process_.kill();
    listen(std::chrono::milliseconds(2));
  }
}

bool SupervisedHost::hangs() const { return reports_.contains(wire::host_words::hung); }

bool SupervisedHost::finished() const {
  const std::optional<ProcessEnd> ended = end();
  return ended && (ended->succeeded() || reports_.contains(wire::host_words::finished));
}

std::string SupervisedHost::trouble() const {
  if (const std::optional<ProcessEnd> ended = end()) {
    const bool crashed = ended->signal != 0 || ended->status < 0;
    return (crashed ? "crashed (" : "stopped (") + ended->text() + ")";
  }
  const auto hung = reports_.find(wire::host_words::hung);
  return hung == reports_.end() ? "" : "hung (no frame for " + hung->second + " s)";
}

}  // namespace vitrine::project
