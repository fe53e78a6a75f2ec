#include "game/probe/log_book.hpp"

#include <chrono>
#include <deque>
#include <mutex>
#include <string>

#include "base/assert.hpp"

namespace vitrine {
namespace {

constexpr std::size_t kept_log_lines = 1000;
constexpr std::size_t max_log_line = 4000;  // so that all of them fit one message

struct LogBook {
  std::mutex mutex;
  std::deque<wire::LogLine> lines;
  std::uint64_t first = 0;  // the number of lines.front()
  std::vector<wire::Waker*> sleepers;
};

// Never destroyed, since static objects may log, or hold a Probe, until the very end.
LogBook& log_book() {
  static LogBook& book = *new LogBook;
  return book;
}

}  // namespace

void log(LogLevel level, std::string_view text) {
  wire::LogLine line{probing::unix_time_us(), level, std::string(text.substr(0, max_log_line))};
  if (text.size() > max_log_line) line.text += " [cut off]";

  LogBook& book = log_book();
  const std::lock_guard lock(book.mutex);
  book.lines.push_back(std::move(line));
  if (book.lines.size() > kept_log_lines) {
    book.lines.pop_front();
    ++book.first;
  }
  for (wire::Waker* sleeper : book.sleepers) sleeper->wake();
  book.sleepers.clear();
}

namespace probing {

std::int64_t unix_time_us() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

LogReader::~LogReader() {
  LogBook& book = log_book();
  const std::lock_guard lock(book.mutex);
  std::erase(book.sleepers, &waker_);
}

std::vector<wire::LogLine> LogReader::read() {
  LogBook& book = log_book();
  const std::lock_guard lock(book.mutex);
  std::vector<wire::LogLine> lines;
  if (next_ < book.first) {
    lines.push_back({book.lines.front().unix_time_us, LogLevel::warning,
                     std::to_string(book.first - next_) + " earlier lines were not kept"});
    next_ = book.first;
  }
  VITRINE_ASSERT(next_ <= book.first + book.lines.size(), "no reader is ahead of the log");
  lines.insert(lines.end(), book.lines.begin() + static_cast<std::ptrdiff_t>(next_ - book.first),
               book.lines.end());
  next_ = book.first + book.lines.size();
  std::erase(book.sleepers, &waker_);
  if (lines.empty()) book.sleepers.push_back(&waker_);
  return lines;
}

}  // namespace probing
}  // namespace vitrine
