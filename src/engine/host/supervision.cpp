#include "engine/host/supervision.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <condition_variable>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <locale>
#include <mutex>
#include <sstream>

#include "game/wire/host_words.hpp"
#include "game/wire/process.hpp"

namespace vitrine::host {

namespace words = wire::host_words;

namespace {

// How long the game's thread has been ready to run, with no processor for it. Only Linux tells.
double seconds_kept_from_running() {
  std::uint64_t nanoseconds = 0;
#if defined(__linux__)
  const int file = ::open("/proc/self/schedstat", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  char text[80];
  const char* const end = text + std::max<ssize_t>(::read(file, text, sizeof text), 0);
  ::close(file);
  const char* const space = std::find(static_cast<const char*>(text), end, ' ');
  if (space != end) std::from_chars(space + 1, end, nanoseconds);
#endif
  return static_cast<double>(nanoseconds) / 1e9;
}

}  // namespace

// It reads and writes past stdio, whose locks a game that hangs may hold.
struct Supervision::Shared {
  void report(std::string_view word, std::string_view rest) const {
    std::string line = std::string(words::report_mark) + words::line(word, rest);
    std::replace(line.begin(), line.end(), '\n', ' ');
    line += '\n';
    [[maybe_unused]] const auto written =
        ::write(reports, line.data(), static_cast<unsigned>(line.size()));
  }

  [[noreturn]] void read_orders() {
    for (std::string line;;) {
      char letter = 0;
      const auto count = ::read(0, &letter, 1);
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) std::_Exit(1);
      if (letter != '\n') {
        line += letter;
        continue;
      }
      auto [word, rest] = words::split(std::exchange(line, {}));
      const std::lock_guard lock(mutex);
      orders.push_back({std::move(word), std::move(rest)});
      order_came.notify_one();
    }
  }

  // It counts its own ticks and not the clock's, so that a debugger's stop is no hang. Nor is the
  // time that other programs had the processor. Waiting for a lock does count.
  [[noreturn]] void watch() {
    constexpr std::chrono::duration<double> tick{0.05};
    for (double kept_waiting = seconds_kept_from_running();;) {
      std::this_thread::sleep_for(tick);
      const double before = std::exchange(kept_waiting, seconds_kept_from_running());
      const std::lock_guard lock(mutex);
      waited = std::max(0.0, waited + tick.count() - std::max(0.0, kept_waiting - before));
      if (probe != nullptr && probe->holds_game()) waited = 0;
      if (limit <= 0 || waited <= limit || std::exchange(hung, true)) continue;
      std::ostringstream seconds;
      seconds.imbue(std::locale::classic());
      seconds << limit;
      report(words::hung, seconds.str());
    }
  }

  int reports = 1;
  std::mutex mutex;
  std::condition_variable order_came;
  std::deque<Order> orders;
  const Probe* probe = nullptr;
  double limit = 0;
  double waited = 0;
  bool hung = false;
};

Supervision::Supervision(std::FILE* reports) : shared_(std::make_shared<Shared>()) {
  shared_->reports = fileno(reports);
  wire::start_background_thread("host orders", [all = shared_] { all->read_orders(); }).detach();
  wire::start_background_thread("host watchdog", [all = shared_] { all->watch(); }).detach();
}

void Supervision::report(std::string_view word, std::string_view rest) const {
  shared_->report(word, rest);
}

std::optional<Order> Supervision::next_order() const {
  const std::lock_guard lock(shared_->mutex);
  if (shared_->orders.empty()) return std::nullopt;
  Order order = std::move(shared_->orders.front());
  shared_->orders.pop_front();
  return order;
}

Order Supervision::wait_for_order() const {
  expect_progress_within(0);
  std::unique_lock lock(shared_->mutex);
  shared_->order_came.wait(lock, [&] { return !shared_->orders.empty(); });
  Order order = std::move(shared_->orders.front());
  shared_->orders.pop_front();
  return order;
}

void Supervision::expect_progress_within(double seconds) const {
  const std::lock_guard lock(shared_->mutex);
  shared_->limit = seconds;
  shared_->waited = 0;
  if (std::exchange(shared_->hung, false)) report(words::recovered);
}

void Supervision::excuse(const Probe* probe) const {
  const std::lock_guard lock(shared_->mutex);
  shared_->probe = probe;
}

}  // namespace vitrine::host
