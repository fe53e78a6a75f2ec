// The interruption is SIGURG, which programs ignore by default and debuggers pass on in silence.
#include "engine/script/running_thread.hpp"

#include <pthread.h>
#if defined(__APPLE__)
#include <mach/mach.h>
#endif

#include <atomic>
#include <csignal>
#include <ctime>
#include <mutex>

namespace vitrine::script {
namespace {

constinit thread_local std::atomic<RunningThread::Interruption*> own_interruption = nullptr;
struct sigaction handler_before_ours {};

void on_urgent_signal(int signal, siginfo_t* info, void* context) {
  if (RunningThread::Interruption* interruption = own_interruption.load())
    interruption->interrupt();
  const struct sigaction& before = handler_before_ours;
  if (before.sa_handler == SIG_DFL || before.sa_handler == SIG_IGN) return;
  (before.sa_flags & SA_SIGINFO) != 0 ? before.sa_sigaction(signal, info, context)
                                      : before.sa_handler(signal);
}

// Only once a script has hung, so that no other program has its signals touched.
void install_handler() {
  static std::mutex mutex;
  const std::lock_guard lock{mutex};
  struct sigaction action {};
  sigaction(SIGURG, nullptr, &action);
  if (action.sa_sigaction == &on_urgent_signal) return;
  handler_before_ours = action;
  action = {};
  action.sa_sigaction = &on_urgent_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGURG, &action, nullptr);
}

}  // namespace

struct RunningThread::State {
  State() {
    sigset_t urgent;
    sigemptyset(&urgent);
    sigaddset(&urgent, SIGURG);
    pthread_sigmask(SIG_UNBLOCK, &urgent, nullptr);
  }

  pthread_t thread = pthread_self();
};

RunningThread RunningThread::current() {
  static thread_local State state;
  return RunningThread{&state};
}

RunningThread::Interruption* RunningThread::on_interrupt(Interruption* interruption) {
  Interruption* const before = own_interruption.load(std::memory_order_relaxed);
  own_interruption.store(interruption, std::memory_order_release);
  return before;
}

double RunningThread::processor_seconds() const {
#if defined(__APPLE__)
  thread_basic_info_data_t info{};
  mach_msg_type_number_t count = THREAD_BASIC_INFO_COUNT;
  thread_info(pthread_mach_thread_np(state_->thread), THREAD_BASIC_INFO,
              reinterpret_cast<thread_info_t>(&info), &count);
  return info.user_time.seconds + info.system_time.seconds +
         (info.user_time.microseconds + info.system_time.microseconds) / 1e6;
#else
  clockid_t clock = CLOCK_MONOTONIC;
  pthread_getcpuclockid(state_->thread, &clock);
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
#endif
}

void RunningThread::interrupt() const {
  install_handler();
  pthread_kill(state_->thread, SIGURG);
}

}  // namespace vitrine::script
