#include <vitrine/engine/log.hpp>

#include <cstdio>
#include <deque>
#include <mutex>
#include <optional>
#include <unordered_set>

#include "base/guards.hpp"

namespace vitrine {
namespace {

std::string log_line(const LogMessage& message, bool with_level) {
  std::string line = message.source == LogSource::engine ? "[engine] "
                     : message.source == LogSource::lua  ? "[lua] "
                                                         : "[game] ";
  if (!message.file.empty()) {
    line += message.file + (message.line > 0 ? ":" + std::to_string(message.line) : "") + ": ";
  }
  if (with_level && message.level == LogLevel::warning) line += "warning: ";
  if (with_level && message.level == LogLevel::error) line += "error: ";
  return line + message.text;
}

}  // namespace

struct Log::Shared {
  std::recursive_mutex mutex;  // A listener may write.
  std::optional<LogLevel> printed = LogLevel::info;
  std::deque<std::function<void(const LogMessage&)>> listeners;
  std::unordered_set<std::string> said;
  bool telling = false;
};

std::string to_string(const LogMessage& message) { return log_line(message, true); }

Log::Log() : shared_(std::make_shared<Shared>()) {}

void Log::write(const LogMessage& message) const {
  const std::scoped_lock lock{shared_->mutex};
  log(message.level, log_line(message, false));
  if (shared_->printed && message.level >= *shared_->printed) {
    const std::string line = to_string(message) + "\n";
    std::fwrite(line.data(), 1, line.size(), stderr);
  }
  if (shared_->telling) return;
  const detail::ScopedValue telling(shared_->telling, true);
  for (std::size_t i = 0; i < shared_->listeners.size(); ++i) shared_->listeners[i](message);
}

void Log::write_once(const LogMessage& message) const {
  constexpr std::size_t most_remembered = 10'000;
  const std::scoped_lock lock{shared_->mutex};
  if (shared_->said.size() == most_remembered) shared_->said.clear();
  if (shared_->said.insert(to_string(message)).second) write(message);
}

void Log::listen(std::function<void(const LogMessage&)> listener) {
  const std::scoped_lock lock{shared_->mutex};
  shared_->listeners.push_back(std::move(listener));
}

void Log::print_from(LogLevel level) {
  const std::scoped_lock lock{shared_->mutex};
  shared_->printed = level;
}

void Log::print_nothing() {
  const std::scoped_lock lock{shared_->mutex};
  shared_->printed.reset();
}

}  // namespace vitrine
