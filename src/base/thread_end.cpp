#include "base/thread_end.hpp"

#include <atomic>
#include <cstdlib>
#include <thread>

namespace vitrine::detail {
namespace {

// exit() destroys the calling thread's own objects before any static one, except under MinGW.
#if defined(__MINGW32__)
constexpr bool statics_end_first = true;
#else
constexpr bool statics_end_first = false;
#endif

// Not thread_local, whose memory some systems free before a destructor would read it.
std::atomic<std::thread::id> ending_thread;
std::atomic<bool> exit_was_called{false};
std::atomic<bool> has_new_world{false};

// Every thread that uses a World has one, so for the same reason it holds no data.
struct ThreadEndWatch {
  ThreadEndWatch() {
    // An earlier thread may have had the same id.
    std::thread::id own = std::this_thread::get_id();
    ending_thread.compare_exchange_strong(own, {});
  }
  ~ThreadEndWatch() { ending_thread = std::this_thread::get_id(); }
};

void watch_this_thread() { static thread_local const ThreadEndWatch watch; }

}  // namespace

void watch_new_world() {
  watch_this_thread();
  has_new_world = true;
}

void watch_for_thread_end() {
  watch_this_thread();
  if (statics_end_first && has_new_world.exchange(false)) watch_for_exit();
}

bool thread_is_ending() { return ending_thread == std::this_thread::get_id(); }

// Frames may still run after this thread's objects have gone, as in the destructor of a static.
std::weak_ptr<const void> this_threads_life() {
  static thread_local bool over = false;
  struct Life {
    std::shared_ptr<const void> token = std::make_shared<char>();
    ~Life() { over = true; }
  };
  if (over) return {};
  static thread_local const Life life;
  return life.token;
}

// A handler runs before the destructors of older statics only, so each object needs its own. None
// can be taken back, hence the limit; statics are among the first objects that a program makes.
void watch_for_exit() {
  constexpr int most_handlers = 1024;
  static std::atomic<int> handlers{0};
  if (handlers >= most_handlers) return;
  ++handlers;
  std::atexit([] {
    exit_was_called = true;
    if (statics_end_first) ending_thread = std::this_thread::get_id();
  });
}

bool process_is_exiting() { return exit_was_called; }

}  // namespace vitrine::detail
