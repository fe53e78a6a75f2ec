#include "game/probe/recorder.hpp"

#include "base/assert.hpp"
#include "game/probe/guarded.hpp"
#include "game/wire/process.hpp"

#include <utility>

namespace vitrine::probing {
namespace {

// Small frames may queue up in their hundreds, so that a short hiccup leaves no gap.
constexpr std::size_t most_waiting_bytes = std::size_t{64} << 20;
constexpr std::size_t least_waiting_frames = 2;

}  // namespace

bool Recorder::has_room() const {
  if (unfinished_ < least_waiting_frames || unfinished_bytes_ < most_waiting_bytes) return true;
  if (!thread_is_here()) return false;
  // A stand-in does not count, or a slow recorder would get nothing else.
  const std::lock_guard lock(mutex_);
  return stand_in_waits() && (unfinished_ - 1 < least_waiting_frames ||
                              unfinished_bytes_ - jobs_.back()->bytes < most_waiting_bytes);
}

bool Recorder::stand_in_waits() const {
  return !jobs_.empty() && jobs_.back() && jobs_.back()->stand_in;
}

// The child of a fork has none.
bool Recorder::thread_is_here() const { return process_ == wire::process_id(); }

void Recorder::add(recording::CapturedFrame frame) { push(std::move(frame)); }

void Recorder::forget() { push(std::nullopt); }

void Recorder::push(Job job) {
  if (sealed_ || (process_ != 0 && !thread_is_here())) return;
  Job replaced;  // freed without the lock
  std::unique_lock lock(mutex_);
  if (closed_) return;
  if (process_ == 0) {
    process_ = wire::process_id();
    thread_ = wire::start_background_thread("vitrine record", [this] { run(); });
  }
  const std::uint64_t serial = job ? job->summary.serial : 0;
  unfinished_bytes_ += job ? job->bytes : 0;
  if (job && job->stand_in && stand_in_waits()) {
    replaced = std::exchange(jobs_.back(), std::move(job));
    unfinished_bytes_ -= replaced->bytes;
  } else {
    ++unfinished_;
    jobs_.push_back(std::move(job));
  }
  last_serial_ = serial;
  lock.unlock();
  news_.notify_all();
}

void Recorder::run() {
  wire::never_preempt();
  std::optional<recording::FrameEncoder> encoder;
  std::unique_lock lock(mutex_);
  for (;;) {
    news_.wait(lock, [&] { return closed_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();

    if (job) {
      const std::size_t bytes = job->bytes;
      const auto encode = [&] {
        if (!encoder && job->start) encoder.emplace(ring_, memory_);
        return !encoder || encoder->add(std::move(*job));
      };
      if (!guarded(encode, [](const std::string&) { return false; })) {
        encoder.reset();
        wants_start_ = true;
      }
      job.reset();
      VITRINE_ASSERT(unfinished_ != 0 && bytes <= unfinished_bytes_, "a job was counted");
      unfinished_bytes_ -= bytes;
    } else {
      ring_.clear();
      encoder.reset();
    }

    lock.lock();
    ++finished_;
    if (--unfinished_ == 0) news_.notify_all();
  }
}

void Recorder::wait_until_idle() {
  if (!thread_is_here()) return;
  std::unique_lock lock(mutex_);
  news_.wait(lock, [&] { return idle(); });
}

void Recorder::close() {
  if (thread_.joinable() && !thread_is_here()) return thread_.detach();
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  news_.notify_all();
  if (thread_.joinable()) thread_.join();
}

}  // namespace vitrine::probing
