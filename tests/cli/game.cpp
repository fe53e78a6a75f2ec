// The game that the command line's tests talk to: cli_game [read-only | dies | hangs | flickers |
// prefabs | aims | corrects | floats].
#include <vitrine/vitrine.hpp>

#include <chrono>
#include <csignal>
#include <string>
#include <thread>
#include <utility>
#include <vector>

struct Position {
  float x, y;
};
struct Health {
  std::uint8_t hp;
};
struct Bag {
  std::vector<int> coins;
};
struct Age {
  int frames;
};
struct Frozen {};
struct Gravity {
  float pull;
};

// A snapshot asks for its text, so the game dies in the middle of one.
class Fatal {
 public:
  [[nodiscard]] std::string to_string() const { return std::to_string(std::raise(signal_)); }

 private:
  int signal_ = SIGKILL;
};

int main(int argc, char** argv) {
  const std::string mode = argc > 1 ? argv[1] : "";
  vitrine::World world;
  for (int i = 0; i < 10; ++i) {
    world.spawn(Position{static_cast<float>(i), 0}, Health{static_cast<std::uint8_t>(10 * i)});
  }
  world.spawn(Age{}, Bag{}, Frozen{});
  world.set_resource(Gravity{9.5F});
  if (mode == "dies") world.spawn(Fatal{});
  vitrine::Schedule schedule;
  if (mode == "aims") {
    // It would spoil a value of which it saw only a part.
    schedule.add("aim", [](Position& p) {
      if (p.x != p.y) p = {};
    });
  }
  if (mode == "floats") {
    const vitrine::Entity balloon = world.spawn(Gravity{1});
    schedule.add("strengthen", [balloon](vitrine::World& all) {
      if (std::as_const(all).get<Gravity>(balloon).pull == 3) ++all.resource<Gravity>().pull;
    });
  }
  if (mode == "corrects") {
    world.on_set<Position>([&world](vitrine::Entity entity, const Position& p) {
      if (p.x != p.y) world.get<Position>(entity) = {};
      ++world.get<Health>(entity).hp;
    });
  }
  if (mode == "prefabs") {
    const vitrine::Entity raider = world.prefab(Position{}, Health{200});
    world.disable(world.instantiate(raider));
    // Each frame a prefab and then an instance come and go.
    schedule.add("draft", [&world] { world.prefab(Bag{}); });
    schedule.add("scrap", [&world] { world.query<Bag, vitrine::Prefab>().destroy_all(); });
    schedule.add("raid", [&world, raider] { world.instantiate(raider, Bag{}); });
    schedule.add("retreat", [&world] { world.query<Bag, Health>().destroy_all(); });
  }

  vitrine::Probe probe{world, {.name = "arena", .read_only = mode == "read-only"}};
  if (mode == "flickers") {
    schedule.add("sink", [](Position& at) { at.y = -1; });
    schedule.add("lift", [](Position& at) { at.y = 0; });
  }
  schedule.add("age", [](Age& age) { ++age.frames; });
  for (;;) {
    if (mode != "hangs") schedule.run(world);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}
