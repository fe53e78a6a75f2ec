#pragma once

#include "game/probe/recorder.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace vitrine::probing {

// While it lives, a fatal signal writes the recorder's ring to a file, and then goes to the handler
// that was there before.
class CrashRecorder {
 public:
  // `last_steps` adds the unfinished frame, before a crash that is not a signal.
  CrashRecorder(Recorder& recorder, const std::string& path, std::function<void()> last_steps);
  ~CrashRecorder();

  void set_running(std::string_view system);
  void set_frame(std::uint64_t frame) { frame_.store(frame, std::memory_order_relaxed); }

  void add_last_steps() { last_steps_(); }
  // Async-signal-safe. `cause` is the message that explains the crash, or empty.
  void write(int signal, std::string_view cause);
  // The same for each CrashRecorder of the process.
  static void write_all(int signal, std::string_view cause);

 private:
  static constexpr std::size_t max_name_size = 256;

  bool write_records(int file, int signal, std::string_view cause);

  Recorder& recorder_;
  const std::string path_;
  const std::string temporary_;
  const std::function<void()> last_steps_;
  std::atomic<bool> cause_is_known_{false};
  std::atomic<std::uint64_t> frame_{0};
  std::atomic<std::size_t> name_size_{0};
  std::array<std::atomic<char>, max_name_size> name_{};
};

}  // namespace vitrine::probing
