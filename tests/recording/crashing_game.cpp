// crashing_game FILE HOW: dies in the system "explode", in its sixth frame.
// With HOW "debugged" it lives on instead, with its parent as its debugger.
#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

#include <csignal>
#include <cstdlib>
#include <string>

#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <unistd.h>

struct Fuse {
  int burnt = 0;
};

namespace {

std::string how;

int recurse(const volatile char* outer) {
  volatile char frame[1024] = {*outer};
  return how.empty() ? 0 : recurse(frame) + frame[0];
}

void explode(Fuse& fuse) {
  if (fuse.burnt < 6) return;
  if (how == "abort") std::abort();
  if (how == "overflow") recurse("");
  void* forbidden = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *static_cast<volatile int*>(forbidden) = 1;
}

int play_under_debugger() {
#if defined(__linux__)
  if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) return 77;
#endif
  vitrine::World world;
  const vitrine::Probe probe{world};
  world.spawn(Fuse{});
  vitrine::Schedule schedule;
  schedule.add("burn", [](Fuse& fuse) { ++fuse.burnt; });
  while (usleep(1000) == 0) schedule.run(world, 0.01);
  return 1;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  how = arguments[2];
  if (how == "debugged") return play_under_debugger();
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  // A sanitizer's handler would turn the signal into an exit status.
  std::signal(SIGSEGV, SIG_DFL);
  if (how == "handled") std::signal(SIGSEGV, [](int) { _exit(42); });

  vitrine::World world;
  const vitrine::Probe probe{world, {.address = "off", .recorder = {.crash_file = arguments[1]}}};
  world.spawn(Fuse{});
  vitrine::Schedule schedule;
  schedule.add("burn", [](Fuse& fuse) { ++fuse.burnt; });
  schedule.add("explode", [](Fuse& fuse) { explode(fuse); });
  for (int frame = 0; frame < 10; ++frame) schedule.run(world, 0.01);
}
