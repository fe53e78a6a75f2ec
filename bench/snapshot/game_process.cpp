#include "game_process.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <vitrine/vitrine.hpp>

#include <cstring>
#include <ctime>
#include <memory>
#include <optional>
#include <random>
#include <thread>

#include "ecs/process_memory.hpp"
#include "measure.hpp"
#include "stress/entities.hpp"

namespace vitrine::bench {
namespace {

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};

void populate_game(World& world, Entities entities, std::size_t count) {
  if (entities != Entities::plain) {
    return stress::spawn(
        world, entities == Entities::simple ? stress::Shape::simple : stress::Shape::complex, 0,
        count);
  }
  // s3 has padding, which a snapshot must clear.
  world.spawn_n(count, [](std::size_t number) {
    const stress::Values values(number);
    return std::tuple{Position{values.f, 1}, Velocity{2, values.f}, values.three()};
  });
}

void change_some_entities(World& world) {
  std::mt19937 random(1);
  std::size_t seen = 0;
  std::size_t chosen = 0;
  world.query<int, double, float, std::string>().each(
      [&](int& i, double& d, float& f, std::string& text) {
        if (seen % 100 == 0) chosen = seen + random() % 100;
        if (seen++ != chosen) return;
        const stress::Values values(random() % 2'000'000);
        i = values.i;
        d = values.d;
        f = values.f;
        text = values.text;
      });
}

class CopyBaseline {
 public:
  double copy_ms(std::size_t bytes) {
    if (source_.empty()) {
      source_.assign(bytes, std::byte{1});
      target_.reset(new std::byte[bytes]);
    }
    const double ms = time_ms([&] { std::memcpy(target_.get(), source_.data(), source_.size()); });
    require(target_[source_.size() / 2] == std::byte{1}, "memcpy failed");
    return ms;
  }

 private:
  std::vector<std::byte> source_;
  std::unique_ptr<std::byte[]> target_;
};

double other_threads_ms() {
  const auto ms_of = [](clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
  };
  return ms_of(CLOCK_PROCESS_CPUTIME_ID) - ms_of(CLOCK_THREAD_CPUTIME_ID);
}

double idle_cost_ms(World& world) {
  constexpr int frames = 30;
  double total = -other_threads_ms();
  for (int frame = 0; frame < frames; ++frame) {
    std::this_thread::sleep_for(std::chrono::microseconds(16'667));
    total += time_ms([&] { world.end_frame(); });
  }
  return (total + other_threads_ms()) / frames;
}

}  // namespace

GameProcess::GameProcess(Entities entities, std::size_t count) {
  int ends[2];
  require(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0, "cannot make a socket pair");
  pid_ = fork();
  require(pid_ >= 0, "cannot start the game");
  close(ends[pid_ == 0 ? 0 : 1]);
  socket_ = ends[pid_ == 0 ? 1 : 0];
  if (pid_ == 0) play(socket_, entities, count);
}

GameProcess::~GameProcess() {
  send_value(socket_, Order{Request::quit, 0});
  waitpid(pid_, nullptr, 0);
  close(socket_);
}

double GameProcess::ask(Request request, std::size_t argument) {
  send_value(socket_, Order{request, argument});
  return receive_value<double>(socket_);
}

void GameProcess::play(int socket, Entities entities, std::size_t count) {
  setenv("VITRINE_CONSOLE", "off", 1);
  World world;
  unsetenv("VITRINE_CONSOLE");
  populate_game(world, entities, count);
  std::optional<Probe> probe;
  CopyBaseline baseline;
  for (;; world.end_frame()) {
    pollfd orders{socket, POLLIN, 0};
    if (poll(&orders, 1, 1) <= 0) continue;
    const auto [request, argument] = receive_value<Order>(socket);
    double answer = 0;
    switch (request) {
      case Request::connect:
        probe.emplace(world, ProbeOptions{.address = "127.0.0.1:" + std::to_string(argument)});
        break;
      case Request::change_one_percent:
        change_some_entities(world);
        break;
      case Request::copy:
        answer = baseline.copy_ms(argument);
        break;
      case Request::idle_cost:
        answer = idle_cost_ms(world);
        break;
      case Request::resident_bytes:
        answer = bench::resident_bytes();
        break;
      case Request::quit:
        std::_Exit(EXIT_SUCCESS);
    }
    send_value(socket, answer);
  }
}

}  // namespace vitrine::bench
