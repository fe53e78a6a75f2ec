#include "ecs/thread_end.hpp"

#include <atomic>
#include <thread>

namespace vitrine::detail::inline ecs {
namespace {

// Not thread_local, whose memory some systems free before it would be read.
std::atomic<std::thread::id> ending_thread;

// exit() destroys the calling thread's own objects before any static one.
struct ThreadEndWatch {
  ThreadEndWatch() {
    // An earlier thread may have had the same id.
    std::thread::id own = std::this_thread::get_id();
    ending_thread.compare_exchange_strong(own, {});
  }
  ~ThreadEndWatch() { ending_thread = std::this_thread::get_id(); }
};

}  // namespace

void watch_for_thread_end() { static thread_local const ThreadEndWatch watch; }

bool thread_is_ending() { return ending_thread == std::this_thread::get_id(); }

}  // namespace vitrine::detail::inline ecs
