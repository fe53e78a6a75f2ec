#include "wire/process.hpp"

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#else
#include <pthread.h>
#include <unistd.h>
#include <cerrno>
#include <csignal>
#endif

#include <array>
#include <cstdlib>

namespace vitrine::wire {

#ifdef _WIN32

std::uint64_t process_id() { return GetCurrentProcessId(); }

std::string program_name() {
  std::array<wchar_t, 1024> wide{};
  GetModuleFileNameW(nullptr, wide.data(), static_cast<DWORD>(wide.size() - 1));
  std::array<char, 4096> utf8{};
  WideCharToMultiByte(CP_UTF8, 0, wide.data(), -1, utf8.data(), static_cast<int>(utf8.size() - 1),
                      nullptr, nullptr);
  std::string name = utf8.data();
  name.erase(0, name.find_last_of("\\/") + 1);
  return name.substr(0, name.rfind('.'));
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
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigdelset(&blocked, fault);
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

#endif

std::string environment_variable(const char* name) {
#ifdef _MSC_VER
#pragma warning(suppress : 4996)  // The value is copied at once.
#endif
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace vitrine::wire
