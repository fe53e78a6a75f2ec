#include "game/probe/crash_handlers.hpp"

#include "base/stack_room.hpp"
#include "game/recording/frame.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>

#if defined(_WIN32)
#include <windows.h>
#else
#include <unistd.h>
#endif
#if defined(__APPLE__)
#include <sys/sysctl.h>
#endif

namespace vitrine::probing {
namespace {

CrashHandler on_crash = nullptr;
std::terminate_handler previous_terminate = nullptr;

// A terminate handler of the game's may leave without a signal.
[[noreturn]] void on_terminate() {
  std::array<char, 1024> cause{"std::terminate was called"};
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    std::snprintf(cause.data(), cause.size(), "an exception was not caught: %s", error.what());
  } catch (...) {
    cause = {"an exception was not caught"};
  }
#endif
  on_crash(SIGABRT, cause.data());
  if (previous_terminate != nullptr) previous_terminate();
  std::abort();
}

#if defined(_WIN32)

LPTOP_LEVEL_EXCEPTION_FILTER previous_filter = nullptr;
void (*previous_abort)(int) = SIG_DFL;

// The signal that the same fault raises elsewhere, or 0.
int signal_of(DWORD exception) {
  constexpr DWORD thrown_by_gcc = 0x20474343;
  constexpr DWORD thrown_by_msvc = 0xE06D7363;
  if (exception == EXCEPTION_STACK_OVERFLOW) return 0;  // on_first_sight has it.
  if (exception == thrown_by_gcc) return 0;             // std::terminate follows, and it aborts.
  if (exception == thrown_by_msvc) return SIGABRT;
  if (exception == EXCEPTION_BREAKPOINT) return recording::Crash::trap;
  if (exception == EXCEPTION_ILLEGAL_INSTRUCTION || exception == EXCEPTION_PRIV_INSTRUCTION) {
    return SIGILL;
  }
  const bool is_arithmetic =
      exception >= EXCEPTION_FLT_DENORMAL_OPERAND && exception <= EXCEPTION_INT_OVERFLOW;
  return is_arithmetic ? SIGFPE : SIGSEGV;
}

LONG WINAPI on_exception(EXCEPTION_POINTERS* exception) {
  const int signal = signal_of(exception->ExceptionRecord->ExceptionCode);
  if (signal != 0) on_crash(signal, {});
  return previous_filter ? previous_filter(exception) : EXCEPTION_CONTINUE_SEARCH;
}

// What is left of a stack may not even reach the filter above, so another thread writes at once.
LONG WINAPI on_first_sight(EXCEPTION_POINTERS* exception) {
  if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW) {
    const auto write = [](void*) -> DWORD { return on_crash(SIGSEGV, {}), 0; };
    if (HANDLE thread = CreateThread(nullptr, 0, write, nullptr, 0, nullptr)) {
      WaitForSingleObject(thread, 30'000);
      CloseHandle(thread);
    }
  }
  return EXCEPTION_CONTINUE_SEARCH;
}

void on_abort(int signal) {
  on_crash(signal, {});
  std::signal(signal, previous_abort);
  std::raise(signal);
}

void install_signal_handlers() {
  // A DLL that holds the handlers must stay as long as they do.
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<LPCWSTR>(&previous_filter), &module);
  AddVectoredExceptionHandler(1, on_first_sight);
  previous_filter = SetUnhandledExceptionFilter(on_exception);
  previous_abort = std::signal(SIGABRT, on_abort);
}

#else

// All whose default is a core dump. A debugger takes its own traps before any handler sees them.
constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGFPE,  SIGILL,  SIGABRT,
                                   SIGTRAP, SIGSYS, SIGQUIT, SIGXCPU, SIGXFSZ};
std::atomic<int> own_traps{0};
std::array<struct sigaction, fatal_signals.size()> previous_actions{};

// A game that has seen to one of the milder signals means to live through it.
bool ends_the_game(int signal, const struct sigaction& action) {
  if (signal == SIGTRAP) return action.sa_handler != SIG_IGN;
  const bool mild = signal == SIGSYS || signal == SIGQUIT || signal == SIGXCPU || signal == SIGXFSZ;
  return !mild || action.sa_handler == SIG_DFL;
}

void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  // A tracer that is no debugger, such as strace, passes a breakpoint's trap on.
  if (signal == SIGTRAP && own_traps != 0) return;
  const int saved_errno = errno;
  on_crash(signal, {});
  errno = saved_errno;
  const auto place = std::find(fatal_signals.begin(), fatal_signals.end(), signal);
  const struct sigaction& previous =
      previous_actions[static_cast<std::size_t>(place - fatal_signals.begin())];
  const bool is_function = previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN;
  if (!is_function || (static_cast<unsigned>(previous.sa_flags) & SA_RESETHAND) != 0) {
    // It stays blocked until this returns.
    sigaction(signal, &previous, nullptr);
    raise(signal);
  } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(signal, info, context);
  } else {
    previous.sa_handler(signal);
  }
}

void install_signal_handlers() {
  struct sigaction action {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigemptyset(&action.sa_mask);
  for (const int signal : fatal_signals) sigaddset(&action.sa_mask, signal);
  for (std::size_t i = 0; i < fatal_signals.size(); ++i) {
    sigaction(fatal_signals[i], nullptr, &previous_actions[i]);
    if (ends_the_game(fatal_signals[i], previous_actions[i])) {
      sigaction(fatal_signals[i], &action, nullptr);
    }
  }
}

#endif

bool debugger_is_attached() {
#if defined(_WIN32)
  return IsDebuggerPresent() != 0;
#elif defined(__APPLE__)
  int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, getpid()};
  kinfo_proc info{};
  std::size_t size = sizeof info;
  return sysctl(name, 4, &info, &size, nullptr, 0) == 0 && (info.kp_proc.p_flag & P_TRACED) != 0;
#else
  std::FILE* status = std::fopen("/proc/self/status", "re");
  if (status == nullptr) return false;
  constexpr std::string_view label = "TracerPid:\t";
  bool attached = false;
  for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), status) != nullptr;) {
    if (std::string_view(line.data()).starts_with(label)) attached = line[label.size()] != '0';
  }
  std::fclose(status);
  return attached;
#endif
}

}  // namespace

void install_crash_handlers(CrashHandler handler) {
  on_crash = handler;
  install_signal_handlers();
  previous_terminate = std::set_terminate(on_terminate);
}

void prepare_for_stack_overflow() { static thread_local const detail::StackRoom room; }

void trap_into_debugger() {
  if (!debugger_is_attached()) return;
#if defined(_WIN32)
  DebugBreak();
#else
  ++own_traps;
  raise(SIGTRAP);
  --own_traps;
#endif
}

}  // namespace vitrine::probing
