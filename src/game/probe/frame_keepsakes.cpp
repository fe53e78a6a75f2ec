#include "game/probe/frame_keepsakes.hpp"

#include "game/probe/guarded.hpp"
#include "game/recording/frame_codec.hpp"

#include <algorithm>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace vitrine::probing {
namespace {

constexpr std::size_t frames_between_weighings = 16;
// Weighing walks the allocator's lists. It gets this small a share of the game's time.
constexpr int weighing_share = 200;
// Where the heap cannot be weighed, no more frames than this hold memory that is not counted.
constexpr std::size_t most_unweighed_frames = 600;
constexpr std::size_t bytes_to_list_a_frame = 256;

// 0 if the allocator does not say.
std::size_t heap_in_use() {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks == 0 ? 0 : heap.uordblks + heap.hblkhd;
#else
  return 0;
#endif
}

std::uint64_t oldest_serial(const recording::Ring& ring) {
  recording::Ring::Bookmark bookmark;
  while (const std::optional<recording::Record> record = ring.next(bookmark)) {
    if (const auto serial = recording::serial_of(*record)) return *serial;
  }
  return 0;
}

}  // namespace

// What a std::function or a private member owns shows only in how much the heap grows.
Keepsake FrameKeepsakes::take() {
  using SteadyClock = std::chrono::steady_clock;
  const bool is_due = !frames_.empty() && frames_.back().keepsake.may_own_more &&
                      (weighings_ < uncounted_.size() ||
                       (frames_to_weighing_ == 0 && SteadyClock::now() >= next_weighing_));
  frames_to_weighing_ -= std::min<std::size_t>(frames_to_weighing_, 1);
  const std::size_t before = is_due ? heap_in_use() : 0;
  Keepsake keepsake = world_.keepsake();
  if (before != 0) {
    const SteadyClock::time_point start = SteadyClock::now();
    const std::size_t counted = before + keepsake.bytes;
    uncounted_[weighings_++ % uncounted_.size()] = std::max(heap_in_use(), counted) - counted;
    next_weighing_ = start + (SteadyClock::now() - start) * weighing_share;
    frames_to_weighing_ = frames_between_weighings;
  }
  // The median, since another thread may have taken or freed memory meanwhile.
  auto sorted = uncounted_;
  std::ranges::sort(sorted);
  if (keepsake.may_own_more) keepsake.bytes += sorted[sorted.size() / 2];
  keepsake.bytes += bytes_to_list_a_frame;
  return keepsake;
}

void FrameKeepsakes::add(std::uint64_t serial, std::uint64_t number) {
  std::optional<Keepsake> keepsake = guarded([&] { return std::optional(take()); },
                                             [](const std::string&) { return std::nullopt; });
  if (keepsake && !keepsake->values) return;
  // If a copy has thrown, the frame is listed without values.
  frames_.push_back({serial, number, std::move(keepsake).value_or(Keepsake{})});
  bytes_ += frames_.back().keepsake.bytes;

  const bool is_unweighed = frames_.back().keepsake.may_own_more && weighings_ == 0;
  const std::size_t most = is_unweighed ? most_unweighed_frames : recording::Ring::max_records;
  const std::uint64_t oldest = oldest_serial(ring_);
  while (frames_.size() > 1 &&
         (bytes_ > memory_ / 2 || frames_.size() > most || frames_.front().serial < oldest))
    drop_oldest();
  ring_.set_memory(memory_ - std::min(bytes_, memory_ / 2));
}

void FrameKeepsakes::drop_oldest() {
  last_dropped_ = frames_.front().serial;
  if (first_dropped_ == 0) first_dropped_ = last_dropped_;
  bytes_ -= frames_.front().keepsake.bytes;
  frames_.pop_front();
}

Result<Keepsake> FrameKeepsakes::find(std::uint64_t serial) const {
  if (first_dropped_ != 0 && first_dropped_ <= serial && serial <= last_dropped_) {
    return Error{
        "the game no longer has its copies of that frame's values; they go back to frame " +
        std::to_string(frames_.front().number) + ", and RecorderOptions::memory sets how far"};
  }
  const auto frame = std::ranges::lower_bound(frames_, serial, {}, &Frame::serial);
  if (frame == frames_.end() || frame->serial != serial) return Keepsake{};
  if (!frame->keepsake.values) return Error{"copying that frame's values threw an exception"};
  return frame->keepsake;
}

void FrameKeepsakes::clear() {
  frames_.clear();
  bytes_ = 0;
  first_dropped_ = last_dropped_ = 0;
  ring_.set_memory(memory_);
}

}  // namespace vitrine::probing
