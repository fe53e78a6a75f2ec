#include "game/ecs/thread_end.hpp"

#include <atomic>
#include <cstdlib>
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

std::atomic<bool> has_new_world{false};

void watch_this_thread() { static thread_local const ThreadEndWatch watch; }

}  // namespace

void watch_new_world() {
  watch_this_thread();
  has_new_world = true;
}

void watch_for_thread_end() {
  watch_this_thread();
#if defined(__MINGW32__)
  // Its runtime destroys static objects first. A handler runs before those that are older than it.
  if (has_new_world.exchange(false))
    std::atexit([] { ending_thread = std::this_thread::get_id(); });
#endif
}

bool thread_is_ending() { return ending_thread == std::this_thread::get_id(); }

}  // namespace vitrine::detail::inline ecs
