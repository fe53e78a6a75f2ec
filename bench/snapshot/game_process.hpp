#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>

namespace vitrine::bench {

enum class Entities : std::uint8_t { simple, complex, plain };

// A World with a Probe in a process of its own, which ends a frame every millisecond.
class GameProcess {
 public:
  // Make it before the first thread. It spawns its entities, and then waits for connect().
  GameProcess(Entities entities, std::size_t count);
  GameProcess(const GameProcess&) = delete;
  ~GameProcess();

  void connect(std::uint16_t port) { ask(Request::connect, port); }
  // Changes every component of one simple entity in a hundred.
  void change_one_percent() { ask(Request::change_one_percent); }
  // The time that the game takes to copy this many bytes: into fresh memory the first time, and
  // into the same memory from then on.
  double memcpy_ms(std::size_t bytes) { return ask(Request::copy, bytes); }
  // The whole of end_frame(), and the processor time of the probe's thread in a frame of 1/60 s.
  double idle_frame_cost_ms() { return ask(Request::idle_cost); }
  double resident_bytes() { return ask(Request::resident_bytes); }

 private:
  enum class Request : std::uint8_t {
    connect,
    change_one_percent,
    copy,
    idle_cost,
    resident_bytes,
    quit
  };
  struct Order {
    Request request;
    std::size_t argument;
  };

  double ask(Request request, std::size_t argument = 0);
  static void play(int socket, Entities entities, std::size_t count);

  int socket_ = -1;
  pid_t pid_ = -1;
};

}  // namespace vitrine::bench
