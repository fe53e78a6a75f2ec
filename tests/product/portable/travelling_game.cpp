// A game whose types and sums differ between systems unless Vitrine takes care. Its files, in the
// current folder, have names that are not ASCII.
//   write  plays 60 frames, saves and records them, and prints the state's hash
//   read   checks that those files hold what it would have written itself
//   crash  aborts in its sixth frame
//   play   runs for a console until its input ends
#include "game/recording/player.hpp"

#include <vitrine/vitrine.hpp>

#include <atomic>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <thread>

namespace travel {

struct Body {
  float x, speed;
  double energy;
  bool operator==(const Body&) const = default;
};

enum class Mood : char { calm = 'c', wild = static_cast<char>(200) };

struct Sailor {
  std::string name;
  char initial;
  Mood mood;
  std::vector<std::uint16_t> ports;
  bool operator==(const Sailor&) const = default;
};

struct Age {
  int frames;
  bool operator==(const Age&) const = default;
};

// Both are narrower on Windows.
struct Cargo {
  long weight;
  wchar_t mark;
  bool operator==(const Cargo&) const = default;
};

// The name of Purse<std::int64_t> has "long" on Linux and "long long" on Windows.
template <class T>
struct Purse {
  T coins;
  bool operator==(const Purse&) const = default;
};

}  // namespace travel

namespace {

using namespace travel;
using Coins = Purse<std::int64_t>;

constexpr const char* save_name = "größe 世界.vsnap";
constexpr const char* recording_name = "größe 世界.vrec";

struct Game {
  Game() {
    world.spawn_n(1003, [](std::size_t i) {
      const auto seed = static_cast<float>(i);
      return Body{seed / 7 - 70, 1 / (seed + 3), 0};
    });
    sailor = world.spawn(Sailor{"Zoë 世界", '\xE9', Mood::wild, {80, 65535}}, Age{0});
    ship = world.spawn(Cargo{-2'000'000'000, L'é'}, Coins{-(std::int64_t{1} << 40)});
    // Sums of products, which fused multiply-add would round differently.
    schedule.add("swing", [](Body& body) {
      body.speed = body.speed * 0.99F - body.x * 0.013F;
      body.x += body.speed * 0.016F;
      body.energy = body.energy * 0.9 + double{body.x} * 0.37;
    });
    schedule.add("grow older", [](Age& age) { ++age.frames; });
  }

  void play(int frames) {
    while (frames-- > 0) schedule.run(world, 0.01);
  }

  vitrine::World world;
  vitrine::Schedule schedule;
  vitrine::Entity sailor;
  vitrine::Entity ship;
};

bool succeeded(const vitrine::Status& status) {
  if (!status) std::fprintf(stderr, "%s\n", status.error().message.c_str());
  return static_cast<bool>(status);
}

bool write_files() {
  Game game;
  vitrine::Probe probe{game.world,
                       {.address = "off", .recorder = {.detail = true, .lossless = true}}};
  game.play(60);
  if (!succeeded(vitrine::write_snapshot(*game.world.save(), save_name)) ||
      !succeeded(probe.save_recording(recording_name))) {
    return false;
  }
  game.world.destroy(game.ship);  // The hash takes in the widths and names that differ.
  std::printf("%016" PRIx64 "\n", game.world.state_hash());
  return true;
}

template <class T>
bool same_values(vitrine::World& own, vitrine::World& loaded) {
  bool same = own.query<T>().count() == loaded.query<T>().count();
  for (auto [entity, value] : own.query<vitrine::Entity, const T>()) {
    same = same && loaded.has<T>(entity) && loaded.get<T>(entity) == value;
  }
  if (!same) std::fprintf(stderr, "%s differs\n", vitrine::type_of<T>().name.data());
  return same;
}

bool holds(const vitrine::Snapshot& snapshot, vitrine::World& own) {
  vitrine::World loaded;
  return succeeded(loaded.restore(snapshot)) && same_values<Body>(own, loaded) &&
         same_values<Sailor>(own, loaded) && same_values<Age>(own, loaded) &&
         same_values<Cargo>(own, loaded) && same_values<Coins>(own, loaded);
}

bool read_files() {
  Game game;
  game.play(60);
  vitrine::recording::Player player(*vitrine::recording::Recording::open(recording_name));
  return holds(*vitrine::read_snapshot(save_name), game.world) &&
         holds(*player.frame(59), game.world);
}

bool crash() {
  Game game;
  const vitrine::Probe probe{game.world,
                             {.address = "off", .recorder = {.crash_file = recording_name}}};
  game.schedule.add("sink", [](const Age& age) {
    if (age.frames == 6) std::abort();
  });
  game.play(60);
  return false;
}

bool play_for_a_console() {
  Game game;
  const vitrine::Probe probe{game.world};
  std::atomic<bool> ended = false;
  std::thread listener([&] {
    while (std::getchar() != EOF) {
    }
    ended = true;
  });
  while (!ended) {
    game.play(1);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  listener.join();
  std::printf("%ld\n", game.world.get<Cargo>(game.ship).weight);
  return true;
}

}  // namespace

int main(int count, char** arguments) {
  const std::string_view job = count == 2 ? arguments[1] : "";
  const bool done = job == "write"   ? write_files()
                    : job == "read"  ? read_files()
                    : job == "crash" ? crash()
                                     : job == "play" && play_for_a_console();
  return done ? 0 : 1;
}
