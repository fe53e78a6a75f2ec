// crashing_game FILE HOW: dies in the system "explode", in its sixth frame.
// With HOW "debugged" it lives on instead, with its parent as its debugger.
#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <latch>
#include <string>
#include <thread>
#include <vector>

#if defined(_WIN32)
#include <windows.h>

#include <shellapi.h>

#include "base/paths.hpp"
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif
#if defined(__linux__)
#include <sys/ptrace.h>
#endif

struct Fuse {
  int burnt = 0;
};

namespace {

std::string how;

int recurse(const volatile char* outer) {
  volatile char frame[1024] = {*outer};
  return how.empty() ? 0 : recurse(frame) + frame[0];
}

#if defined(_WIN32)

void* forbidden_page() { return VirtualAlloc(nullptr, 1, MEM_RESERVE, PAGE_NOACCESS); }

void prepare_to_die() {
  SetErrorMode(SEM_NOGPFAULTERRORBOX);
#if defined(_MSC_VER)
  _set_abort_behavior(0, _WRITE_ABORT_MSG | _CALL_REPORTFAULT);
#endif
  if (how == "overflow") {
    // Wine runs out of stack itself after the last such handler, and then ends only the thread.
    AddVectoredExceptionHandler(0, [](EXCEPTION_POINTERS* exception) -> LONG {
      return TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    });
  }
  if (how != "handled") return;
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS*) -> LONG { std::_Exit(42); });
}

std::string first_argument(char**) {
  int count = 0;
  return vitrine::detail::utf8_path(CommandLineToArgvW(GetCommandLineW(), &count)[1]);
}

#else

void* forbidden_page() { return mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

void prepare_to_die() {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  // A sanitizer's handler would turn the signal into an exit status.
  std::signal(SIGSEGV, SIG_DFL);
  if (how == "handled") std::signal(SIGSEGV, [](int) { _exit(42); });
  // A shell's background job starts with it ignored.
  std::signal(SIGQUIT, how == "ignored" ? SIG_IGN : SIG_DFL);
}

std::string first_argument(char** arguments) { return arguments[1]; }

#endif

void explode(Fuse& fuse) {
  if (fuse.burnt < 6) return;
  if (how == "abort") std::abort();
  if (how == "overflow" || how == "overflow on a thread") recurse("");
  if (how == "overflow on a worker") {
    vitrine::ThreadPool pool{2};
    pool.run(
        2,
        [](void*, unsigned worker) {
          // The caller waits for ever, so that it cannot take the other job too.
          if (worker == 0) std::latch{1}.wait();
          recurse("");
        },
        nullptr);
  }
  if (how == "throw") std::vector<int>().at(0) = 1;
  if (how == "terminate") std::terminate();
#if !defined(_WIN32)
  if (how == "ignored") return void(std::raise(SIGQUIT));
  if (how.starts_with("signal ")) std::raise(std::stoi(how.substr(7)));
#endif
#if defined(__x86_64__) && defined(__GNUC__)
  if (how == "int3") __asm__ volatile("int3");
#endif
  *static_cast<volatile int*>(forbidden_page()) = 1;
}

int play_under_debugger(const std::string& file) {
#if defined(__linux__)
  if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) return 77;
#endif
  vitrine::World world;
  const vitrine::Probe probe{world, {.recorder = {.crash_file = file}}};
  world.spawn(Fuse{});
  vitrine::Schedule schedule;
  schedule.add("burn", [](Fuse& fuse) { ++fuse.burnt; });
  while (true) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    schedule.run(world, 0.01);
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  how = arguments[2];
  if (how == "debugged") return play_under_debugger(arguments[1]);
  prepare_to_die();
  if (how == "terminate") std::set_terminate([] { std::_Exit(43); });

  vitrine::World world;
  const vitrine::Probe probe{
      world, {.address = "off", .recorder = {.crash_file = first_argument(arguments)}}};
  world.spawn(Fuse{});
  vitrine::Schedule schedule;
  schedule.add("burn", [](Fuse& fuse) { ++fuse.burnt; });
  schedule.add("explode", [](Fuse& fuse) { explode(fuse); });
  const auto play = [&] {
    for (int frame = 0; frame < 10; ++frame) schedule.run(world, 0.01);
  };
  how == "overflow on a thread" ? std::thread(play).join() : play();
}
