#pragma once

#include "game/recording/frame_encoder.hpp"
#include "game/recording/ring.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

namespace vitrine::probing {

// The thread that compares captured frames and puts them in the ring, so that the game need not.
// It starts with the first frame.
class Recorder {
 public:
  explicit Recorder(std::size_t memory) : memory_(memory) { ring_.set_memory(memory); }
  ~Recorder() { close(); }

  [[nodiscard]] recording::Ring& ring() { return ring_; }
  [[nodiscard]] const recording::Ring& ring() const { return ring_; }
  // Whether all that was added is in the ring, and how many frames are. Async-signal-safe.
  [[nodiscard]] bool idle() const { return unfinished_ == 0; }
  [[nodiscard]] std::size_t unfinished() const { return unfinished_; }
  [[nodiscard]] std::uint64_t finished() const { return finished_; }

  // The serial of the last frame that was added, in the ring or not; 0 after forget().
  [[nodiscard]] std::uint64_t last_serial() const { return last_serial_; }

  // If not, the next frame is to be a stand-in.
  [[nodiscard]] bool has_room() const;
  // A stand-in replaces one that is still waiting, so a gap never takes the newest frame.
  void add(recording::CapturedFrame frame);
  // For a last frame that could not be added, so that readers know of it. It takes no lock.
  void count_lost_frame() { ++last_serial_; }
  // Later frames are ignored. It takes no lock.
  void seal() { sealed_ = true; }
  // True once after memory has run out. Frames are then left out until one has a start.
  [[nodiscard]] bool wants_start() { return wants_start_.exchange(false); }
  // Empties the ring, after the frames that are waiting. The next frame needs a start.
  void forget();
  void wait_until_idle();
  // Finishes the frames that are waiting. The ring stays.
  void close();

 private:
  using Job = std::optional<recording::CapturedFrame>;

  void push(Job job);
  void run();
  [[nodiscard]] bool thread_is_here() const;
  [[nodiscard]] bool stand_in_waits() const;

  const std::size_t memory_;
  recording::Ring ring_;
  mutable std::mutex mutex_;
  std::condition_variable news_;
  std::deque<Job> jobs_;
  bool closed_ = false;
  std::atomic<bool> sealed_{false};
  std::atomic<std::uint64_t> last_serial_{0};
  std::atomic<bool> wants_start_{false};
  std::atomic<std::uint64_t> finished_{0};
  std::atomic<std::size_t> unfinished_{0};
  std::atomic<std::size_t> unfinished_bytes_{0};
  std::atomic<std::uint64_t> process_{0};
  std::thread thread_;
};

}  // namespace vitrine::probing
