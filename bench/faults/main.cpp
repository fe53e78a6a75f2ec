// What a console's faults do to a game's frame time. The game and each console are processes of
// their own, forked from this one, which has no threads.
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "console/hub/hub.hpp"
#include "game/wire/socket.hpp"

namespace vitrine::bench {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr std::size_t entity_count = 100'000;
constexpr milliseconds frame_period{4};
constexpr std::size_t most_frames = 250;
constexpr std::size_t crowd = 199;

enum class Work : std::uint8_t { absent, watches, records, records_to_full_disk, wrong_token };
enum class Fault : std::uint8_t { none, stopped, killed, crowded };

struct Case {
  const char* name;
  Work work;
  Fault fault;
};

constexpr std::array cases{
    Case{"No console", Work::absent, Fault::none},
    Case{"No console, again", Work::absent, Fault::none},
    Case{"A wrong token", Work::wrong_token, Fault::none},
    Case{"A console that watches", Work::watches, Fault::none},
    Case{"... and stops reading", Work::watches, Fault::stopped},
    Case{"... and is killed again and again", Work::watches, Fault::killed},
    Case{"... and has 199 other games", Work::watches, Fault::crowded},
    Case{"A console that records", Work::records, Fault::none},
    Case{"... and stops reading", Work::records, Fault::stopped},
    Case{"... and is killed again and again", Work::records, Fault::killed},
    Case{"... to a full disk, again and again", Work::records_to_full_disk, Fault::none},
};

struct Frame {
  double ms;
  bool lost_core;  // The system gave the game's core to another thread meanwhile.
};

// In memory that all the processes share.
struct Board {
  std::atomic<bool> console_at_work;
  std::atomic<bool> measuring;
  std::atomic<bool> measured;
  std::array<Frame, most_frames> frames;
};

struct Position {
  float x, y;
};
struct Velocity {
  float x, y;
};

[[noreturn]] void fail(const std::string& why) {
  std::fprintf(stderr, "faults_bench: %s\n", why.c_str());
  std::_Exit(EXIT_FAILURE);
}

template <class Condition>
void await(Condition holds, const char* failure) {
  for (const auto deadline = Clock::now() + std::chrono::minutes(1); !holds();) {
    if (Clock::now() > deadline) fail(failure);
    std::this_thread::sleep_for(milliseconds(10));
  }
}

// It is killed when this object ends.
class Forked {
 public:
  template <class Body>
  explicit Forked(Body body) : pid_(fork()) {
    if (pid_ < 0) fail("cannot start a process");
    if (pid_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    body();
    std::_Exit(EXIT_SUCCESS);
  }
  Forked(const Forked&) = delete;
  Forked& operator=(const Forked&) = delete;
  ~Forked() {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

  void stop() const { kill(pid_, SIGSTOP); }

 private:
  pid_t pid_;
};

long times_core_was_lost() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nivcsw;
}

void play(const std::string& address, std::size_t frames, Board& board) {
  // It would name the wrong token in each round.
  if (std::freopen("/dev/null", "w", stderr) == nullptr) return;
  ThreadPool one_thread(1);
  World world({.executor = &one_thread});
  world.spawn_n(entity_count, Position{0, 0}, Velocity{1, 2});
  Schedule schedule;
  schedule.set_parallel(true);
  schedule.add("steer", [](Velocity& v, const Position& p) {
    for (int step = 0; step < 16; ++step) {
      const float pull = 1 / (1 + p.x * p.x + v.x * v.x);
      v = {v.x - p.x * pull * 0.001F, v.y - p.y * pull * 0.001F};
    }
  });
  schedule.add("move", [](Position& p, const Velocity& v) { p = {p.x + v.x, p.y + v.y}; });
  const Probe probe{world,
                    {.address = address, .name = "measured", .recorder = {.memory = 16 << 20}}};
  for (std::size_t frame = 0; frame < frames;) {
    const long losses = times_core_was_lost();
    const Clock::time_point start = Clock::now();
    schedule.run(world, 0.004);
    const std::chrono::duration<double, std::milli> time = Clock::now() - start;
    if (board.measuring) board.frames[frame++] = {time.count(), times_core_was_lost() != losses};
    std::this_thread::sleep_until(start + frame_period);
  }
  board.measured = true;
}

void play_crowd(const std::string& address) {
  std::list<World> worlds(crowd);
  std::list<Probe> probes;
  for (World& world : worlds) probes.emplace_back(world, ProbeOptions{.address = address});
  for (;; std::this_thread::sleep_for(milliseconds(100))) {
    for (World& world : worlds) world.end_frame();
  }
}

// Live rows, statistics, systems, and five snapshots a second.
void watch(hub::Connection& game, Board& board) {
  std::vector<Entity> on_screen;
  on_screen.reserve(50);
  for (std::uint32_t index = 0; index < 50; ++index) on_screen.emplace_back(index, 0);
  game.follow_rows(on_screen);
  game.follow_statistics(true);
  game.follow_systems(true);
  for (; game.take_snapshot(std::chrono::minutes(1));
       std::this_thread::sleep_for(milliseconds(200))) {
    board.console_at_work = true;
  }
}

void record(hub::Connection& game, bool to_full_disk, Board& board) {
  hub::TimeTravel& travel = game.time_travel();
  if (!travel.follow(true, false)) return;
  for (; game.online(); std::this_thread::sleep_for(milliseconds(200))) {
    board.console_at_work =
        to_full_disk ? !travel.state().problem.empty() : !travel.past()->frames().empty();
    if (to_full_disk) (void)travel.start_file({.path = "/dev/full", .detail = false});
  }
}

void serve(const Case& one, const std::string& address, Board& board) {
  hub::Hub hub({.on_event =
                    [&](const hub::Event& event) {
                      if (one.work == Work::wrong_token && event.kind == hub::EventKind::problem)
                        board.console_at_work = true;
                    },
                .token = one.work == Work::wrong_token ? "another" : ""});
  if (const Status status = hub.listen(address); !status) fail(status.error().message);
  const std::size_t games = one.fault == Fault::crowded ? crowd + 1 : 1;
  await([&] { return hub.connections().size() >= games; }, "a game did not connect");
  for (const auto& game : hub.connections()) {
    if (game->info().name != "measured") continue;
    one.work == Work::watches ? watch(*game, board)
                              : record(*game, one.work == Work::records_to_full_disk, board);
  }
}

std::string free_address() {
  const auto socket = wire::Socket::listen(wire::resolve({"127.0.0.1", 0})->front());
  if (!socket) fail(socket.error().message);
  return to_string(socket->local().address());
}

void measure(const Case& one, std::size_t frames, Board& board, std::mt19937& random) {
  board.console_at_work = one.work == Work::absent;
  board.measuring = board.measured = false;
  const std::string address = free_address();
  std::optional<Forked> console;
  const auto start_console = [&] { console.emplace([&] { serve(one, address, board); }); };
  if (one.work != Work::absent) start_console();
  const Forked game([&] { play(address, frames, board); });
  std::optional<Forked> others;
  if (one.fault == Fault::crowded) others.emplace([&] { play_crowd(address); });

  await([&] { return board.console_at_work.load(); }, "the console did not get to work");
  std::this_thread::sleep_for(milliseconds(100));
  if (console && one.fault == Fault::stopped) console->stop();
  board.measuring = true;
  await(
      [&] {
        if (one.fault == Fault::killed && board.console_at_work) {
          std::this_thread::sleep_for(milliseconds(random() % 100));
          console.reset();
          board.console_at_work = false;
          start_console();
        }
        return board.measured.load();
      },
      "the game has stalled");
}

// The median, 99 in 100, the worst, and the worst of those that kept their core.
std::array<double, 4> figures_of(std::vector<Frame> frames) {
  std::ranges::sort(frames, {}, &Frame::ms);
  const auto at = [&](std::size_t percent) {
    return frames[(frames.size() - 1) * percent / 100].ms;
  };
  std::array figures{at(50), at(99), at(100), 0.0};
  for (const Frame& frame : frames) figures[3] = frame.lost_core ? figures[3] : frame.ms;
  return figures;
}

void report(const std::array<std::vector<Frame>, cases.size()>& frames) {
  std::printf("%zu entities, %zu frames each. Milliseconds, and times those with no console.\n",
              entity_count, frames[0].size());
  std::printf("%-36s%16s%16s%16s%16s\n", "", "median", "99 in 100", "worst", "... on its core");
  const auto alone = figures_of(frames[0]);
  for (std::size_t row = 0; row < cases.size(); ++row) {
    std::printf("%-36s", cases[row].name);
    const auto figures = figures_of(frames[row]);
    for (std::size_t at = 0; at < figures.size(); ++at)
      std::printf("%8.2f %6.2fx", figures[at], figures[at] / alone[at]);
    std::puts("");
  }
}

void run_cases(int rounds, std::size_t frames) {
  void* shared =
      mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) fail("cannot share memory");
  Board& board = *new (shared) Board{};
  std::mt19937 random(1);
  std::array<std::vector<Frame>, cases.size()> measured;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t row = 0; row < cases.size(); ++row) {
      measure(cases[row], frames, board, random);
      measured[row].insert(measured[row].end(), board.frames.data(), board.frames.data() + frames);
    }
  }
  report(measured);
}

}  // namespace
}  // namespace vitrine::bench

int main(int count, char** arguments) {
  const bool quick = count == 2 && std::string(arguments[1]) == "--quick";
  if (count > 1 && !quick) {
    std::fputs("usage: faults_bench [--quick]\n", stderr);
    return 2;
  }
  unsetenv("VITRINE_CONSOLE");
  unsetenv("VITRINE_TOKEN");
  vitrine::bench::run_cases(quick ? 1 : 3, quick ? 25 : vitrine::bench::most_frames);
}
