#include "game/wire/process.hpp"

#include <vector>

#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#else
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
#include <cerrno>
#include <csignal>
#endif
#if defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

#include <array>
#include <cstdlib>

#include "base/paths.hpp"

namespace vitrine::wire {

#ifdef _WIN32

std::uint64_t process_id() { return GetCurrentProcessId(); }

std::string program_name() { return detail::utf8_path(detail::native_path(program_path()).stem()); }

// The narrow getenv would answer in the user's code page.
std::string environment_variable(const char* name) {
  const std::wstring wide_name = detail::native_path(name).native();
  std::wstring value(32768, L'\0');  // The longest that Windows allows.
  value.resize(GetEnvironmentVariableW(wide_name.c_str(), value.data(), 32768));
  return detail::utf8_path(value);
}

std::string host_name() { return environment_variable("COMPUTERNAME"); }

std::thread start_background_thread(const char*, std::function<void()> work) {
  return std::thread(std::move(work));
}

#else

std::uint64_t process_id() { return static_cast<std::uint64_t>(getpid()); }

std::string program_name() {
#if defined(__linux__) && !defined(__ANDROID__)
  return program_invocation_short_name;
#else
  return getprogname();
#endif
}

std::string host_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

std::thread start_background_thread(const char* name, std::function<void()> work) {
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  // Faults belong to the thread that made them, and a crash handler must still see them.
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS})
    sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  std::thread thread([name, work = std::move(work)] {
#if defined(__APPLE__)
    pthread_setname_np(name);
#elif defined(__linux__)
    pthread_setname_np(pthread_self(), name);
#endif
    work();
  });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return thread;
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

#endif

std::string program_path() {
#if defined(_WIN32)
  std::vector<wchar_t> name(32768);
  GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size() - 1));
#elif defined(__APPLE__)
  std::vector<char> name(4096);
  auto size = static_cast<std::uint32_t>(name.size());
  _NSGetExecutablePath(name.data(), &size);
#else
  const std::string name = "/proc/self/exe";
#endif
  std::error_code error;
  return detail::utf8_path(std::filesystem::canonical(name.data(), error));
}

void never_preempt() {
#if defined(__linux__)
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
#endif
}

}  // namespace vitrine::wire
