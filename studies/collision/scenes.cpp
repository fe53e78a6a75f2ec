#include "scenes.hpp"

#include <algorithm>
#include <ctime>

namespace study {
namespace {

double milliseconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

}  // namespace

bool Spawner::attempt(Simulation& simulation) {
  const Vec2 size = Rules{}.view + 200.0F;
  horizontal_ = !horizontal_;
  const int along = horizontal_ ? 0 : 1;
  const int across = 1 - along;
  Vec2 point = -size / 2.0F;
  if (random_() % 2 == 1) point[across] += size[across];
  point[along] += static_cast<float>(random_() % (static_cast<unsigned>(size[along]) + 1));

  const std::vector<Vec2> bodies = simulation.positions();
  const bool blocked = std::any_of(bodies.begin(), bodies.end(), [&](Vec2 at) {
    return std::abs(at.x - point.x) <= body_radius && std::abs(at.y - point.y) <= body_radius;
  });
  if (!blocked) simulation.add({.at = point});
  return !blocked;
}

Vec2 arena_size(const ArenaOptions& options) {
  const Vec2 view = Rules{}.view;
  const double area = static_cast<double>(options.bodies) * options.area_per_body;
  return view * static_cast<float>(std::sqrt(area / (view.x * view.y)));
}

void fill_arena(Simulation& simulation, const ArenaOptions& options) {
  std::mt19937 random{options.seed};
  const auto fraction = [&] { return static_cast<float>(random() >> 8) / (1 << 24); };
  const Vec2 size = arena_size(options);
  for (std::size_t number = 1; number < options.bodies; ++number) {
    Enemy added{.at = (Vec2{fraction(), fraction()} - 0.5F) * size};
    if (options.mixed) {
      added.radius = body_radius * std::exp2(3 * fraction() - 2);
      added.degrees = 360 * fraction();
      added.is_static = number % 1000 == 0;
      if (random() % 4 == 0) added.rectangle = Vec2{2.2F, 1.4F} * added.radius;
      if (added.is_static) added.rectangle = {512, 32};
    }
    simulation.add(added);
  }
}

FrameCost FrameMeter::run_frame(Simulation& simulation) {
  loads_.take();
  misses_.take();
  const double frame_start = milliseconds_on(CLOCK_MONOTONIC);
  simulation.prepare();
  const double cpu_start = milliseconds_on(CLOCK_THREAD_CPUTIME_ID);
  const double start = milliseconds_on(CLOCK_MONOTONIC);
  simulation.collide();
  simulation.clean_up();
  FrameCost cost{.physics_ms = milliseconds_on(CLOCK_MONOTONIC) - start,
                 .physics_cpu_ms = milliseconds_on(CLOCK_THREAD_CPUTIME_ID) - cpu_start};
  simulation.end_frame();
  cost.frame_ms = milliseconds_on(CLOCK_MONOTONIC) - frame_start;
  cost.l1_loads = loads_.take();
  cost.l1_misses = misses_.take();
  return cost;
}

}  // namespace study
