// faults_game ENTITIES FRAME_MS NAME [CRASH_FILE]: a game in which entities come and go.
//
// Between frames it takes orders from stdin, each a line "NUMBER ORDER [PATH]", and prints
// "answer NUMBER: TEXT".
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>
#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <sstream>
#include <string>
#include <vector>

#include "product/faults/stamps.hpp"

struct Stamp {
  int value;
};
struct Position {
  float x, y;
};
struct Loot {
  std::string owner;
  std::vector<int> coins;
};
struct Ticks {
  int count;
};

namespace {

constexpr int loot_alive = 200;
constexpr int loot_per_frame = 5;

class ChurningGame {
 public:
  ChurningGame(std::size_t entities, vitrine::ProbeOptions options)
      : probe_(world_, std::move(options)) {
    world_.spawn_n(vitrine::test::stamp_count, Stamp{0});
    clock_ = world_.spawn(Ticks{0});
    world_.spawn_n(entities, Position{0, 0});
    schedule_.add("tick", [](Ticks& ticks) { ++ticks.count; });
    schedule_.add("move", [](Position& position) { position.x += 1; });
  }

  void run_frame() {
    for (int made = 0; made < loot_per_frame; ++made) {
      const std::size_t size = ++spawned_ % 40;
      loot_.push_back(world_.spawn(Loot{std::string(size, 'a'), std::vector<int>(size)}));
      // So often that the console's log is full before the soak's warm-up ends.
      vitrine::log("loot has dropped");
    }
    for (; loot_.size() > loot_alive; loot_.pop_front()) world_.destroy(loot_.front());
    schedule_.run(world_, 0.01);
    if (!saves_to_.empty() && !world_.save(saves_to_)) std::abort();
  }

  std::string obey(const std::string& order, const std::string& path) {
    if (order == "ticks") return std::to_string(world_.get<Ticks>(clock_).count);
    if (order == "check") return check();
    if (order == "problem") return probe_.problem();
    if (order == "save") return world_.save(path).error().message;
    if (order == "save-recording") return probe_.save_recording(path).error().message;
    if (order == "save-each-frame") saves_to_ = path;
    if (order == "crash") std::abort();
    return {};
  }

 private:
  // A console sets all stamps with one edit, so they differ only if an edit was cut in two.
  std::string check() {
    const int first = world_.get<Stamp>(vitrine::Entity{0, 0}).value;
    bool torn = false;
    world_.query<const Stamp>().each([&](const Stamp& stamp) { torn |= stamp.value != first; });
    return torn ? "an edit was half applied" : world_.validate().error().message;
  }

  // The default pool would start its threads in whichever frame first seems slow, like a leak.
  vitrine::ThreadPool one_thread_{1};
  vitrine::World world_{{.executor = &one_thread_}};
  vitrine::Probe probe_;
  vitrine::Schedule schedule_;
  vitrine::Entity clock_;
  std::deque<vitrine::Entity> loot_;
  std::size_t spawned_ = 0;
  std::string saves_to_;
};

// False at the end of the input.
bool take_orders(ChurningGame& game, int wait_ms) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, wait_ms) <= 0) return true;
  std::array<char, 4096> text{};
  if (read(STDIN_FILENO, text.data(), text.size() - 1) <= 0) return false;
  std::istringstream lines(text.data());
  for (std::string line; std::getline(lines, line);) {
    std::string number;
    std::string order;
    std::string path;
    std::getline(std::istringstream(line) >> number >> order >> std::ws, path);
    std::printf("answer %s: %s\n", number.c_str(), game.obey(order, path).c_str());
    std::fflush(stdout);
  }
  return true;
}

}  // namespace

int main(int count, char** words) {
  if (count < 4) return 2;
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  const vitrine::RecorderOptions recorder{.memory = std::size_t{4} << 20,
                                          .crash_file = count > 4 ? words[4] : ""};
  ChurningGame game(std::stoul(words[1]), {.name = words[3], .recorder = recorder});
  do {
    game.run_frame();
  } while (take_orders(game, std::stoi(words[2])));
}
