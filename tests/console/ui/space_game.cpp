// The game that the window's tests connect to: a few ships among a galaxy of asteroids.
//
//   space_game ASTEROIDS [read-only] [two-worlds]
//
// Each line of its input is an order: "destroy INDEX", "hurt INDEX", "spawn COUNT" or "warn TEXT".
#include <vitrine/vitrine.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <iostream>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace space {

using vitrine::Entity;

struct Position {
  float x, y;
};
struct Orbit {
  float radius, angle;
};
struct Health {
  int hp, max;
};
struct Mass {
  std::uint8_t grade;
  double tonnes;
};
enum class Team : std::uint8_t { Blue, Red, Neutral };
struct Tint {
  float r, g, b;
};
struct Shield {
  bool raised;
  std::uint8_t level;
  float charge;
  int serial;
};
struct Pilot {
  std::string name;
  std::vector<int> medals;
};
struct Aim {
  Entity at;
};
struct Frozen {};
struct Escorts {
  float distance;
};
struct Rules {
  float gravity;
  bool friendly_fire;
  std::string sector;
};
struct Score {
  int frames;
};

inline void vitrine_describe(vitrine::Description<Shield>& type) {
  type.hints(&Shield::charge, {.min = 0, .max = 100, .unit = "%", .tooltip = "Drains <b>fast</b>"})
      .hints(&Shield::serial, {.read_only = true});
}

// They are the first six entities, so tests know them as #0 to #5.
void spawn_ships(vitrine::World& world) {
  const Entity flagship =
      world.spawn(Position{0, 0}, Health{100, 100}, Team::Blue, Tint{0.2F, 0.6F, 1},
                  Shield{true, 3, 50, 7001}, Pilot{"Ada", {3, 5}}, Aim{});
  const Entity turret = world.spawn(Position{1, 0}, Health{40, 40});
  const Entity barrel = world.spawn(Position{2, 0});
  const Entity scout = world.spawn(Position{}, Orbit{300, 1}, Health{25, 30}, Team::Blue);
  const Entity raider =
      world.spawn(Position{-400, 250}, Health{8, 60}, Team::Red, Tint{1, 0.3F, 0.2F});
  world.spawn(Pilot{"=1+1 <b>bold</b> & %n", {}});
  world.set(flagship, Aim{raider});
  world.set_parent(turret, flagship);
  world.set_parent(barrel, turret);
  world.relate(scout, flagship, Escorts{12.5F});
  const char* const names[] = {"Flagship", "Turret", "Barrel", "Scout", "Raider"};
  for (const Entity ship : {flagship, turret, barrel, scout, raider}) {
    world.set_name(ship, names[ship.index()]);
  }
}

// Of each hundred, ten are frozen, twenty-five have health, and one has the tag 47.
void spawn_asteroids(vitrine::World& world, int count) {
  std::mt19937 random(7);
  std::normal_distribution<float> scatter;
  for (int i = 0; i < count; ++i) {
    const float radius = 20 + std::abs(scatter(random)) * 300;
    const float angle = static_cast<float>(i % 3) * 2.094F + radius / 130 + scatter(random) / 4;
    const Entity rock = world.spawn(
        Position{radius * std::cos(angle), radius * std::sin(angle)}, Orbit{radius, angle},
        Mass{static_cast<std::uint8_t>(i % 5), std::round(5000 + scatter(random) * 900) / 10.0});
    if (i % 10 == 0) world.set(rock, Frozen{});
    if (i % 4 == 0) world.set(rock, Health{1000 + i, 1'000'000});
    if (i % 100 == 0) world.add(rock, world.tag(47));
  }
}

vitrine::Schedule make_schedule() {
  vitrine::Schedule schedule;
  schedule.add("orbit", [](Orbit& orbit) { orbit.angle += 0.004F; });
  schedule.add("place", [](Position& position, const Orbit& orbit, vitrine::Without<Frozen>) {
    position = {orbit.radius * std::cos(orbit.angle), orbit.radius * std::sin(orbit.angle)};
  });
  schedule.add("limit health", [](Health& health) { health.hp = std::min(health.hp, health.max); });
  schedule.add("keep score", [](vitrine::World& world) { ++world.resource<Score>().frames; })
      .in("post_update");
  return schedule;
}

void obey(vitrine::World& world, const std::string& order) {
  const std::string argument = order.substr(order.find(' ') + 1);
  const auto entity = [&] { return Entity(static_cast<std::uint32_t>(std::stoul(argument)), 0); };
  if (order.starts_with("destroy")) world.destroy(entity());
  if (order.starts_with("hurt")) --world.get<Health>(entity()).hp;
  if (order.starts_with("spawn")) spawn_asteroids(world, std::stoi(argument));
  if (order.starts_with("warn")) vitrine::log(vitrine::LogLevel::warning, argument);
}

}  // namespace space

int main(int count, char** values) {
  const std::vector<std::string> arguments(values + 1, values + count);
  const auto given = [&](const char* word) {
    return std::find(arguments.begin(), arguments.end(), word) != arguments.end();
  };
  vitrine::World world;
  space::spawn_ships(world);
  space::spawn_asteroids(world, std::stoi(arguments.at(0)));
  world.set_resource(space::Rules{9.8F, false, "Orion"});
  world.set_resource(space::Score{});
  if (given("prefabs")) {
    world.prefab(vitrine::EntityName{"Drone"}, space::Position{9000, 0}, space::Health{1});
    world.disable(vitrine::Entity(4, 0));
  }
  vitrine::log(vitrine::LogLevel::debug, "Seeded the galaxy with 7");
  vitrine::log("Loaded sector Orion");
  vitrine::log(vitrine::LogLevel::error, "Raider has no route to its base");
  const vitrine::Probe probe{world,
                             {.name = "space",
                              .world = "Galaxy",
                              .read_only = given("read-only"),
                              .seconds_at_misuse = 2}};

  std::optional<vitrine::World> menu;
  std::optional<vitrine::Probe> menu_probe;
  if (given("two-worlds")) {
    menu.emplace().spawn(space::Position{1, 2});
    menu_probe.emplace(*menu, vitrine::ProbeOptions{.name = "space", .world = "Menu"});
  }

  std::mutex mutex;
  std::deque<std::string> orders;
  std::thread([&] {
    for (std::string line; std::getline(std::cin, line);) {
      const std::lock_guard lock(mutex);
      orders.push_back(line);
    }
  }).detach();

  vitrine::Schedule schedule = space::make_schedule();
  if (given("strikes-medals")) {
    schedule.add("strike", [](space::Pilot& pilot) { std::erase(pilot.medals, 0); });
  }
  if (given("repairs")) {
    schedule.add("repair", [&] { world.get<space::Health>(vitrine::Entity(1, 0)).hp = 40; });
  }
  // The test ends it.
  for (;;) {
    for (const std::lock_guard lock(mutex); !orders.empty(); orders.pop_front()) {
      space::obey(world, orders.front());
    }
    schedule.run(world);
    if (menu) menu->end_frame();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}
