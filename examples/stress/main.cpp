// A galaxy of a million entities, moved by vectorised loops on all cores.
#include "entities.hpp"
#include "keyboard.hpp"
#include "options.hpp"

#include <vitrine/vitrine.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <thread>
#include <vector>

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};

namespace {

constexpr std::size_t batch = 100'000;
constexpr float turn_rate = 0.4F;  // radians a second
constexpr std::chrono::microseconds frame_time{16'667};

// On ellipses that are each turned a little further than the one within, which makes spiral arms.
std::tuple<Position, Velocity> orbit(std::size_t number) {
  const auto spread = [&](double step) {
    return static_cast<float>(std::fmod(static_cast<double>(number) * step, 1.0));
  };
  const float radius = 1000 * spread(0.7548776662466927);
  const float phase = 2 * std::numbers::pi_v<float> * spread(0.5698402909980532);
  const float twist = radius / 170;
  const auto on_ellipse = [&](float along, float across) {
    return Position{radius * (along * std::cos(twist) - 0.75F * across * std::sin(twist)),
                    radius * (along * std::sin(twist) + 0.75F * across * std::cos(twist))};
  };
  const Position heading = on_ellipse(-std::sin(phase), std::cos(phase));
  return {on_ellipse(std::cos(phase), std::sin(phase)),
          {heading.x * turn_rate, heading.y * turn_rate}};
}

vitrine::Schedule make_schedule() {
  vitrine::Schedule schedule;
  schedule.set_parallel(true);  // These systems touch only their arguments.
  schedule.add("pull", [](Velocity& v, const Position& p, vitrine::Time time) {
    v.dx -= p.x * (turn_rate * turn_rate * time.delta);
    v.dy -= p.y * (turn_rate * turn_rate * time.delta);
  });
  schedule.add("move", [](Position& p, const Velocity& v, vitrine::Time time) {
    p.x += v.dx * time.delta;
    p.y += v.dy * time.delta;
  });
  return schedule;
}

class Population {
 public:
  Population(vitrine::World& world, const stress::Options& options)
      : world_(world), options_(options) {}

  void add(std::size_t count) {
    if (options_.moving) {
      stress::spawn(world_, options_.shape, next_number_, count, orbit);
    } else {
      stress::spawn(world_, options_.shape, next_number_, count);
    }
    next_number_ += count;
    report();
  }

  // The newest go first. An entity's int is its number, unless the console has edited it.
  void destroy(std::size_t count) {
    std::vector<std::pair<int, vitrine::Entity>> all;
    world_.query<const int>().each(
        [&](vitrine::Entity e, const int& i) { all.emplace_back(i, e); });
    count = std::min(count, all.size());
    const auto doomed = all.end() - static_cast<std::ptrdiff_t>(count);
    std::nth_element(all.begin(), doomed, all.end());
    std::for_each(doomed, all.end(), [&](const auto& entry) { world_.destroy(entry.second); });
    next_number_ -= std::min(count, next_number_);
    report();
  }

 private:
  void report() const {
    const std::string line = std::to_string(world_.size()) + " entities";
    vitrine::log(line);
    std::puts(line.c_str());
    std::fflush(stdout);
  }

  vitrine::World& world_;
  const stress::Options& options_;
  std::size_t next_number_ = 0;
};

void play(const stress::Options& options) {
  stress::Keyboard keyboard;
  vitrine::World world;
  Population population(world, options);
  population.add(options.count);
  vitrine::Probe probe{world, {.address = options.address}};
  vitrine::Schedule schedule = make_schedule();
  std::fputs("keys: a adds 100,000 entities, d destroys 100,000, x quits\n", stderr);

  while (true) {
    const auto next_frame = std::chrono::steady_clock::now() + frame_time;
    while (const std::optional<char> key = keyboard.next_key()) {
      if (*key == 'x') return;
      if (*key == 'a') population.add(batch);
      if (*key == 'd') population.destroy(batch);
    }
    schedule.run(world, std::chrono::duration<double>(frame_time).count());
    std::this_thread::sleep_until(next_frame);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const auto options = stress::parse_options({argv + 1, argv + argc});
  if (!options) {
    std::fprintf(stderr, "stress: %s\n%s", options.error().message.c_str(), stress::usage);
    return 2;
  }
  if (options->help) {
    std::fputs(stress::usage, stdout);
  } else {
    play(*options);
  }
}
